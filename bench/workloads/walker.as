// A small behaviour: it reads a key, changes its own state, turns and moves.
double speed = 1;

void update(double dt) {
  if (!keys::held("down")) speed = min(speed + dt, 5);
  body::rotate(0, dt, 0);
  body::translate_local(0, 0, speed * dt);
}

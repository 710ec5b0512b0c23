double wind = 0;

// The game is asked once a step. Calling it from update would keep update in the interpreter.
void tick(Emitter& e, double dt) {
  wind = game::wind();
}

void init(Particle& p, double t) {
  p.vx = params.speed * fx::rand(0.5, 1);
  p.vy = fx::rand(0, 2);
}

void update(Particle& p, double dt) {
  p.vx += wind * dt;
}

void on_hit(Particle& p, double nx, double ny, double nz) {
  fx::event("landed");
  p.alive = false;
}

// Comets race round the portal's rim, and shed sparks.

void init(Particle& p, double t) {
  p.turn = fx::rand(0, 2 * fx::PI);
  p.reach = params.radius * fx::rand(0.97, 1.05);
  p.x = p.reach * cos(p.turn);
  p.y = p.reach * sin(p.turn);
}

void update(Particle& p, double dt) {
  p.turn += params.whirl * dt;
  p.x = p.reach * cos(p.turn);
  p.y = p.reach * sin(p.turn);
  p.vx = -p.y * params.whirl;  // for the sparks to inherit
  p.vy = p.x * params.whirl;
  if (fx::rand() < 30 * dt) fx::emit("sparks", 1);
}

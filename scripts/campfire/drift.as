// Smoke and embers ride the same rising air. Each emitter's attributes say how it responds.

void update(Particle& p, double dt) {
  double x, y, z;
  fx::curl(p.x * 1.3, p.y * 1.3 - p.age, p.z * 1.3, x, y, z);
  double grip = 2.5 * dt;
  p.vx = fx::mix(p.vx, p.swirl * x + params.wind, grip);
  p.vy = fx::mix(p.vy, p.swirl * y + p.lift, grip);
  p.vz = fx::mix(p.vz, p.swirl * z, grip);
  p.a = 1 - p.twinkle * (0.4 + fx::noise(p.age * 12, p.id, 0.5));
}

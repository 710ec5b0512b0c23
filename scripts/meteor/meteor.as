// The meteor steers for `target`, and bursts on whatever it meets first.

const double SPEED = 22;  // metres a second

void update(Particle& p, double dt) {
  double x = params.target_x - p.x, y = params.target_y - p.y, z = params.target_z - p.z;
  double distance = sqrt(x * x + y * y + z * z) + 0.001;
  double turn = min((1 + 30 / distance) * p.age * 3 * dt, 1.0);  // ever tighter, so that it cannot circle its target
  p.vx = fx::mix(p.vx, SPEED * x / distance, turn);
  p.vy = fx::mix(p.vy, SPEED * y / distance, turn);
  p.vz = fx::mix(p.vz, SPEED * z / distance, turn);
}

void on_hit(Particle& p, double nx, double ny, double nz) {
  fx::emit("scorch", 1);
  fx::emit("ring", 1);
  fx::event("impact");

  // The rest starts clear of the surface, and inherits a push away from it.
  p.x += 0.5 * nx;
  p.y += 0.5 * ny;
  p.z += 0.5 * nz;
  p.vx = nx;
  p.vy = ny;
  p.vz = nz;
  fx::emit("flash", 1);
  fx::emit("shock", 1);
  fx::emit("blast", 60);
  fx::emit("dust", 50);
  fx::emit("sparks", 160);
  fx::emit("rocks", 14);
  fx::emit("pebbles", 50);
  p.alive = false;
}

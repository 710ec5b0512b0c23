const double DRAG = 0.1, SOFTENING = 0.5;
const array<double> WELL_X = {4, -3, 0.5}, WELL_Y = {3, 6, 2}, WELL_Z = {1, 2, -5}, WELL_MASS = {6, 4, 5};

double squared(double x, double y, double z) {
  return x * x + y * y + z * z;
}

void init(Particle& p, double t) {
  p.x = fx::rand(-4, 4);
  p.y = fx::rand(0, 8);
  p.z = fx::rand(-4, 4);
}

void update(Particle& p, double dt) {
  double pushX = sin(0.7 * p.z) + cos(1.3 * p.y);
  double pushY = -1;
  double pushZ = sin(0.9 * p.y) + cos(1.1 * p.x);
  for (uint well = 0; well < WELL_MASS.length(); ++well) {
    double x = WELL_X[well] - p.x, y = WELL_Y[well] - p.y, z = WELL_Z[well] - p.z;
    double strength = WELL_MASS[well] / (squared(x, y, z) + SOFTENING);
    pushX += x * strength;
    pushY += y * strength;
    pushZ += z * strength;
  }
  double kept = exp(-DRAG * dt * sqrt(squared(p.vx, p.vy, p.vz)));
  p.vx = kept * (p.vx + pushX * dt);
  p.vy = kept * (p.vy + pushY * dt);
  p.vz = kept * (p.vz + pushZ * dt);
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

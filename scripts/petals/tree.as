// A tree. Each particle climbs from the root and picks a side at every fork: wood stops on the way, and a flower goes
// on to the twigs. A branch's bend is noise of its number, so all who take that branch agree on it.

const int FORKS = 7;

void init(Particle& p, double t) {
  double climb = fx::rand(p.flower > 0 ? 4.2 : 0.0, FORKS);
  int branch = 1;
  double length = 1.3, dx = 0.15, dy = 1, dz = 0;
  for (int level = 0; level < FORKS; level++) {
    double stride = length * fx::clamp(climb - level, 0, 1) / sqrt(dx * dx + dy * dy + dz * dz);
    p.x += dx * stride;
    p.y += dy * stride;
    p.z += dz * stride;

    int side = fx::rand() < 0.5 ? -1 : 1;
    double turn = 1.6 * level + 2 * fx::noise(branch + 0.5, 0.3, 0.7);
    dx = 0.7 * dx + 0.62 * side * cos(turn);
    dy = 0.75 * dy + 0.08 + 1.3 * fx::noise(branch + 0.5, side * 2.3, 0.2);
    dz = 0.7 * dz + 0.62 * side * sin(turn);
    branch = 3 * branch + side;
    length *= 0.87;
  }

  if (p.flower > 0) {
    p.x += fx::rand(-0.2, 0.2);
    p.y += fx::rand(-0.25, 0.1);
    p.z += fx::rand(-0.2, 0.2);
    double light = fx::smoothstep(2, 5, p.y + fx::rand(-0.9, 0.9));  // the crown shades what is below it
    p.r = p.b = 0.45 + 0.6 * light;
    p.g = 0.25 + 0.8 * light;
  } else {
    p.size = 0.7 * exp(-0.42 * climb);
  }
}

// The points of a beam from the gun to the plate. They live for ever, so their age is the effect's time.

#include "aim.as"

const int POINTS = 128;  // as in laser.toml

void init(Particle& p, double t) { fx::hsv(params.hue, 0.95, 1, p.r, p.g, p.b); }

void update(Particle& p, double dt) {
  double along = p.id / (POINTS - 1.0);
  double x, y, z;
  aim::target(p.age, x, y, z);
  double radius = p.coil * sin(fx::PI * along);
  double twist = 45 * along - 25 * p.age;
  p.x = fx::mix(-2, x, along);
  p.y = fx::mix(1.5, y, along) + radius * cos(twist);
  p.z = fx::mix(0, z, along) + radius * sin(twist);
  p.size = p.width * params.power * (1 + 0.5 * fx::noise(8 * along - 20 * p.age, 0.5, 0.5));
}

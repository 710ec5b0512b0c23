// Snowflakes that ride the eddies, tumble, catch the lamplight, and lie where they land.

const double LAMP_X = 1.5, LAMP_Y = 3.2;  // as snow.toml draws it
const double LANDED = 0.031;  // just above its collider

void tick(Emitter& e, double dt) {
  e.rate = 300 * params.snowfall;
}

void init(Particle& p, double t) {
  p.tumble = fx::rand(1, 4);
}

void update(Particle& p, double dt) {
  if (p.y < LANDED) {
    p.spin = p.angle = 0;
    p.aspect = 0.35;  // it lies flat
  } else {
    double ex, ey, ez;
    fx::curl(p.x * 0.4, p.y * 0.4, p.z * 0.4 + p.age * 0.2, ex, ey, ez);
    double push = params.gusts * dt;
    p.vx += ex * push;
    p.vy += ey * push;
    p.vz += ez * push;
    p.aspect = 0.65 + 0.35 * cos(p.tumble * p.age);
  }

  // Blue moonlight, and a warm light that fades with the square of the distance.
  double dx = p.x - LAMP_X, dy = p.y - LAMP_Y;
  double light = 6 * params.lamp / (0.5 + dx * dx + dy * dy + p.z * p.z);
  p.r = 0.6 + light;
  p.g = 0.7 + 0.6 * light;
  p.b = 1 + 0.1 * light;
}

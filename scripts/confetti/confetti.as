// Paper that is shot upwards in a fan, and flutters down. The streamers use it too, with more `sway`.

const array<double> HUES = {0.96, 0.04, 0.12, 0.42, 0.56, 0.76};  // pink, orange, gold, mint, blue and violet

void init(Particle& p, double t) {
  double heading = params.fan * fx::rand(-1, 1);
  double speed = 16.5 * params.power * sqrt(fx::rand(0.14, 1));
  p.vx = 0.8 * speed * sin(heading);
  p.vy = speed * cos(heading);
  p.flutter = fx::rand(8, 16);
  p.hue = HUES[p.id % HUES.length()];
}

void update(Particle& p, double dt) {
  double phase = p.flutter * p.age + p.id;
  p.x += p.sway * sin(phase) * dt;

  // A flat piece that turns over is a sprite whose height swings through 0. It is brightest when it faces us.
  p.aspect = cos(phase);
  fx::hsv(p.hue + params.hue, 0.93, 0.55 + 0.45 * abs(p.aspect), p.r, p.g, p.b);
}

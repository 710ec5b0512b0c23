// Wisps spiral into the portal. Some that reach its middle light a comet.

void init(Particle& p, double t) {
  bool veil = p.id % 6 == 0;  // broad and faint
  p.size = veil ? 0.5 : fx::rand(0.008, 0.025);
  p.shine = veil ? 0.03 : fx::rand(0.6, 3);
}

// Turns faster towards the middle, as water does round a drain, and changes colour on the way.
void update(Particle& p, double dt) {
  double x = p.x, y = p.y;
  double reach = sqrt(x * x + y * y) / params.radius;  // 1 at the rim
  double inside = 1 - fx::smoothstep(0.9, 1.15, reach);
  double swirl = 0.45 * params.whirl * inside / (reach + 0.25);
  double pull = 0.45 / (reach + 0.1);
  p.x -= (pull * x + swirl * y) * dt;
  p.y -= (pull * y - swirl * x) * dt;
  p.z -= 1.5 * p.z * dt;
  fx::hsv(params.hue + 0.2 * (reach - 0.4), min(0.75 + reach, 0.98), p.shine, p.r, p.g, p.b);
  p.a = inside * fx::smoothstep(0.05, 0.4, reach);
  if (reach < 0.06) {
    p.alive = false;
    if (fx::rand() < 0.1) fx::emit("comets", 1);  // few enough that the circle of births cannot run away
  }
}

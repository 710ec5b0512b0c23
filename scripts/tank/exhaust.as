// A pale wisp while the engine idles, and thick dark smoke at full throttle.

void tick(Emitter& e, double dt) {
  e.rate = fx::mix(14, 150, params.throttle);
}

void init(Particle& p, double t) {
  double shade = fx::mix(0.55, 0.05, params.throttle) * fx::rand(0.7, 1.3);
  p.r = p.g = p.b = shade;
  p.size *= 1 + params.throttle;
}

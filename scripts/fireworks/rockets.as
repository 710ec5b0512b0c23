// Rockets. Each picks the colour and the kind of its shell, which its stars inherit.

const array<double> HUES = {0.99, 0.055, 0.55, 0.83, 0.36, 0.055, 0.64, 0.02};  // in turns; willows get the golds

void tick(Emitter& e, double dt) { e.rate = params.pace; }

void init(Particle& p, double t) {
  p.x = 66 * (fraction(p.id * 0.618) - 0.5);  // golden steps keep one rocket well away from the last
  p.hue = HUES[p.id % HUES.length()];
  p.kind = p.id % 4;
}

void update(Particle& p, double dt) { fx::emit("glitter", 2); }

void on_death(Particle& p) {
  fx::emit("stars", params.stars);
  fx::emit("flash", 1);
  fx::event("boom");  // a game plays the sound here
}

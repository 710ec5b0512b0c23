// Sparks fly off the rim. Some free a wisp as they die.

void init(Particle& p, double t) {
  double luck = fx::rand();
  p.lifetime = 0.1 + 1.3 * luck * luck * luck;  // most die young, which keeps the rim crisp
  p.vx = fx::rand(-0.6, 0.6);
  p.vy = fx::rand(-0.6, 0.6);
  p.vz = fx::rand(-0.8, 0.8);
}

void on_death(Particle& p) {
  if (p.age < 0.3 && fx::rand() < 0.2) fx::emit("wisps", 1);
}

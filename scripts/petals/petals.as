// Falling petals. Gusts shake them loose and carry them; they turn over as they go, and float where they land.

double gust = 0;  // from 0 in a lull to about 2. `tick` sets it, and the compiled `update` reads it

void tick(Emitter& e, double dt) {
  gust = params.breeze * (1 + sin(0.9 * e.time) * cos(0.37 * e.time));
  e.rate = params.shedding * (70 + 60 * gust);
}

void init(Particle& p, double t) {
  p.tumble = fx::rand(2.5, 7);
}

void update(Particle& p, double dt) {
  if (p.tumble == 0) return;
  // Edge on, a petal slips sideways; face on, it catches the gust and the light.
  double phase = p.tumble * p.age + p.id;
  p.aspect = cos(phase);
  double facing = abs(p.aspect);
  p.vx += (1.5 * gust * facing + 2 * sin(phase)) * dt;
  double light = 0.7 + 0.4 * facing;
  p.r = p.b = light;
  p.g = light * light;
}

void on_hit(Particle& p, double nx, double ny, double nz) {
  if (p.tumble > 0) fx::emit("ripples", 1);
  p.tumble = p.spin = p.angle = 0;
  p.aspect = 0.3;  // it lies flat
}

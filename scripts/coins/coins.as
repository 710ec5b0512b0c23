// The host throws and bounces the coins. One by one, the script then draws them to the counter.

const int COINS = 16;       // in a burst
const double FLIGHT = 0.4;  // seconds to the counter

void init(Particle& p, double t) {
  p.x = fx::rand(-6, 6);
  p.y = -16;
  p.frame = fx::rand(0, 6);
  p.lifetime = 1.15 + 0.035 * (p.id % COINS);
}

// The share of the way that is left, with this many seconds to go. It falls ever faster.
double way_left(double seconds) {
  double flown = fx::clamp(1 - seconds / FLIGHT, 0, 1);
  return 1 - flown * flown;
}

void update(Particle& p, double dt) {
  double seconds = p.lifetime - p.age;
  if (seconds < FLIGHT) {
    double kept = way_left(seconds) / fx::clamp(way_left(seconds + dt), 0.001, 1);
    p.x = fx::mix(params.counter_x, p.x, kept);
    p.y = fx::mix(params.counter_y, p.y, kept);
    p.vx = 0;
    p.vy = -120 * kept;  // it rises in an arc
  }
}

void on_death(Particle& p) {
  p.x = params.counter_x;
  p.y = params.counter_y;
  p.frame = p.id % COINS + 1;
  fx::emit("tally", 1);
  fx::emit("glints", 1);
  fx::event("coin");
}

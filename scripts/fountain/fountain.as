// A fountain: a tall plume inside a turning crown of jets. The drops bounce on the pedestal and on the floor.

const double RADIUS = 1.4, TOP = 0.8;  // the pedestal, as fountain.toml draws it
const int JETS = 10, NOZZLES = 18;     // the nozzles that are not jets feed the plume
const double TURN = 2 * fx::PI;

// Throws a drop up and out, from `offset` metres off the pedestal's middle.
void launch(Particle& p, double heading, double offset, double outward, double upward) {
  double dx = cos(heading), dz = sin(heading);
  p.x = dx * offset;
  p.y = TOP;
  p.z = dz * offset;
  p.vx = dx * outward * params.pressure;
  p.vy = upward * params.pressure;
  p.vz = dz * outward * params.pressure;
}

// Swings from blue through violet to gold, and back, as `phase` grows. Colours above 1 glow.
void paint(Particle& p, double phase, double shine) {
  double warmth = 0.5 + 0.5 * sin(phase);
  p.r = shine * (0.15 + 6 * warmth * warmth);
  p.g = shine * (0.7 + 6 * (warmth - 0.5) * (warmth - 0.5));
  p.b = shine * (6.5 - 6 * warmth * warmth);
}

// Runs once for each drop, at its birth time `t`. Arguments are evaluated right to left, so each random number is
// drawn in a statement of its own.
void init(Particle& p, double t) {
  int64 nozzle = p.id % NOZZLES;
  double stray = fx::rand();
  double lift = fx::rand();
  double phase = t * params.drift;
  if (nozzle < JETS) {
    double heading = nozzle * (TURN / JETS) + 0.15 * t + fx::rand(0, 0.025);
    launch(p, heading, 1.1, 2.3 + 0.06 * stray, 6.7 + 0.08 * lift);
    phase += 3.4 + 0.6 * p.x;
  } else {
    double heading = fx::rand(0, TURN);
    launch(p, heading, 0.05, 0.05 + 1.3 * stray * stray, 9.3 + 0.9 * (lift - stray));
  }
  p.spring = params.bounce * fx::rand(0.8, 1.15);

  double grain = fx::rand();
  if (grain < 0.06) {  // a few are wisps of mist
    p.size = 0.7;
    paint(p, phase, 0.008);
  } else {
    p.size = 0.035 + 0.05 * grain * grain * grain;
    paint(p, phase, fx::rand(0.5, 2.2));
  }
}

// Runs for every drop in every step.
void update(Particle& p, double dt) {
  p.vy -= params.gravity * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;

  double surface = p.x * p.x + p.z * p.z < RADIUS * RADIUS ? TOP : 0.0;
  if (p.y < surface) {
    p.y = surface;
    p.vy = -p.spring * p.vy;
  }

  p.aspect = 1 + 0.45 * abs(p.vy);     // a fast drop is a streak
  p.a = min(p.lifetime - p.age, 1.0);  // it fades in its last second
}

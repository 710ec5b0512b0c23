// A fountain: a tall plume inside a turning crown of jets. The drops bounce on the pedestal and on the floor.

const RADIUS = 1.4, TOP = 0.8; // the pedestal, as fountain.toml draws it
const JETS = 10, NOZZLES = 18; // the nozzles that are not jets feed the plume
const TURN = 2 * Math.PI;

// Throws a drop up and out, from `offset` metres off the pedestal's middle.
function launch(p, heading, offset, outward, upward) {
  const dx = Math.cos(heading), dz = Math.sin(heading);
  p.x = dx * offset;
  p.y = TOP;
  p.z = dz * offset;
  p.vx = dx * outward * params.pressure;
  p.vy = upward * params.pressure;
  p.vz = dz * outward * params.pressure;
}

// Swings from blue through violet to gold, and back, as `phase` grows. Colours above 1 glow.
function paint(p, phase, shine) {
  const warmth = 0.5 + 0.5 * Math.sin(phase);
  p.r = shine * (0.15 + 6 * warmth * warmth);
  p.g = shine * (0.7 + 6 * (warmth - 0.5) * (warmth - 0.5));
  p.b = shine * (6.5 - 6 * warmth * warmth);
}

// Runs once for each drop, at its birth time `t`.
function init(p, t) {
  const nozzle = p.id % NOZZLES;
  const stray = fx.rand();
  const lift = fx.rand();
  var phase = t * params.drift;
  if (nozzle < JETS) {
    const heading = nozzle * (TURN / JETS) + 0.15 * t + fx.rand(0, 0.025);
    launch(p, heading, 1.1, 2.3 + 0.06 * stray, 6.7 + 0.08 * lift);
    phase += 3.4 + 0.6 * p.x;
  } else {
    launch(p, fx.rand(0, TURN), 0.05, 0.05 + 1.3 * stray * stray, 9.3 + 0.9 * (lift - stray));
  }
  p.spring = params.bounce * fx.rand(0.8, 1.15);

  const grain = fx.rand();
  if (grain < 0.06) { // a few are wisps of mist
    p.size = 0.7;
    paint(p, phase, 0.008);
  } else {
    p.size = 0.035 + 0.05 * grain * grain * grain;
    paint(p, phase, fx.rand(0.5, 2.2));
  }
}

// Runs for every drop in every step.
function update(p, dt) {
  p.vy -= params.gravity * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;

  const surface = p.x * p.x + p.z * p.z < RADIUS * RADIUS ? TOP : 0;
  if (p.y < surface) {
    p.y = surface;
    p.vy = -p.spring * p.vy;
  }

  p.aspect = 1 + 0.45 * Math.abs(p.vy); // a fast drop is a streak
  p.a = Math.min(p.lifetime - p.age, 1); // it fades in its last second
}

// The stars. `init` puts each on a circular orbit, and the attractor does all the rest.

#include "spiral.as"

const double STARS = 200000, PULL = 0.04;  // the burst and the attractor's strength, as in galaxy.toml

void init(Particle& p, double t) {
  // The first stars start part of the way through their lives, so the galaxy needs no prewarm.
  double life = p.lifetime;
  p.lifetime = life * min((p.id + 1) / STARS, 1.0);

  double depth = fx::rand();
  double radius = 0.05 + 10.5 * depth * fx::rand(0.35, 1);
  double speed = sqrt(PULL * radius);

  // Start as far from the arm as the star will gain on it by the middle of its life.
  double gain = (speed / radius - spiral::SPIN) * (p.lifetime - life / 2);
  double stray = spiral::bell();
  stray = params.scatter * stray * (0.35 + 1.9 * stray * stray + 0.8 / radius);
  double heading = spiral::heading(p.id, radius) + spiral::SPIN * t - gain + stray;

  double dx = cos(heading), dz = sin(heading);
  p.x = radius * dx;
  p.y = spiral::bell() * (0.12 + 0.6 / (1 + radius * radius));
  p.z = radius * dz;
  p.vx = -speed * dz;
  p.vz = speed * dx;

  // Old and golden in the middle, young and blue in the arms. A few are giants.
  double youth = fx::smoothstep(0.5, 5, radius);
  double shine = params.brightness * (0.07 - 0.005 * radius) / fx::rand(0.008, 1);
  p.r = shine * fx::mix(1, 0.42, youth);
  p.g = shine * fx::mix(0.66, 0.6, youth);
  p.b = shine * fx::mix(0.36, 1.15, youth);
}

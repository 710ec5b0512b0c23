// Haze, dust and nebulae: clouds that turn with the arms. `lead` is how many radians they are ahead of an arm, and
// `width` is how many metres they stray from it.

#include "spiral.as"

void init(Particle& p, double t) {
  double radius = fx::rand(1.2, 9);
  radius += 0.3 * fx::noise(radius * 2.5, p.id % 3, p.lead);  // gathers them into clumps
  double stray = p.width * params.scatter * (1 + 0.25 * radius) * spiral::bell();
  p.heading = spiral::heading(p.id, radius) + p.lead + stray / radius;
  p.radius = radius + p.width * spiral::bell();
  p.a *= 1 - fx::smoothstep(5, 9.5, radius);
  p.spin = -spiral::SPIN;
}

void update(Particle& p, double dt) {
  double heading = p.heading + spiral::SPIN * p.age;
  p.x = p.radius * cos(heading);
  p.z = p.radius * sin(heading);
}

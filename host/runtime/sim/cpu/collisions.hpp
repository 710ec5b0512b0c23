// The contacts that a kernel cannot finish by itself: those that call `on_hit`, and those with obstacles. The few rows
// concerned are copied aside and go through them in rounds, one contact each.
#pragma once

#include <vector>

#include "common/maths/obstacles.hpp"
#include "runtime/sim/cpu/executor.hpp"

namespace polymote {

class Collisions {
 public:
  /// `obstacles` may be null.
  Collisions(const ExecutorContext& executor_context, ParticleBuffer& particles, const Obstacles* obstacles);

  /// After the rows have moved and raised these flags. Gives the flags that they are left with. Throws Error.
  uint8_t resolve(Rows rows, uint8_t raised, const EmitterFrame& frame);

  Executor& on_hit() { return on_hit_; }

 private:
  uint8_t flag_obstructed(Rows rows, double dt);
  void find_obstacles(bool first, double dt);
  uint8_t run(ContactPass pass);
  void call_on_hit(const Slots& slots);
  uint8_t land(bool all);

  BuiltinKernels& builtin_;
  ParticleBuffer& particles_;
  const Obstacles* obstacles_;

  ParticleBuffer flying_;
  std::vector<size_t> homes_;  // for each of those, its row of `particles_`
  ParticleBuffer struck_;
  Executor on_hit_;
  Uniforms uniforms_;
};

}  // namespace polymote

// Resolves the collisions that a fused kernel cannot: those that call `on_hit`, and those with external obstacles. The
// few rows concerned are copied to a buffer of their own, and each round resolves one contact for each.
#pragma once

#include <vector>

#include "common/maths/obstacles.hpp"
#include "runtime/sim/cpu/executor.hpp"

namespace polymote {

class Collisions {
 public:
  Collisions(const EmitterContext& context, ParticleBuffer& particles);

  /// Call it after the rows have moved and raised these flags. Gives the flags that remain. Throws Error.
  uint8_t resolve(Rows rows, uint8_t raised, const EmitterFrame& frame);

  Executor& on_hit() { return on_hit_; }

 private:
  uint8_t flag_obstructed(Rows rows, double dt);
  void find_obstacles(bool first, double dt);
  uint8_t run(Builtin kernel);
  void call_on_hit(const Slots& slots);
  uint8_t write_back(bool all);

  BuiltinKernels& builtin_;
  ParticleBuffer& particles_;
  const Obstacles* obstacles_;  // may be null

  ParticleBuffer active_;
  std::vector<size_t> source_rows_;  // for each active row, its row of `particles_`
  ParticleBuffer hits_;
  Executor on_hit_;
  Uniforms uniforms_;
};

}  // namespace polymote

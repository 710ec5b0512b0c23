// Playing effects, and timing several things side by side.
#pragma once

#include <ctime>
#include <deque>
#include <functional>
#include <vector>

#include "runtime/sim/effect.hpp"

namespace polymote::benchmark {

/// An effect with one emitter, and instances that play it.
class Player {
 public:
  Player(Runtime& runtime, EffectDescription description, Tier tier, size_t instances = 1);

  /// Steps every instance. Throws if one fails.
  void step(size_t steps = 1);

  size_t alive() const;
  const ParticleBuffer& particles() const { return instances_.front().emitter(0).particles; }

 private:
  Effect effect_;
  std::deque<Instance> instances_;
};

/// Throws unless the particles have the same bits; or, for fast precision, nearly all are close.
void require_same(const Player& expected, const Player& actual, Precision precision, std::string_view name);

struct Runner {
  std::function<void()> step;
  size_t particles = 0;
};
Runner runner_of(Player& player);

double nanoseconds(clockid_t clock);

/// Each runner's best time for a step, in nanoseconds a particle. They take turns, so that whatever else the machine is
/// doing falls on all alike.
std::vector<double> race(const std::vector<Runner>& runners, int rounds, clockid_t clock = CLOCK_THREAD_CPUTIME_ID);

size_t resident_bytes();

}  // namespace polymote::benchmark

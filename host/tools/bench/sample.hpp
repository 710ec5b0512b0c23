// Enough of a scene's state to tell whether another process computed the same.
#pragma once

#include <array>
#include <string>

#include "tools/bench/results.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::bench {

/// In fast precision, this share of the particles must be alive in both runs and have every field within the
/// tolerance: absolute below 1, and relative above.
inline constexpr double close_share = 0.99;
inline constexpr double tolerance = 1e-3;

struct Sample {
  struct Particle {
    uint64_t key = 0;  // a hash of its emitter and its id
    int64_t id = 0;
    std::array<float, stored_fields.size() + 8> fields{};  // and the first attributes
  };

  uint64_t step = 0;
  uint64_t alive = 0;
  uint64_t digest = 0;  // of every bit of every particle and object, and the counts of events
  size_t count = 0;
  std::array<Particle, 1024> particles;  // those with the lowest keys, in their order
};

Sample sample_of(const Scene& scene);

struct Verdict {
  Check check = Check::unchecked;
  std::string why;  // it is different
};

Verdict judge(const Sample& sample, const Sample& reference, Precision precision);

}  // namespace polymote::bench

// What the user has asked of a benchmark.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/scene/scene.hpp"

namespace polymote::bench {

struct Settings {
  std::vector<uint64_t> sizes;  // none for each effect's own
  double seconds = 0.2;         // of timing for a row

  // Each keeps only some of the rows.
  std::vector<std::string> languages;
  std::optional<Tier> tier;
  std::optional<Precision> precision;
  bool allow_trusted = true;

  unsigned threads = 1;
  double time_limit = RuntimeOptions().time_limit;
  SceneOptions playing;  // the seed, the keys, and whether it keeps each step's start for interpolation
  std::string port;      // the choices behind each `Subject::port`, as in "water=python"
};

/// Is told what is being done, and how much of the work in hand is behind, from 0 to 1.
using ProgressSink = std::function<void(std::string_view doing, double share)>;

/// A process that takes longer than this for one call is given up. It allows for ten steps of the slowest scripts.
inline double patience_for(const Settings& settings, double particles) {
  return std::ceil(10 * settings.time_limit + settings.seconds + 1e-4 * particles);
}

}  // namespace polymote::bench

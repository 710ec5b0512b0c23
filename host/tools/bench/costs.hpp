// What a game pays for an effect beyond its steps: the further columns of `bench --costs`.
#pragma once

#include <span>
#include <string_view>

#include "tools/preview/headless.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::bench {

/// It lasts for all the measurements of one cost.
struct CostContext {
  render::LazyContext& opengl;
};

struct Cost {
  std::string_view heading;
  std::string_view member;  // in JSON and CSV
  std::string_view about;
  /// One measurement, after a step of a scene that has an effect. Throws Error.
  double (*measure)(Scene& scene, CostContext& context);
};

std::span<const Cost> all_costs();

}  // namespace polymote::bench

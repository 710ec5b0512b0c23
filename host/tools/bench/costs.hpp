// What a game pays for an effect beyond its steps: the further columns of `bench --costs`.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "tools/preview/headless.hpp"
#include "tools/scene/scene.hpp"

namespace polymote::bench {

/// Takes a measurement after each of several steps, and returns their median. The scene has an effect.
using Sampler = std::function<double(const std::function<double(const Scene&)>& measurement)>;

struct Cost {
  std::string_view heading;
  std::string_view member;  // in JSON and CSV
  std::string_view about;
  double (*measure)(Client& client, render::LazyContext& opengl, const Sampler& median_of);  // throws Error
};

std::span<const Cost> all_costs();

}  // namespace polymote::bench

// The page's charts, as SVG. Their classes are styled in html.cpp.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/bench/results.hpp"

namespace polymote::bench {

/// Gives each language of a report one colour, in all its charts.
class Palette {
 public:
  explicit Palette(const Report& report);

  std::string_view color_of(const Row& row) const;

 private:
  std::vector<std::string> languages_;
};

/// How many particles fit in the budget, on a linear scale, with the best row first. Empty if no row has figures.
std::string bar_chart(const Group& group, const Palette& palette);

/// Time against the number of particles, on logarithmic scales, for one effect's rows in one precision.
std::string scaling_chart(std::span<const Group> sizes, Precision precision, const Palette& palette);

}  // namespace polymote::bench

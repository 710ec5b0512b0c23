// The workloads as an expert would write them for AVX2: what compiled scripts are measured against.
#pragma once

#include <array>
#include <cstddef>

namespace polymote::hand_written {

/// The columns x, y, z, vx, vy and vz.
using Fields = std::array<float*, 6>;
inline constexpr std::array<const char*, 6> field_names{"x", "y", "z", "vx", "vy", "vz"};

/// `update` takes a multiple of this many rows.
inline constexpr size_t row_multiple = 32;

struct Workload {
  /// `init` draws the first `drawn` fields, in order, from these ranges.
  size_t drawn;
  std::array<std::array<double, 2>, 6> ranges;
  void (*update)(const Fields& fields, size_t rows, double dt);
  /// For newborns, each with its own share of the step.
  void (*first_update)(const Fields& fields, size_t rows, const double* dts);
};

/// The exact ones give the scripts' bits. The fast ones work in float32, and fuse multiplies and adds.
extern const Workload bounce_exact, bounce_fast, swirl_exact, swirl_fast;

}  // namespace polymote::hand_written

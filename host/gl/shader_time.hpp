// Times for shaders, whose float32 would count a week in steps of 1/16 s.
#pragma once

#include <cmath>

namespace polymote::render {

/// Up to here float32 resolves a millisecond.
inline constexpr double shader_time_limit = 16384;

/// It is 2,260 times 2π to within 0.0013, and a multiple of 200. So `sin(k * time)` is continuous across a wrap if k is
/// a multiple of 0.05, and `fract(k * time)` if k is a multiple of 0.005.
inline constexpr double shader_time_period = 14200;

/// Takes whole periods from a time that has reached the limit. That leaves at least 2,184 s, so a shader that fades in
/// does not start again. records.comp does the same.
inline double wrap_for_shader(double seconds) {
  if (seconds < shader_time_limit) return seconds;
  return seconds - shader_time_period * (std::floor((seconds - shader_time_limit) / shader_time_period) + 1);
}

}  // namespace polymote::render

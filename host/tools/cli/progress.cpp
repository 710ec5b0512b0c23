#include "tools/cli/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "tools/platform/system.hpp"

namespace polymote::cli {
namespace {

constexpr std::chrono::milliseconds delay{500};
constexpr std::chrono::milliseconds interval{100};
constexpr size_t bar_width = 24;
constexpr size_t line_width = 60;

/// The cursor is left at the line's start, so a script's `print` or a warning writes over the bar.
void rewrite_line(std::string_view text) { std::fputs(fmt::format("\r{:{}}\r", text, line_width).c_str(), stderr); }

}  // namespace

Progress::Progress() : next_(standard_error_is_terminal() ? Clock::now() + delay : Clock::time_point::max()) {}

Progress::~Progress() {
  if (shown_) rewrite_line("");
}

void Progress::show(std::string_view doing, double fraction) {
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + interval;
  shown_ = true;
  fraction = std::clamp(fraction, 0.0, 1.0);
  const std::string bar(static_cast<size_t>(fraction * bar_width), '#');
  rewrite_line(fmt::format("[{:.<{}}] {:3.0f}% {}", bar, bar_width, 100 * fraction, doing));
}

}  // namespace polymote::cli

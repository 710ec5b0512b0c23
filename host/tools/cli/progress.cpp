#include "tools/cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace polymote::cli {
namespace {

constexpr std::chrono::milliseconds patience{500};
constexpr std::chrono::milliseconds interval{100};
constexpr size_t bar_width = 24;
constexpr size_t line_width = 60;

/// The cursor is left at the line's start, so a script's `print` or a warning writes over the bar.
void rewrite_line(std::string_view text) { std::fputs(fmt::format("\r{:{}}\r", text, line_width).c_str(), stderr); }

}  // namespace

Progress::Progress() : next_(isatty(STDERR_FILENO) != 0 ? Clock::now() + patience : Clock::time_point::max()) {}

Progress::~Progress() {
  if (shown_) rewrite_line("");
}

void Progress::show(std::string_view doing, double share) {
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + interval;
  shown_ = true;
  share = std::clamp(share, 0.0, 1.0);
  const std::string bar(static_cast<size_t>(share * bar_width), '#');
  rewrite_line(fmt::format("[{:.<{}}] {:3.0f}% {}", bar, bar_width, 100 * share, doing));
}

}  // namespace polymote::cli

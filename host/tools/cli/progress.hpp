// A progress bar on standard error. Only a terminal gets it, and only once the work has proved long.
#pragma once

#include <chrono>
#include <string_view>

namespace polymote::cli {

/// Destroying it wipes the bar.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `fraction` is from 0 to 1. It is cheap to call often.
  void show(std::string_view doing, double fraction);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_;
  bool shown_ = false;
};

}  // namespace polymote::cli

// Adds the wall time of a scope to a total.
#pragma once

#include <chrono>
#include <utility>

namespace polymote {

class Stopwatch {
 public:
  /// With a null total it does not read the clock.
  explicit Stopwatch(double* total_seconds) : total_(total_seconds) {
    if (total_ != nullptr) start_ = Clock::now();
  }
  Stopwatch(const Stopwatch&) = delete;
  /// The time so far goes to this one's total, and the rest to the other's.
  Stopwatch& operator=(Stopwatch&& other) noexcept {
    std::swap(total_, other.total_);
    std::swap(start_, other.start_);
    return *this;
  }
  ~Stopwatch() {
    if (total_ != nullptr) *total_ += std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;

  double* total_;
  Clock::time_point start_;
};

}  // namespace polymote

#include "particles/births.hpp"

#include <algorithm>

namespace polymote {
namespace {

// Rounding can put a time a hair off the edge that it was meant for: 3 * 0.7 is less than 2.1.
constexpr double hair = 1e-14;

/// The first time that counts as having reached `edge`.
double just_before(double edge) { return edge * (1 - hair); }

double snapped(double time, const Step& step) { return just_before(time) <= step.start ? step.start : time; }

}  // namespace

Births::Births(const EmitterDescription& emitter) : emitter_(emitter), firings_(emitter.bursts.size()) {
  due_.reserve(emitter.bursts.size());
}

void Births::set_rate(double rate, double time) {
  if (rate == rate_) return;
  built_up_ = std::min(built_up_ + (time - rate_since_) * rate_, static_cast<double>(rate_births_));
  rate_since_ = time;
  rate_ = rate;
}

double Births::rate_time(uint64_t birth) const {
  return rate_ > 0 ? rate_since_ + (static_cast<double>(birth) - built_up_) / rate_ : endless;
}

uint64_t Births::rate_births_before(double time) const {
  if (!(rate_time(rate_births_) < time)) return 0;
  // The estimate is at most one out.
  auto next = std::max(rate_births_, static_cast<uint64_t>(built_up_ + (time - rate_since_) * rate_));
  while (next > rate_births_ && rate_time(next - 1) >= time) --next;
  while (rate_time(next) < time) ++next;
  return next - rate_births_;
}

double Births::burst_time(size_t burst) const {
  const Burst& given = emitter_.bursts[burst];
  if (given.count == 0) return endless;
  if (firings_[burst] == 0) return given.at <= emitter_.duration ? given.at : endless;
  const double time = given.at + static_cast<double>(firings_[burst]) * given.every;
  return time < just_before(emitter_.duration) ? time : endless;
}

void Births::find_due_bursts(const Step& step) {
  due_.clear();
  for (size_t burst = 0; burst < firings_.size(); ++burst) {
    for (; burst_time(burst) < just_before(step.end); ++firings_[burst]) {
      due_.push_back({snapped(burst_time(burst), step), burst});
    }
  }
  std::sort(due_.begin(), due_.end(),
            [](const Due& a, const Due& b) { return a.time < b.time || (a.time == b.time && a.burst < b.burst); });
}

uint64_t Births::take(const Step& step, std::span<double> times) {
  uint64_t total = 0;
  const auto add = [&](uint64_t count, auto time_of) {
    for (uint64_t i = 0; i < count && total + i < times.size(); ++i) times[total + i] = time_of(i);
    total += count;
  };
  const auto add_rate_until = [&](double time) {
    const uint64_t count = rate_births_before(just_before(std::min(time, emitter_.duration)));
    add(count, [&](uint64_t i) { return snapped(rate_time(rate_births_ + i), step); });
    rate_births_ += count;
  };

  find_due_bursts(step);
  for (const Due& due : due_) {
    add_rate_until(due.time);
    add(emitter_.bursts[due.burst].count, [&](uint64_t) { return due.time; });
  }
  add_rate_until(step.end);
  return total;
}

bool Births::pending(double time) const {
  if (std::max(time, rate_time(rate_births_)) < just_before(emitter_.duration)) return true;
  for (size_t burst = 0; burst < firings_.size(); ++burst) {
    if (burst_time(burst) < endless) return true;
  }
  return false;
}

}  // namespace polymote

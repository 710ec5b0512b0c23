#include "support/overhead.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "common/files/files.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

/// This thread's processor time.
double seconds_of(const std::function<void()>& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  };
  const double before = now();
  work();
  return now() - before;
}

}  // namespace

std::string script_to_time(std::span<char*> arguments, const std::string& extension) {
  return read_text(arguments.size() > 1 ? arguments[1] : POLYMOTE_WORKLOAD_DIR "/bounce" + extension);
}

int print_overhead(const std::string& script, const std::string& extension, const std::function<bool()>& step_alone) {
  const std::string name = "timed" + extension;
  Playground host({{"effect.toml", burst_effect(name, overhead_particles)}, {name, script}}, Tier::interpreted);
  bool ran = host.step();
  double hosted = endless;
  double alone = endless;
  for (int round = 0; ran && round < 20; ++round) {
    hosted = std::min(hosted, seconds_of([&] { ran = host.step(); }));
    alone = std::min(alone, seconds_of([&] { ran = ran && step_alone(); }));
  }
  if (!ran) {
    fmt::print(stderr, "{}", host.error() ? to_string(*host.error()) : "the script failed with no host\n");
    return 1;
  }
  constexpr double to_nanoseconds_each = 1e9 / overhead_particles;
  fmt::print("interpreted step: {:.0f} ns a particle; with no host: {:.0f} ns; ratio {:.2f}\n",
             hosted * to_nanoseconds_each, alone * to_nanoseconds_each, hosted / alone);
  return 0;
}

}  // namespace polymote::test

#include "benchmarks/race.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <fstream>

namespace polymote::benchmark {

Player::Player(Runtime& runtime, EffectDescription description, Tier tier, size_t instances)
    : effect_(runtime, std::move(description), tier) {
  for (size_t seed = 0; seed < instances; ++seed) instances_.emplace_back(effect_, seed);
}

void Player::step(size_t steps) {
  for (; steps > 0; --steps) {
    for (Instance& instance : instances_) {
      if (!instance.step()) throw std::runtime_error(effect_.description().emitters[0].script.string() + " failed");
    }
  }
}

size_t Player::alive() const {
  size_t total = 0;
  for (const Instance& instance : instances_) total += instance.emitter(0).particles.size();
  return total;
}

void require_same(const Player& expected, const Player& actual, Precision precision, std::string_view name) {
  const ParticleBuffer &left = expected.particles(), &right = actual.particles();
  if (left.size() != right.size()) throw std::runtime_error(fmt::format("{} has the wrong number of particles", name));
  const bool exact = precision == Precision::exact;
  size_t wrong = 0;
  for (size_t field = 0; field < left.float_count(); ++field) {
    for (size_t row = 0; row < left.size(); ++row) {
      const float a = left.floats(field)[row], b = right.floats(field)[row];
      const bool same = exact ? std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b) : std::abs(a - b) < 1e-4;
      wrong += same ? 0 : 1;
    }
  }
  // In float32 a particle on the edge of a branch may go the other way.
  if (wrong > (exact ? 0 : left.size() / 1000))
    throw std::runtime_error(fmt::format("{} has {} wrong values", name, wrong));
}

Runner runner_of(Player& player) {
  return {[&player] { player.step(); }, player.alive()};
}

double nanoseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

std::vector<double> race(const std::vector<Runner>& runners, int rounds, clockid_t clock) {
  constexpr double turn = 6e6;  // long enough for a quick runner to warm the caches
  std::vector<double> best(runners.size(), endless);
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < runners.size(); ++i) {
      for (double start = nanoseconds(clock), last = start; last - start < turn;) {
        runners[i].step();
        const double now = nanoseconds(clock);
        best[i] = std::min(best[i], (now - last) / static_cast<double>(runners[i].particles));
        last = now;
      }
    }
  }
  return best;
}

size_t resident_bytes() {
  size_t total = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace polymote::benchmark

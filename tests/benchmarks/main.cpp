// Measures the project's promises about speed and memory, in one run.
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>

#include "benchmarks/race.hpp"
#include "hand_written/workloads.hpp"
#include "runtime/asset/read_effect.hpp"

namespace polymote::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr int rounds = 20;
constexpr size_t checked_steps = 10;
constexpr size_t usual_count = 100'000, million = 1'000'000;

RuntimeOptions options_with(unsigned threads) {
  return {.plugin_folders = {POLYMOTE_PLUGIN_DIR}, .threads = threads, .report = [](const Diagnostic& diagnostic) {
            fmt::print(stderr, "{}", to_string(diagnostic));
          }};
}

void figure(std::string_view what, double value, std::string_view unit) {
  fmt::print("  {:<58}{:9.2f} {}\n", what, value, unit);
}

void at_most(std::string_view what, double value, double limit) {
  figure(what, value, fmt::format("{:<6} at most {}", value <= limit ? "ok" : "MISSED", limit));
}

void at_least(std::string_view what, double value, double limit) {
  figure(what, value, fmt::format("{:<6} at least {}", value >= limit ? "ok" : "MISSED", limit));
}

/// A hand-written `update` on a copy of some particles, with none of the host's work around it.
Runner bare_runner(const hand_written::Workload& workload, const ParticleBuffer& particles) {
  auto copy = std::make_shared<ParticleBuffer>(0);
  const size_t rows = particles.size() / hand_written::row_multiple * hand_written::row_multiple;
  copy->reserve(rows);
  hand_written::Fields fields;
  for (size_t i = 0; i < fields.size(); ++i) {
    fields[i] = static_cast<float*>(copy->at(i, 0));
    std::copy_n(particles.floats(i).begin(), rows, fields[i]);
  }
  return {[&workload, copy, fields, rows] { workload.update(fields, rows, 1.0 / 60); }, rows};
}

class Benchmark {
 public:
  explicit Benchmark(fs::path folder) : folder_(std::move(folder)) {
    for (const char* language : {"lua", "angelscript", "python"}) {
      if (const Plugin* plugin = runtime_.plugins.for_language(language)) languages_.push_back(plugin);
    }
  }

  void bounce() { tiers("bounce", {&hand_written::bounce_exact, &hand_written::bounce_fast}, 150); }
  void swirl() { tiers("swirl", {&hand_written::swirl_exact, &hand_written::swirl_fast}, 35); }

  void threads() {
    Runtime two_threads(options_with(2));
    for (const char* name : {"bounce", "swirl"}) {
      Player one(runtime_, workload(name, million), Tier::jit), two(two_threads, workload(name, million), Tier::jit);
      one.step(checked_steps);
      two.step(checked_steps);
      require_same(one, two, Precision::exact, "two threads");
      const std::vector<double> times = race({runner_of(one), runner_of(two)}, 3 * rounds, CLOCK_MONOTONIC);
      at_least(fmt::format("{}, a million: speed of two threads over one", name), times[0] / times[1], 1.6);
    }
  }

  void fountain() {
    EffectDescription scaled = read_effect(POLYMOTE_FOUNTAIN);
    EmitterDescription& water = scaled.emitters.at(0);
    water.rate *= static_cast<double>(usual_count) / static_cast<double>(water.capacity);
    water.capacity = usual_count;
    Player player(runtime_, scaled, Tier::jit);
    player.step(1200);  // until births and deaths balance, and have shuffled the rows
    against_bounce(fmt::format("the fountain with {} alive", player.alive()), player, 2);
  }

  void instances() {
    const auto compiles_for = [&](size_t count, std::optional<Player>& player) {
      player.reset();
      const size_t before = runtime_.kernels.compiles();
      player.emplace(runtime_, workload("bounce", 100), Tier::jit, count).step(checked_steps);
      return static_cast<double>(runtime_.kernels.compiles() - before);
    };
    std::optional<Player> player;
    const double for_one = compiles_for(1, player), for_all = compiles_for(1000, player);
    figure("kernels compiled for one instance", for_one, "");
    at_most("compiles of each kernel for 1,000 instances", for_all / for_one, 1);
    against_bounce("1,000 instances of 100", *player, 4);
  }

  void scale() {
    std::deque<Player> players;
    std::vector<double> bytes;
    for (const size_t count : {million, 10 * million}) {
      malloc_trim(0);  // or memory that earlier parts freed would be counted as no growth
      const size_t before = resident_bytes();
      players.emplace_back(runtime_, workload("swirl", count), Tier::jit).step(2);
      bytes.push_back(static_cast<double>(resident_bytes() - before) / static_cast<double>(count));
    }
    const std::vector<double> times = race({runner_of(players[0]), runner_of(players[1])}, rounds / 2);
    figure("swirl, a million", times[0], "ns");
    at_most("ten million over a million", times[1] / times[0], 1.3);
    at_most("resident bytes a particle, a million", bytes[0], 100);
    at_most("resident bytes a particle, ten million", bytes[1], 100);
  }

  /// Two steps, because a kernel is compiled when it is first needed.
  void compile() {
    for (const Plugin* language : languages_) {
      double best = endless;
      for (int round = 0; round < rounds; ++round) {
        const double start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        Player player(runtime_, in_language(read_effect(POLYMOTE_FOUNTAIN), *language), Tier::jit);
        player.step(2);
        best = std::min(best, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start);
      }
      at_most(fmt::format("ms from the fountain's source to its second step, {}", language->language()), best / 1e6, 5);
    }
  }

 private:
  EffectDescription workload(std::string_view name, size_t count, Precision precision = Precision::exact) const {
    EffectDescription effect = read_effect(folder_ / fmt::format("{}.toml", name));
    effect.precision = precision;
    effect.emitters.at(0).capacity = effect.emitters.at(0).bursts.at(0).count = count;
    return effect;
  }

  static EffectDescription in_language(EffectDescription effect, const Plugin& language) {
    effect.emitters.at(0).script.replace_extension(language.file_extension());
    return effect;
  }

  void against_bounce(std::string_view what, Player& player, double limit) {
    Player bounce(runtime_, workload("bounce", usual_count), Tier::jit);
    bounce.step(checked_steps);
    const std::vector<double> times = race({runner_of(bounce), runner_of(player)}, 3 * rounds);
    figure("bounce", times[0], "ns");
    figure(what, times[1], "ns");
    at_most("over bounce", times[1] / times[0], limit);
  }

  /// One workload in every language, tier and precision, and by hand.
  void tiers(std::string_view name, std::array<const hand_written::Workload*, 2> by_hand, double least_over_lua) {
    std::deque<Player> players;
    std::vector<std::string> labels;
    std::vector<Runner> runners;
    const auto enter = [&](const std::string& label, const EffectDescription& effect, Tier tier) {
      players.emplace_back(runtime_, effect, tier).step(checked_steps);
      require_same(players.front(), players.back(), effect.precision, label);
      labels.push_back(label);
      runners.push_back(runner_of(players.back()));
    };
    constexpr std::array precisions{"exact", "fast"};

    enter("lua, interpreted", workload(name, usual_count), Tier::interpreted);
    for (size_t i = 0; i < precisions.size(); ++i) {
      EffectDescription effect = workload(name, usual_count, static_cast<Precision>(i));
      enter(fmt::format("lua, vector, {}", precisions[i]), effect, Tier::vector);
      for (const Plugin* language : languages_) {
        enter(fmt::format("{}, jit, {}", language->language(), precisions[i]), in_language(effect, *language),
              Tier::jit);
      }
      effect.emitters[0].script = fmt::format("{}/{}{}.so", POLYMOTE_WORKLOAD_DIR, name, i == 0 ? "" : ".fast");
      enter(fmt::format("hand-written, {}", precisions[i]), effect, Tier::automatic);
      labels.push_back(fmt::format("hand-written update alone, {}", precisions[i]));
      runners.push_back(bare_runner(*by_hand[i], players.front().particles()));
    }

    const std::vector<double> times = race(runners, rounds);
    for (size_t i = 0; i < times.size(); ++i) figure(labels[i], times[i], "ns");
    const auto time = [&](const std::string& label) {
      return times.at(std::find(labels.begin(), labels.end(), label) - labels.begin());
    };
    for (size_t i = 0; i < precisions.size(); ++i) {
      double slowest = 0;
      for (const Plugin* language : languages_) {
        const std::string label = fmt::format("{}, jit, {}", language->language(), precisions[i]);
        at_most(label + ", over hand-written", time(label) / time(fmt::format("hand-written, {}", precisions[i])),
                i == 0 ? 1.25 : 1.5);
        slowest = std::max(slowest, time(label));
      }
      figure("the slowest of those over the hand-written update alone",
             slowest / time(fmt::format("hand-written update alone, {}", precisions[i])), "");
    }
    at_least("speed of jit over interpreted Lua", times[0] / time("lua, jit, exact"), least_over_lua);
    if (name == "bounce") at_least("speed of vector over interpreted Lua", times[0] / time("lua, vector, exact"), 50);
  }

  fs::path folder_;
  Runtime runtime_{options_with(1)};
  std::vector<const Plugin*> languages_;
};

struct Part {
  std::string_view name;
  void (Benchmark::*run)();
};
constexpr std::array<Part, 7> parts{{{"bounce", &Benchmark::bounce},
                                     {"swirl", &Benchmark::swirl},
                                     {"threads", &Benchmark::threads},
                                     {"fountain", &Benchmark::fountain},
                                     {"instances", &Benchmark::instances},
                                     {"scale", &Benchmark::scale},
                                     {"compile", &Benchmark::compile}}};

int run(std::span<char*> arguments) {
  fs::path folder = POLYMOTE_WORKLOAD_DIR;
  std::vector<Part> chosen;
  for (const std::string_view argument : arguments) {
    const auto* part = std::find_if(parts.begin(), parts.end(), [&](const Part& p) { return p.name == argument; });
    if (part != parts.end()) {
      chosen.push_back(*part);
    } else if (fs::is_directory(argument)) {
      folder = argument;
    } else {
      fmt::print(
          stderr,
          "usage: polymote_benchmark [FOLDER] [PART...]\nFOLDER holds bounce.toml and swirl.toml. The parts are:");
      for (const Part& known : parts) fmt::print(stderr, " {}", known.name);
      fmt::print(stderr, "\n");
      return 2;
    }
  }
  if (chosen.empty()) chosen.assign(parts.begin(), parts.end());
  if (!codegen::jit_available()) throw std::runtime_error("the benchmark needs AVX2, FMA and executable memory");

  fmt::print("Times are for the best whole step, in nanoseconds a particle.\n");
  Benchmark benchmark(folder);
  for (const Part& part : chosen) {
    fmt::print("{}\n", part.name);
    (benchmark.*part.run)();
  }
  return 0;
}

}  // namespace
}  // namespace polymote::benchmark

int main(int count, char** arguments) {
  try {
    return polymote::benchmark::run({arguments + 1, arguments + count});
  } catch (const polymote::Error& error) {
    fmt::print(stderr, "{}", to_string(error.diagnostic()));
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  return 1;
}

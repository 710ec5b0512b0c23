// Runs scripts under a time limit that a slow machine cannot trip by accident.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "runtime/asset/read_effect.hpp"
#include "support/playground.hpp"

namespace polymote::test {

inline constexpr Watchdog::Limits generous{.seconds = 200, .growth_mib = 1 << 20, .grace = 200};
inline constexpr Watchdog::Limits tight{.seconds = 0.05, .growth_mib = 1 << 20, .grace = 200};

/// One runtime, whose limits are generous until a script prints "now".
class RunawayFixture {
 public:
  struct Played {
    std::unique_ptr<Effect> effect;
    std::unique_ptr<Instance> instance;  // null if it did not load
  };

  explicit RunawayFixture(unsigned threads = 1)
      : runtime({.plugin_folders = {POLYMOTE_PLUGIN_DIR},
                 .threads = threads,
                 .report = [this](const Diagnostic& diagnostic) { keep(diagnostic); },
                 .print =
                     [this](std::string_view text) {
                       printed += text;
                       if (text == "now\n") runtime.watchdog.set_limits(on_cue);
                     },
                 .time_limit = generous.seconds}) {}

  /// Loads a script with a burst of particles, and takes two steps. The limits are generous before and after.
  Played play(const std::string& name, std::string_view source, size_t count = 1, Tier tier = Tier::automatic) {
    Played played = load(name, source, count, tier);
    for (int step = 0; step < 2 && played.instance; ++step) played.instance->step();
    runtime.watchdog.set_limits(generous);
    return played;
  }

  Played load(const std::string& name, std::string_view source, size_t count = 1, Tier tier = Tier::automatic) {
    runtime.watchdog.set_limits(generous);
    folder.write(name, source);
    Played played;
    try {
      const auto file = folder.write("effect.toml", burst_effect(name, count));
      played.effect = std::make_unique<Effect>(runtime, read_effect(file), tier);
      played.instance = std::make_unique<Instance>(*played.effect, 0);
    } catch (const Error& error) {
      keep(error.diagnostic());
    }
    return played;
  }

  /// Errors and warnings since the last call, as "file:line: severity: message", a line each.
  std::string take_faults() { return std::exchange(faults_, ""); }

  Folder folder;
  std::string printed;
  std::string last_stack;
  Watchdog::Limits on_cue = tight;
  Runtime runtime;

 private:
  void keep(const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::note) return;
    const std::string file = std::filesystem::path(diagnostic.where.file).filename();
    faults_ += to_string(Location{file, diagnostic.where.line}) +
               (diagnostic.severity == Severity::error ? ": error: " : ": warning: ") + diagnostic.message + "\n";
    last_stack = diagnostic.stack;
  }

  std::string faults_;
};

/// A script and the line where it should fail. The test's name starts with that of its language.
struct Runaway {
  std::string name;
  uint32_t line;
  std::string source;

  std::string file() const {
    return name.starts_with("lua") ? "main.lua" : name.starts_with("python") ? "main.py" : "main.as";
  }
  std::string place() const { return file() + ":" + std::to_string(line); }

  /// One in the same language that sets `p.x` to 7.
  std::string healthy() const {
    if (name.starts_with("lua")) return "function update(p) p.x = #string.rep('x', 7) end";
    if (name.starts_with("python")) return "def update(p, dt): p.x = len(str([0] * 100000)[:7])";
    return "void update(Particle& p, double dt) { array<int> a(7); p.x = a.length(); }";
  }

  friend void PrintTo(const Runaway& runaway, std::ostream* out) { *out << runaway.name; }
};

inline std::string name_of_case(const testing::TestParamInfo<Runaway>& info) { return info.param.name; }

inline float first_x(const Instance& instance) { return instance.emitter(0).particles.floats(field::x)[0]; }

}  // namespace polymote::test

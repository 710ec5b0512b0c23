// What a benchmark finds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/tier.hpp"
#include "runtime/asset/description.hpp"

namespace polymote::bench {

/// The share of a frame that an effect is given, for `Figures::fit`.
inline constexpr double budget_ms = 2;

/// Shares of a step. They add up to 1.
struct Split {
  double init = 0;
  double update = 0;
  double others = 0;  // tick, on_hit and on_death
  double host = 0;
};

struct Figures {
  double particles = 0;  // alive in the timed steps, on average
  double ns = 0;         // for a particle in a step: the median of the rounds
  double mean_ns = 0;    // over all the timed steps
  double spread = 0;     // the range of the middle half of the rounds, as a share of `ns`
  double p99_ms = 0;     // for a whole step
  size_t rounds = 0;
  size_t steps = 0;
  double waited = 0;  // the share of the time for which its thread had no core
  Split split;
  double load_ms = 0;
  double compile_ms = 0;
  double peak_bytes = 0;

  double fit() const { return budget_ms * 1e6 / ns; }
};

/// How a row's particles compare with the reference's.
enum class Check : uint8_t { unchecked, identical, close, different };

enum class Trend : uint8_t { steady, faster, slower };

struct Change {
  double share = 0;  // of the baseline's time; above 0 is slower
  Trend trend = Trend::steady;
};

struct Row {
  std::string language;  // "lua+python" for a mixture, and empty without a script
  Tier tier = Tier::automatic;
  Precision precision = Precision::exact;
  std::optional<Figures> figures;  // none if it failed
  std::string error;
  Check check = Check::unchecked;
  std::vector<std::string> notes;
  std::optional<double> over_native;
  std::optional<Change> change;

  bool sound() const { return figures && check != Check::different; }
};

/// One effect at one size.
struct Group {
  std::string effect;
  std::string about;
  uint64_t asked = 0;     // particles; 0 for the effect's own size
  bool objects = false;   // it has no particles, so its figures are for behaviours
  std::string reference;  // the language whose particles the rows were compared with
  std::vector<Row> rows;
  std::vector<std::string> lost;  // rows that the baseline has, and that can no longer run
};

struct LanguageRuntime {
  std::string language;
  std::string runtime;
};

struct Machine {
  std::string processor;
  unsigned cores = 0;
  std::string system;
  std::string polymote;
  std::vector<LanguageRuntime> runtimes;
};

struct Report {
  Machine machine;
  std::string date;
  unsigned threads = 1;
  std::vector<Group> groups;
  std::vector<std::string> warnings;
  bool interpolate = true;
  std::string port;  // as in Settings
};

}  // namespace polymote::bench

// What a worker process does: it plays one variant of a workload through the public API, and times it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "tools/bench/battle/game.hpp"
#include "tools/bench/settings.hpp"
#include "tools/bench/statistics.hpp"
#include "tools/preview/headless.hpp"
#include "tools/scene/snapshot.hpp"

namespace polymote::bench {

/// How a worker makes its own copy of a variant.
struct Job {
  std::vector<std::filesystem::path> plugins;
  std::filesystem::path file;
  std::vector<std::filesystem::path> scripts;   // in the order of `scripts_of`
  std::vector<std::vector<SceneParam>> params;  // of each effect
  bool native = false;
  PlayOptions play;
  std::vector<KeyChange> keys;
  std::filesystem::path game;
};

struct Mode {
  Tier tier = Tier::automatic;
  Precision precision = Precision::exact;
  bool timed = false;  // as in SceneOptions

  bool operator==(const Mode&) const = default;
};

/// Which steps of a workload are timed, and at what size.
struct Calibration {
  double density = 1;  // as in SceneOptions
  size_t copies = 1;   // as in Workload
  StepRange range;
  bool objects = false;  // as in Group
  bool complete = true;  // false if the effect was too slow to watch for long enough
};

/// Which tiers can run the `init` and `update` of a variant's scripts.
struct Probe {
  bool has_jit = true;  // this machine has that tier
  bool any_compiled = false;
  std::string refusal;  // why the first that stays interpreted does so
};

/// A native effect's float32 build, which need not exist.
std::filesystem::path fast_build_of(std::filesystem::path library);

/// Its members throw Error, and a script may end the process.
class Runner {
 public:
  /// Opens the plugin, and describes it.
  Language open_plugin(std::filesystem::path file);

  /// The three after it are BattleGame's.
  void start_battle(BattleJob job) { battle_ = bench::start_battle(job); }
  Round time_battle(size_t frames) { return battle_->time_frames(frames); }
  BattleTotals battle_totals() { return battle_->totals(); }
  DrawListCost time_battle_draw_lists(size_t frames) { return battle_->time_draw_lists(frames); }

  /// All the calls below need this first.
  void open(Job job);

  Probe probe();
  /// Plays a step on the GPU, and returns the driver's name.
  std::string probe_gpu();
  /// For about `wanted` particles, or with 0 for the workload's own size.
  Calibration calibrate(uint64_t wanted, size_t copies);

  // A row makes the rest of the calls, in this order.

  /// Loads and compiles, and times both.
  void load(Mode mode, Calibration calibration);
  /// Plays towards a step for about `seconds`, and returns whether it is there. It uses the best tier, which gives the
  /// same bits, so that an interpreter's row need not pay for the seconds that a fountain takes to fill.
  bool play_to(uint64_t last, double seconds);
  /// Starts the timed range wherever `play_to` has got to, and takes steps on its own tier for about `seconds`.
  void enter_range(double seconds);
  /// Of about a thousand particles.
  Snapshot sample();
  /// Times steps for about `seconds`, and one at least.
  Round time_round(double seconds);
  /// The clocks of the callbacks cost time, so this takes steps of its own.
  Profile profile(double seconds);
  /// The median of one of `all_costs`. Nothing if the scene has no effect.
  std::optional<double> time_cost(size_t index, double seconds);

 private:
  struct Survey;

  Survey survey(double density, size_t copies);
  Calibration approach(Survey seen, double wanted);

  std::unique_ptr<Scene> make_scene(Predecessor predecessor);
  void start(Mode mode);
  void change_to(Mode mode);
  void compile();
  void step();
  void begin_range();
  void rewind();
  bool starts_cheaply() const { return calibration_.range.first <= 10 && calibration_.copies == 1; }
  bool is_past_range() const;
  uint64_t particles() const;
  uint64_t behaviours() const;
  uint64_t count() const { return calibration_.objects ? behaviours() : particles(); }

  Job job_;
  SceneDescription description_;
  Calibration calibration_;
  Mode row_mode_;
  Mode mode_;                        // that the scene has now
  std::optional<Diagnostic> error_;  // the first
  render::LazyContext context_;
  std::optional<Client> client_;
  std::unique_ptr<Scene> scene_;
  uint64_t full_count_ = 0;  // early in the range
  double bare_bytes_ = 0;
  Profile profile_;
  std::unique_ptr<BattleGame> battle_;
};

}  // namespace polymote::bench

#include "tools/bench/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "tools/bench/remote.hpp"
#include "tools/bench/report/words.hpp"
#include "tools/bench/runner.hpp"

namespace polymote::bench {
namespace {

constexpr size_t most_rounds = 15, least_rounds = 3;
constexpr double slow_allowance = 2.5;  // times `Settings::seconds`, for a row whose turns overrun
constexpr double uneven = 2;            // the mean over the median
constexpr double slice = 0.2;           // the seconds of warm-up for which a process is left alone

struct Lane {
  explicit Lane(const Entry& entry) : version(*entry.version), row(*entry.row) {}

  const Version& version;
  Row& row;
  std::optional<Remote<Runner>> remote;  // none once it has failed
  bool warm = false;
  Sample sample;
  Timings timings;
};

class Race {
 public:
  Race(const Course& course, const Settings& settings, const ProgressSink& progress)
      : course_(course), settings_(settings), progress_(progress) {}

  void enter(std::span<const Entry> entries) {
    for (const Entry& entry : entries) lanes_.emplace_back(entry);
    for_each("loading", 0, 0.1, [&](Lane& lane) {
      lane.remote.emplace(patience(), lane.version, Mode{lane.row.tier, lane.row.precision}, course_, settings_);
      lane.warm = lane.remote->call([](Runner& runner) { return runner.warm_up(0); });
    });
  }

  /// Scripts that do not compile may not get there in time. They all stop together, at about the same load.
  void warm_up() {
    const double start = now();
    const double allowed = 45 * std::max(settings_.seconds, 0.1) * std::max(1.0, course_.stretch.particles / 2e5);
    const auto is_cold = [](const Lane& lane) { return lane.remote && !lane.warm; };
    while (std::ranges::any_of(lanes_, is_cold) && now() - start < allowed) {
      const double share = 0.1 + 0.1 * (now() - start) / allowed;
      for_each("warming up", share, share, [](Lane& lane) {
        if (!lane.warm) lane.warm = lane.remote->call([](Runner& runner) { return runner.warm_up(slice); });
      });
    }
  }

  void audition() {
    for_each("checking", 0.2, 0.35, [&](Lane& lane) {
      lane.sample =
          lane.remote->call([seconds = settings_.seconds / 3](Runner& runner) { return runner.audition(seconds); });
      if (!lane.warm)
        lane.row.notes.emplace_back("it was too slow to reach the effect's busiest steps, so it was timed before them");
    });
  }

  /// False if the reference fails.
  bool check_against(const Version& reference) {
    std::vector<Lane*> waiting;
    for (Lane& lane : lanes_) {
      if (lane.remote) waiting.push_back(&lane);
    }
    std::ranges::stable_sort(waiting, {}, [](const Lane* lane) { return lane->sample.step; });
    std::vector<Verdict> verdicts;
    try {
      Remote<Player> player(patience(), reference, settings_);
      player.call([size = course_.size](Player& own) { return own.start(size, {}), true; });
      Sample expected;
      for (const Lane* lane : waiting) {
        if (expected.step != lane->sample.step) expected = sample_at(player, lane->sample.step);
        verdicts.push_back(judge(lane->sample, expected, lane->row.precision));
      }
    } catch (const Error&) {
      return false;
    }
    for (size_t i = 0; i < waiting.size(); ++i) {
      Row& row = waiting[i]->row;
      row.check = verdicts[i].check;
      if (row.check != Check::different) continue;
      row.notes.push_back(fmt::format("it differs from the reference: {}", verdicts[i].why));
    }
    return true;
  }

  /// A slow row sits out some rounds, so that its few turns are spread over the same time as the others'.
  void time() {
    for (size_t round = 0; round < most_rounds; ++round) {
      const double through = static_cast<double>(round) / most_rounds;
      for_each("timing", 0.35 + 0.6 * through, 0.35 + 0.6 * (through + 1.0 / most_rounds), [&](Lane& lane) {
        const bool owed = lane.timings.rounds() * most_rounds <= round * least_rounds;
        if (!owed && lane.timings.seconds() > through * slow_allowance * settings_.seconds) return;
        lane.timings.add(lane.remote->call([seconds = turn()](Runner& runner) { return runner.take_turn(seconds); }));
      });
    }
  }

  void finish() {
    for_each("timing", 0.95, 1, [&](Lane& lane) {
      if (lane.timings.rounds() == 0) throw Error({}, "no particle lived in the timed steps");
      const Figures rest = lane.remote->call([seconds = turn()](Runner& runner) { return runner.finish(seconds); });
      Figures& figures = lane.row.figures.emplace(lane.timings.figures());
      figures.split = rest.split;
      figures.load_ms = rest.load_ms;
      figures.compile_ms = rest.compile_ms;
      figures.peak_bytes = rest.peak_bytes;
      if (figures.mean_ns > uneven * figures.ns) {
        lane.row.notes.push_back(
            fmt::format("a few steps took far longer, and the mean is {} ns", figure(figures.mean_ns)));
      }
      lane.remote.reset();
    });
  }

 private:
  double turn() const { return settings_.seconds / most_rounds; }
  double patience() const { return patience_for(settings_, course_.stretch.particles); }

  /// A fault costs that lane only.
  template <class Work>
  void for_each(std::string_view doing, double from, double to, Work work) {
    for (size_t i = 0; i < lanes_.size(); ++i) {
      progress_(doing, std::lerp(from, to, static_cast<double>(i) / static_cast<double>(lanes_.size())));
      try {
        if (lanes_[i].row.error.empty()) work(lanes_[i]);
      } catch (const Error& error) {
        lanes_[i].row.error = error.what();
        lanes_[i].remote.reset();
      }
    }
  }

  Sample sample_at(Remote<Player>& player, uint64_t step) {
    const auto advance = [step](Player& own) {
      for (const double end = now() + slice; own.scene().steps() < step && now() < end;) own.step();
      return own.scene().steps() == step;
    };
    while (!player.call(advance)) progress_("checking", 0.35);
    return player.call([](Player& own) { return sample_of(own.scene()); });
  }

  const Course& course_;
  const Settings& settings_;
  const ProgressSink& progress_;
  std::deque<Lane> lanes_;
};

}  // namespace

std::string race(std::span<const Entry> entries, std::span<const Version* const> references, const Course& course,
                 const Settings& settings, const ProgressSink& progress) {
  Race race(course, settings, progress);
  race.enter(entries);
  race.warm_up();
  race.audition();
  const auto reference =
      std::ranges::find_if(references, [&](const Version* version) { return race.check_against(*version); });
  race.time();
  race.finish();
  return reference != references.end() ? (*reference)->language : "";
}

}  // namespace polymote::bench

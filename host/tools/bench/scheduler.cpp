#include "tools/bench/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <list>
#include <map>

#include "tools/bench/costs.hpp"
#include "tools/bench/report/tables.hpp"
#include "tools/bench/worker.hpp"
#include "tools/platform/system.hpp"

namespace polymote::bench {
namespace {

constexpr size_t most_rounds = 15, least_rounds = 3;
constexpr double slow_allowance = 2.5;  // times `Settings::seconds`, for a row whose turns overrun
constexpr double uneven = 2;            // the mean over the median
constexpr double time_slice = 0.2;      // the seconds for which a worker warms up at a time

/// A case that has not failed.
struct Running {
  const LanguageVariant& variant;
  Row& row;
  std::optional<Worker> worker;
  bool warm = false;
  Snapshot sample;
  std::vector<Round> rounds;
  double seconds = 0;  // of those
};

/// Returns why it differs, if it does.
std::pair<Check, std::string> check_sample(const Snapshot& sample, const Snapshot& reference, Precision precision) {
  Comparison found = compare(sample, reference);
  if (!found.first) return {Check::identical, ""};
  if (precision == Precision::fast) {
    const Comparison rough = compare(sample, reference, tolerance);
    const double needed = close_fraction * static_cast<double>(rough.particles);
    if (needed > 0 && static_cast<double>(rough.agreeing) >= needed) return {Check::close, ""};
    if (rough.first) found = rough;
  }
  return {Check::different, fmt::format("it differs from the reference at step {}, {}: {}, not {}", sample.step - 1,
                                        found.first->place, found.first->one, found.first->other)};
}

struct Scheduler {
  /// A fault costs that case only. `from` and `to` are for the progress bar.
  void for_each(std::string_view doing, double from, double to, const std::function<void(Running&)>& work) {
    const double increment = (to - from) / static_cast<double>(running.size());
    for (Running& one : running) {
      progress(doing, std::exchange(from, from + increment));
      try {
        work(one);
      } catch (const Error& error) {
        one.row.error = error.what();
      }
    }
    running.remove_if([](const Running& one) { return !one.row.error.empty(); });
  }

  /// Scripts that do not compile may not reach the range in time. They all stop together, at about the same load.
  void warm_up() {
    for_each("loading", 0, 0.1, [&](Running& one) {
      one.worker.emplace(one.variant, settings, calibration.range.particles);
      one.worker->call(&Runner::load, {one.row.tier, one.row.precision}, calibration);
    });
    const double allowed = 45 * std::max(settings.seconds, 0.1) * std::max(1.0, calibration.range.particles / 2e5);
    for (const double start = now(); !std::ranges::all_of(running, &Running::warm) && now() - start < allowed;) {
      const double fraction = 0.1 + 0.1 * (now() - start) / allowed;
      for_each("warming up", fraction, fraction, [&](Running& one) {
        one.warm = one.worker->call(&Runner::play_to, calibration.range.first, time_slice);
      });
    }
    for_each("checking", 0.2, 0.35, [&](Running& one) {
      one.worker->call(&Runner::enter_range, settings.seconds / 3);
      one.sample = one.worker->call(&Runner::sample);
      if (one.warm) return;
      one.row.notes.emplace_back("it was too slow to reach the effect's busiest steps, so it was timed before them");
    });
  }

  /// Returns false if the reference fails.
  bool check_against(const LanguageVariant& reference) {
    std::map<uint64_t, Snapshot> expected;
    for (const Running& one : running) expected[one.sample.step] = {};
    try {
      Worker worker(reference, settings, calibration.range.particles);
      worker.call(&Runner::load, {}, calibration);
      for (auto& [step, sample] : expected) {
        while (!worker.call(&Runner::play_to, step, time_slice)) progress("checking", 0.35);
        sample = worker.call(&Runner::sample);
      }
    } catch (const Error&) {
      return false;
    }
    for (const Running& one : running) {
      const auto [check, why] = check_sample(one.sample, expected[one.sample.step], one.row.precision);
      one.row.check = check;
      if (!why.empty()) one.row.notes.push_back(why);
    }
    return true;
  }

  /// A slow row sits out some rounds, so that its few turns are spread over the same time as the others'.
  void time_rounds() {
    for (size_t round = 0; round < most_rounds; ++round) {
      const double through = static_cast<double>(round) / most_rounds;
      for_each("timing", 0.35 + 0.6 * through, 0.35 + 0.6 * (through + 1.0 / most_rounds), [&](Running& one) {
        const bool is_due = one.rounds.size() * most_rounds <= round * least_rounds;
        if (!is_due && one.seconds > through * slow_allowance * settings.seconds) return;
        one.rounds.push_back(one.worker->call(&Runner::time_round, settings.seconds / most_rounds));
        one.seconds += one.rounds.back().seconds;
      });
    }
  }

  void finish(Running& one) const {
    std::optional<Figures> figures = figures_of(one.rounds);
    if (!figures) throw Error({}, "no particle lived in the timed steps");
    figures->profile = one.worker->call(&Runner::profile, settings.seconds / most_rounds);
    one.row.figures = figures;
    if (figures->mean_ns > uneven * figures->ns) {
      one.row.notes.push_back(
          fmt::format("a few steps took far longer, and the mean is {} ns", figure(figures->mean_ns)));
    }
    // A cost may need OpenGL, and the row stands without it.
    for (size_t i = 0; settings.costs && i < all_costs().size(); ++i) {
      try {
        one.row.costs.emplace_back();
        one.row.costs.back() = one.worker->call(&Runner::time_cost, i, settings.seconds);
      } catch (const Error& error) {
        one.row.notes.push_back(fmt::format("there is no '{}': {}", all_costs()[i].heading, error.what()));
      }
    }
    one.worker.reset();
  }

  const Calibration& calibration;
  const Settings& settings;
  const ProgressSink& progress;
  std::list<Running> running;
};

}  // namespace

std::string run_cases(std::span<Case> cases, std::span<const LanguageVariant* const> references,
                      const Calibration& calibration, const Settings& settings, const ProgressSink& progress) {
  Scheduler scheduler{calibration, settings, progress};
  for (Case& one : cases) {
    if (one.row.error.empty()) scheduler.running.emplace_back(*one.variant, one.row);
  }
  scheduler.warm_up();
  const auto reference = std::ranges::find_if(references, [&](auto* one) { return scheduler.check_against(*one); });
  scheduler.time_rounds();
  scheduler.for_each("timing", 0.95, 1, [&](Running& one) { scheduler.finish(one); });
  return reference != references.end() ? (*reference)->language : "";
}

}  // namespace polymote::bench

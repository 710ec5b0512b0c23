#include "tools/session/timeline.hpp"

#include <algorithm>
#include <polymote/draft/plugin_support.hpp>
#include <utility>

namespace polymote {
namespace {

/// Snapshots that are slow to take are further apart: by this many times their cost, up to twice the usual spacing.
constexpr double least_steps_cost = 2;

}  // namespace

void Timeline::forget(bool exact) {
  const SnapshotPolicy kept = policy;
  *this = {};
  policy = kept;
  exact_ = exact;
}

void Timeline::forget_after(uint64_t step) {
  std::erase_if(snapshots_, [&](const Entry& entry) { return entry.saved->steps() > step; });
  covered_ = std::min(covered_, step);
  twin_.reset();
}

void Timeline::step(Scene& shown) {
  const auto has_behaviour = [](const Object& object) { return object.behaviour != nullptr; };
  if (shown.keyboard().has_waiting() && std::ranges::any_of(shown.objects(), has_behaviour))
    forget_after(shown.steps());
  if (exact_) return step_and_save(shown, shown_cost_);
  shown.step();
}

bool Timeline::seek(Scene& shown, uint64_t goal, const HasTime& has_time, const Replace& replace) {
  const auto saved = latest_snapshot(goal);
  const uint64_t twins_start = std::max(saved ? saved->steps() : 0, progress() <= goal ? progress().value_or(0) : 0);
  if (exact_ && shown.steps() <= goal && shown.steps() >= twins_start) {
    // A key that is waiting belongs to the step after the goal.
    Keyboard waiting;
    waiting.take_waiting(shown.keyboard());
    while (shown.steps() < goal && has_time()) step_and_save(shown, shown_cost_);
    shown.keyboard().take_waiting(waiting);
    return shown.steps() == goal;
  }
  if (!run_twin(shown, goal, has_time, true)) return false;
  Twin arrived = std::exchange(twin_, std::nullopt).value();
  arrived.scene->keyboard().take_waiting(shown.keyboard());
  replace(std::move(arrived.scene), arrived.errors);
  shown_cost_ = arrived.cost;
  exact_ = true;
  return true;
}

bool Timeline::fill(const Scene& shown, uint64_t goal, const HasTime& has_time) {
  const auto can_go_on = [&] { return can_save_ && !(twin_ && twin_->scene->failed()); };
  if (covered_ >= goal || !can_go_on()) return false;
  if (run_twin(
          shown, goal, [&] { return can_go_on() && has_time(); }, false))
    twin_.reset();
  return true;
}

std::shared_ptr<const SavedScene> Timeline::latest_snapshot(uint64_t goal) const {
  const auto later =
      std::ranges::upper_bound(snapshots_, goal, {}, [](const Entry& one) { return one.saved->steps(); });
  return later != snapshots_.begin() ? std::prev(later)->saved : nullptr;
}

/// Starts the twin again if it has passed the goal, and gives it the best snapshot to go on from.
void Timeline::aim_twin(const Scene& shown, uint64_t goal) {
  const auto saved = latest_snapshot(goal);
  const bool has_skipped = twin_ && twin_->to_restore;
  const uint64_t limit = !has_skipped ? goal : saved ? saved->steps() : 0;
  if (!twin_ || twin_->scene->steps() > limit) {
    twin_.emplace();
    twin_->scene = shown.twin();
  }
  const Scene& scene = *twin_->scene;
  if (saved && (twin_->to_restore || scene.is_prewarming() || saved->steps() > scene.steps()))
    twin_->to_restore = saved;
}

bool Timeline::run_twin(const Scene& shown, uint64_t goal, const HasTime& has_time, bool prints) {
  ClientOptions& options = shown.client().options;
  const DiagnosticSink report = options.report;
  const auto print = options.print;
  bool printing = false;  // not while it only repeats what comes before a snapshot
  const ScopeExit restore_sinks([&] {
    options.report = report;
    options.print = print;
    if (twin_ && !twin_->scene) twin_.reset();
  });
  options.report = [&](const Diagnostic& diagnostic) {
    diagnostic.severity == Severity::error&& twin_ ? twin_->errors.push_back(diagnostic) : report(diagnostic);
  };
  options.print = [&](std::string_view text) {
    if (printing) print(text);
  };

  aim_twin(shown, goal);
  Twin& twin = twin_.value();
  Scene& scene = *twin.scene;
  // It always does some work, however late it is called.
  for (bool first = true; !twin.is_at(goal) && (std::exchange(first, false) || has_time());) {
    printing = prints && !twin.to_restore;
    if (twin.to_restore && scene.steps() < twin.to_restore->steps()) {
      scene.skip_step();
    } else if (twin.to_restore) {
      std::exchange(twin.to_restore, nullptr)->restore(scene);
      twin.cost = 0;
    } else if (scene.is_prewarming()) {
      scene.prewarm_step();
    } else {
      step_and_save(scene, twin.cost);
    }
  }
  return twin.is_at(goal);
}

/// Whichever scene is first to go past the last snapshot takes the next. The first snapshot saves the prewarm.
void Timeline::step_and_save(Scene& scene, double& cost) {
  if (snapshots_.empty()) save(scene, 0);
  if (!snapshots_.empty() && scene.steps() <= snapshots_.back().saved->steps()) cost = 0;
  const double start = policy.clock();
  scene.step();
  cost += policy.clock() - start;
  covered_ = std::max(covered_, scene.steps());
  if (snapshots_.empty() || scene.steps() <= snapshots_.back().saved->steps()) return;
  if (cost >= std::max(policy.spacing, least_spacing_)) save(scene, cost);
}

/// A scene that has failed is not saved, so that a twin meets the error itself, and can report it.
void Timeline::save(const Scene& scene, double cost) {
  if (!can_save_ || scene.failed()) return;
  try {
    const double start = policy.clock();
    snapshots_.push_back({std::make_shared<SavedScene>(scene), cost});
    least_spacing_ = std::min(least_steps_cost * (policy.clock() - start), 2 * policy.spacing);
  } catch (const Error&) {
    can_save_ = false;
  }
  thin_out();
}

/// Drops the snapshots whose loss leaves the cheapest gaps. The first and the last stay for as long as they fit.
void Timeline::thin_out() {
  while (snapshot_bytes() > policy.memory) {
    if (snapshots_.size() <= 2) {
      snapshots_.pop_back();
      can_save_ = false;
      continue;
    }
    const auto gap_without = [&](size_t index) { return snapshots_[index].cost + snapshots_[index + 1].cost; };
    size_t cheapest = 1;
    for (size_t index = 2; index + 1 < snapshots_.size(); ++index) {
      if (gap_without(index) < gap_without(cheapest)) cheapest = index;
    }
    snapshots_[cheapest + 1].cost = gap_without(cheapest);
    snapshots_.erase(snapshots_.begin() + static_cast<std::ptrdiff_t>(cheapest));
  }
}

std::vector<uint64_t> Timeline::snapshot_steps() const {
  std::vector<uint64_t> steps(snapshots_.size());
  std::ranges::transform(snapshots_, steps.begin(), [](const Entry& entry) { return entry.saved->steps(); });
  return steps;
}

size_t Timeline::snapshot_bytes() const {
  size_t bytes = 0;
  for (const Entry& entry : snapshots_) bytes += entry.saved->bytes();
  return bytes;
}

}  // namespace polymote

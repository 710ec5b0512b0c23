#include "tools/export/loop_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/text/text.hpp"

namespace polymote::exporting {
namespace {

// How long after the period its particles may live. Each further period needs one more copy of the run.
constexpr double longest_life = 60;  // seconds
constexpr uint64_t max_copies = 250;
// Births that do not go on are repeated only if they are soon over. A galaxy that lasts a minute would pile up.
constexpr double longest_one_shot = 5;  // seconds
constexpr uint64_t max_one_shot_copies = 4;

/// Of one emitter, without the children of particles.
struct OwnBirths {
  std::optional<uint64_t> last;  // the last step with any, up to the end of the first period that is shown
  bool go_on = false;            // the period after that has some
  bool later = false;            // any later step that was tried has some
};

class LoopPlanner {
 public:
  LoopPlanner(const RunSource& source, const FrameRange& range) : source_(source), range_(range) {
    plan_.period = std::max<uint64_t>(steps_in(range.time_of(range.count)), 1);
  }

  LoopPlan plan() && {
    const auto moves = [](const ObjectDescription& object) { return !object.behaviour.empty() || object.controller; };
    if (std::ranges::any_of(source_.description.objects, moves))
      return all_lasting("the scene's objects move too freely");

    double prewarm = 0;
    for (const SceneEffect& effect : source_.description.effects) prewarm = std::max(prewarm, effect.schedule.prewarm);
    plan_.start = steps_in(prewarm) + steps_in(range_.time_of(range_.first));
    find_births();
    find_lasting_emitters();
    return find_end() ? std::move(plan_) : all_lasting("the children of its particles live too long");
  }

 private:
  uint64_t steps_in(double seconds) const {
    return static_cast<uint64_t>(std::llround(seconds * source_.description.steps_per_second));
  }
  uint64_t births_end() const { return plan_.first_birth + plan_.period; }
  uint64_t horizon() const {
    return births_end() + std::clamp(steps_in(longest_life), plan_.period, max_copies * plan_.period);
  }

  LoopPlan all_lasting(std::string reason) const {
    return {.period = plan_.period,
            .start = steps_in(range_.time_of(range_.first)),
            .all_lasting = true,
            .reason = std::move(reason)};
  }

  // With every birth held there are no parents, so all that is dropped is the emitters' own. The period of births ends
  // with the last of them, so that a one-shot is whole even if the frames start after it.
  void find_births() {
    GatedRun run(source_, [](size_t, uint64_t) { return false; });
    births_.resize(run.emitter_count());
    std::vector<uint64_t> dropped(births_.size());
    const uint64_t shown_end = plan_.start + plan_.period;
    for (uint64_t step = 0; step < shown_end + std::max(plan_.period, steps_in(longest_one_shot)); ++step) {
      run.step();
      const std::vector<pm_emitter_status> emitters = run.emitters();
      for (size_t index = 0; index < births_.size(); ++index) {
        if (std::exchange(dropped[index], emitters[index].dropped) == emitters[index].dropped) continue;
        if (step >= shown_end) {
          births_[index].go_on |= step < shown_end + plan_.period;
          births_[index].later = true;
        } else {
          births_[index].last = step;
          plan_.first_birth = std::max(step + 1, plan_.period) - plan_.period;
        }
      }
    }
    note_late_emitters(run.emitters());
  }

  void note_late_emitters(const std::vector<pm_emitter_status>& emitters) {
    std::vector<std::string_view> names;
    for (size_t index = 0; index < births_.size(); ++index) {
      const std::string_view name = emitters[index].info->name;
      if (births_[index].later && !births_[index].last && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (!names.empty()) plan_.too_late = printable(list_of(names), 400);
  }

  bool has_births_in_period(size_t emitter) const { return births_[emitter].last >= plan_.first_birth; }

  /// The emitter is lasting if it still has particles after this many steps.
  uint64_t deadline_of(size_t emitter) const {
    if (!has_births_in_period(emitter)) return plan_.start + plan_.period;
    if (births_[emitter].go_on) return horizon();
    return std::min(births_end() + std::max(steps_in(longest_one_shot), max_one_shot_copies * plan_.period), horizon());
  }

  void find_lasting_emitters() {
    GatedRun run(source_, [this](size_t emitter, uint64_t step) {
      return step < births_end() && (step >= plan_.first_birth || !has_births_in_period(emitter));
    });
    plan_.lasting.resize(births_.size());
    std::vector<std::string_view> names;
    run.play_to(static_cast<int64_t>(births_end()));
    for (bool undecided = true; undecided; run.step()) {
      undecided = false;
      const std::vector<pm_emitter_status> emitters = run.emitters();
      for (size_t index = 0; index < births_.size(); ++index) {
        if (!births_[index].last || plan_.lasting[index] || emitters[index].alive == 0) continue;
        plan_.lasting[index] = run.steps() >= deadline_of(index);
        undecided |= !plan_.lasting[index];
        if (plan_.lasting[index] && std::ranges::count(names, emitters[index].info->name) == 0)
          names.emplace_back(emitters[index].info->name);
      }
    }
    if (!names.empty()) plan_.reason = fmt::format("the particles of {} live too long", printable(list_of(names), 400));
  }

  // A child that dies at its birth may still have children in the next step, so one empty step is not the end.
  bool find_end() {
    GatedRun run(source_, [this](size_t emitter, uint64_t step) { return plan_.repeats(emitter, step); });
    run.play_to(static_cast<int64_t>(births_end()));
    for (bool was_empty = false; run.steps() <= horizon() + 1; run.step()) {
      const bool is_empty = run.is_empty();
      plan_.end = run.steps();
      if (std::exchange(was_empty, is_empty) && is_empty) return true;
    }
    return false;
  }

  const RunSource& source_;
  const FrameRange& range_;
  LoopPlan plan_;
  std::vector<OwnBirths> births_;
};

}  // namespace

LoopPlan plan_loop(const RunSource& source, const FrameRange& range) { return LoopPlanner(source, range).plan(); }

}  // namespace polymote::exporting

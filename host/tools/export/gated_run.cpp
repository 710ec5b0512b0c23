#include "tools/export/gated_run.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace polymote::exporting {

GatedRun::GatedRun(const RunSource& source, Gate gate)
    : source_(&source), gate_(std::move(gate)), scene_(source.open(!gate_)), held_(emitters().size()) {}

void GatedRun::step() {
  size_t index = 0;
  for (const SceneInstance& instance : scene_->instances()) {
    for (const SceneEmitter& emitter : scene_->description().effects[instance.effect].emitters) {
      const bool held = gate_ && !gate_(index, steps());
      if (held != held_[index]) scene_->client().call(pm_tool_hold_births, instance.id, emitter.name.c_str(), held);
      held_[index++] = held;
    }
  }
  source_->step(*scene_);
}

void GatedRun::play_to(int64_t steps) {
  while (std::cmp_less(scene_->steps(), steps)) step();
}

std::vector<pm_emitter_status> GatedRun::emitters() const {
  std::vector<pm_emitter_status> all;
  for (const SceneInstance& instance : scene_->instances())
    std::ranges::copy(instance.emitters(), std::back_inserter(all));
  return all;
}

// The bounds may have to be read from the GPU, so they are asked for only when nothing but trails can be left.
bool GatedRun::is_empty() const {
  const auto has_bounds = [](const SceneInstance& instance) {
    return instance.client->call(pm_instance_bounds, instance.id) != nullptr;
  };
  return std::ranges::none_of(emitters(), &pm_emitter_status::alive) &&
         std::ranges::none_of(scene_->instances(), has_bounds);
}

}  // namespace polymote::exporting

#include "tools/scene/saved_scene.hpp"

#include <polymote/draft/editing.h>

namespace polymote {
namespace {

std::vector<SceneEvent> with_names_from(const EventCounts& counts, std::vector<SceneEvent> events) {
  for (SceneEvent& event : events) event.name = counts.find(event.name)->first;
  return events;
}

}  // namespace

SavedScene::Snapshots::~Snapshots() {
  for (const pm_snapshot_id id : ids) pm_discard(host, id);
}

SavedScene::SavedScene(const Scene& scene)
    : snapshots_(scene.client().host()),
      event_counts_(scene.event_counts()),
      event_values_(scene.event_values()),
      steps_(scene.steps()) {
  for (const SceneInstance& instance : scene.instances()) {
    snapshots_.ids.push_back(scene.client().call(pm_save_instance, instance.id));
    events_.push_back(with_names_from(event_counts_, instance.events));
    bytes_ += pm_tool_snapshot_bytes(snapshots_.host, instance.id);
  }
}

void SavedScene::restore(Scene& scene) const {
  scene.event_counts_ = event_counts_;
  scene.event_values_ = event_values_;
  scene.prewarming_ = false;
  for (size_t index = 0; index < events_.size(); ++index)
    scene.instances_[index].events = with_names_from(scene.event_counts_, events_[index]);
  for (size_t index = 0; index < events_.size(); ++index)
    scene.client().call(pm_tool_restore_into, snapshots_.ids[index], scene.instances_[index].id);
}

}  // namespace polymote

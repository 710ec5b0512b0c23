// The members of Session that go to a step.
#include <algorithm>
#include <utility>

#include "tools/session/session.hpp"
#include "tools/session/simulation_signature.hpp"

namespace polymote {

/// After the scene has been replaced.
void Session::note_change(bool files_were_read) {
  const SceneDescription& description = scene_->description();
  const auto matters = [&](const auto& file) { return may_affect_simulation(file, description, source_.document); };
  const std::string earlier = std::exchange(signature_, simulation_signature(description, source_.document));
  const bool differs = signature_ != earlier || (files_were_read && std::ranges::any_of(saved_, matters));
  outdated_ = scene_->carries_on() && (outdated_ || differs);
  if (files_were_read) saved_.clear();
  view_ = edited_view();
}

bool Session::seek(uint64_t step, const HasTime& has_time) {
  if (std::exchange(busy_, true)) return false;
  const auto replace = [this](std::unique_ptr<Scene> scene, const std::vector<Diagnostic>& errors) {
    before_replacing(*scene, false);
    scene_ = std::move(scene);
    faults_->clear();
    for (const Diagnostic& error : errors) client_.options.report(error);
  };
  bool ended = true;
  try {
    ended = timeline_.seek(*scene_, step, has_time, replace);
  } catch (const Error& error) {
    client_.options.report(error.diagnostic());
  }
  if (ended) watcher_.watch(files_in_use());
  busy_ = false;
  return ended;
}

// A stand-in for the game has one state, which all the scenes share, so only the steps that are shown may call it.
bool Session::fill_snapshots(uint64_t step, const HasTime& has_time) {
  if (!options_.game.empty() || std::exchange(busy_, true)) return false;
  bool worked = false;
  try {
    worked = timeline_.fill(*scene_, step, has_time);
  } catch (const Error&) {
    timeline_.stop_filling();  // A seek will meet the same error, and report it.
  }
  busy_ = false;
  return worked;
}

}  // namespace polymote

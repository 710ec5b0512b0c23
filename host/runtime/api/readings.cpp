#include "runtime/api/readings.hpp"

#include <algorithm>

#include "runtime/sim/bounds.hpp"

namespace polymote::api {

const pm_bounds* Readings::bounds(const Instance& instance) {
  const BoundingBox box = bounds_of(instance);
  bounds_ = {to_public(box.low), to_public(box.high)};
  return box.empty() ? nullptr : &bounds_;
}

const pm_particle_view* Readings::particles(const Instance& instance, size_t emitter) {
  const EmitterState state = instance.emitter(emitter);
  const ParticleBuffer& buffer = state.particles;
  column_names_.clear();
  for (const std::string_view name : stored_fields) column_names_.push_back(name.data());
  for (const Attribute& attribute : state.description.attributes) column_names_.push_back(attribute.name.c_str());
  columns_.clear();
  while (columns_.size() < column_names_.size()) columns_.push_back(buffer.floats(columns_.size()).data());
  view_ = {.count = buffer.size(),
           .column_count = columns_.size(),
           .column_names = column_names_.data(),
           .columns = columns_.data(),
           .ids = buffer.ids().data(),
           .births = buffer.births().data(),
           .time = instance.time(),
           .to_world = to_public(state.frame)};
  return &view_;
}

const pm_instance_status* Readings::status(const Playing& playing) {
  const Instance& instance = *playing.instance;
  emitters_.items.clear();
  for (size_t i = 0; i < instance.emitter_count(); ++i) {
    const EmitterState state = instance.emitter(i, Readback::none);
    const auto [setup, tick, init, update, on_hit, on_death] = state.seconds;
    emitters_.items.push_back({playing.effect->compiled->info().emitters[i], state.alive, state.born, state.dropped,
                               state.lost, state.failed, setup, tick, init, update, on_hit, on_death});
  }
  status_ = {.effect = playing.effect->id,
             .steps = instance.steps(),
             .time = instance.played(),
             .paused = playing.paused,
             .finished = instance.finished(),
             .params = instance.params().data(),
             .emitters = emitters_.point(),
             .emitter_count = instance.emitter_count()};
  return &status_;
}

const pm_callback_status* const* Readings::callbacks(const Playing& playing, size_t emitter, size_t& count) {
  statuses_ = quoting(*playing.effect->compiled->files, [&] { return playing.instance->callbacks(emitter); });
  callbacks_.items.clear();
  for (CallbackStatus& status : statuses_) {
    if (!status.reason) status.reason.emplace();
    const auto& [where, why] = *status.reason;
    callbacks_.items.push_back(
        {status.name.data(), to_public(status.tier), status.replayed, why.c_str(), where.file.c_str(), where.line});
  }
  count = statuses_.size();
  return callbacks_.point();
}

const char* const* Readings::files(std::vector<std::filesystem::path> files, size_t& count) {
  files_ = std::move(files);
  for (std::filesystem::path& file : files_) file = file.lexically_normal();
  std::ranges::sort(files_);
  files_.erase(std::unique(files_.begin(), files_.end()), files_.end());
  file_names_.clear();
  for (const std::filesystem::path& file : files_) file_names_.push_back(file.c_str());
  file_names_.push_back(nullptr);
  count = files_.size();
  return file_names_.data();
}

}  // namespace polymote::api

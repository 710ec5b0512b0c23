// The public Host: each call passes through the gate to the world.
#include <fmt/core.h>
#include <polymote/polymote.hpp>

#include "runtime/api/convert.hpp"
#include "runtime/api/readings.hpp"
#include "runtime/api/world.hpp"

namespace polymote {
namespace {

template <class Id, class Work>
bool change(api::World& world, Id id, Work work) {
  return world.gate.pass([&] { work(world.find(id)); });
}

template <class Work>
auto read(api::World& world, InstanceId id, Work work) {
  return world.gate.give([&] { return std::optional(work(world.find(id))); });
}

}  // namespace

Host::Host(HostOptions options) {
  const DefaultFloatMode mode;
  world_ = std::make_unique<api::World>(std::move(options));
}

Host::~Host() { world_->close(); }

EffectId Host::load(const std::string& path, const LoadOptions& options) {
  return world_->gate.give([&] { return world_->load(path, options); });
}

bool Host::reload(EffectId effect) {
  return change(*world_, effect, [&](api::Loaded& loaded) { world_->reload(loaded); });
}

bool Host::swap_language(EffectId effect, std::string_view language, std::string_view emitter) {
  return change(*world_, effect, [&](api::Loaded& loaded) { world_->swap_language(loaded, language, emitter); });
}

bool Host::unload(EffectId effect) {
  return change(*world_, effect, [&](api::Loaded& loaded) { world_->unload(loaded); });
}

InstanceId Host::play(EffectId effect, const PlayOptions& options) {
  return world_->gate.give([&] { return world_->play(world_->find(effect), options); });
}

bool Host::move(InstanceId instance, const Transform& transform) {
  return change(*world_, instance, [&](api::Playing& playing) { playing.goal = api::to_pose(transform); });
}

bool Host::teleport(InstanceId instance, const Transform& transform) {
  return change(*world_, instance, [&](api::Playing& playing) { playing.teleport(api::to_pose(transform)); });
}

bool Host::set_param(InstanceId instance, std::string_view name, double value) {
  return change(*world_, instance, [&](api::Playing& playing) {
    const auto [index, within_range] = api::param_setting(playing.instance->description(), name, value);
    playing.instance->set_param(index, within_range);
  });
}

bool Host::burst(InstanceId instance, std::string_view emitter, uint64_t count) {
  return change(*world_, instance, [&](api::Playing& playing) {
    const size_t index = api::emitter_named(playing.instance->description(), emitter);
    if (static_cast<double>(count) > max_rate) {
      throw api::Refusal{ErrorCode::bad_argument,
                         fmt::format("a burst of {} is over the limit of {}", count, max_rate)};
    }
    playing.instance->burst(index, count);
  });
}

bool Host::pause(InstanceId instance, bool paused) {
  return change(*world_, instance, [&](api::Playing& playing) { playing.paused = paused; });
}

bool Host::stop(InstanceId instance) {
  return change(*world_, instance, [](api::Playing& playing) { playing.instance->stop(); });
}

bool Host::restart(InstanceId instance) {
  return change(*world_, instance, [](api::Playing& playing) { playing.instance->play(); });
}

bool Host::clear(InstanceId instance) {
  return change(*world_, instance, [](api::Playing& playing) {
    api::require_reachable(*playing.loaded);
    playing.instance->clear();
  });
}

bool Host::remove(InstanceId instance) {
  return change(*world_, instance, [&](api::Playing& playing) { world_->instances.remove(playing); });
}

bool Host::advance(double seconds) {
  return world_->gate.pass([&] { world_->advance(seconds); });
}

bool Host::has(EffectId effect) const { return world_->effects.find(effect) != nullptr; }

bool Host::has(InstanceId instance) const { return world_->instances.find(instance) != nullptr; }

std::span<const EffectEvent> Host::events() const { return world_->events; }

std::optional<Bounds> Host::bounds(InstanceId instance) const {
  return world_->gate.give([&] { return api::bounds_of(*world_->find(instance).instance); });
}

std::optional<ParticleView> Host::particles(InstanceId instance, std::string_view emitter) const {
  return read(*world_, instance, [&](const api::Playing& playing) {
    return api::view_of(*playing.instance, api::emitter_named(playing.instance->description(), emitter));
  });
}

std::optional<InstanceStatistics> Host::statistics(InstanceId instance) const {
  return read(*world_, instance, api::statistics_of);
}

HostStatistics Host::statistics() const {
  return world_->gate.give([&] {
    HostStatistics all{world_->effects.size(), world_->instances.size(), 0, world_->runtime.kernels.compiles()};
    for (const api::Playing& playing : world_->instances) {
      const Instance& instance = *playing.instance;
      for (size_t i = 0; i < instance.emitter_count(); ++i) all.particles += instance.emitter(i, Readback::none).alive;
    }
    return all;
  });
}

const Message& Host::last_error() const { return world_->gate.last_error(); }

}  // namespace polymote

// What a game can read of an instance.
#pragma once

#include <polymote/polymote.hpp>

#include <optional>

#include "runtime/api/playing.hpp"

namespace polymote::api {

ParticleView view_of(const Instance& instance, size_t emitter);

InstanceStatistics statistics_of(const Playing& playing);

/// It holds the sprites, beams and trails at any moment of the last step.
std::optional<Bounds> bounds_of(const Instance& instance);

}  // namespace polymote::api

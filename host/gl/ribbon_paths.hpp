// The paths of an emitter's trails and of its beam, at the moment that a frame shows.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gl/layer.hpp"
#include "gl/ribbon_mesh.hpp"
#include "runtime/sim/trails.hpp"

namespace polymote::render {

/// Takes one ribbon, from its old end to its new one.
using PathSink = std::function<void(std::span<const Knot>)>;

/// What tracing works in. It is kept from frame to frame, so that a steady one allocates nothing.
struct PathMemory {
  struct Sample {
    glm::vec3 position;
    float age;  // how long before the moment the particle was there
  };

  struct Trail {
    size_t slice;
    const Trails::Head* head;
  };

  std::vector<Sample> samples;
  std::vector<Knot> knots;
  std::vector<Trail> trails;
  std::vector<uint32_t> rows;
};

/// Each trail, without the points that would move it by less than a fraction of a pixel. The layer must have trails.
void trace_trails(const Layer& layer, const Viewpoint& viewpoint, PathMemory& memory, const PathSink& sink);

/// The live particles, in the order of their births.
void trace_beam(const Layer& layer, PathMemory& memory, const PathSink& sink);

}  // namespace polymote::render

// The paths of an emitter's trails and of its beam, at the moment that a frame shows.
#pragma once

#include <functional>
#include <span>

#include "render/layer.hpp"
#include "render/ribbon_mesh.hpp"

namespace polymote::render {

/// Takes one ribbon, from its old end to its new one.
using PathSink = std::function<void(std::span<const Knot>)>;

/// Each trail, without the points that would move it by less than a fraction of a pixel. The layer must have trails.
void trace_trails(const Layer& layer, const Viewpoint& viewpoint, const PathSink& sink);

/// The live particles, in the order of their births.
void trace_beam(const Layer& layer, const PathSink& sink);

}  // namespace polymote::render

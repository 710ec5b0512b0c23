// Lets a compute shader read a layer's particles, through fields.glsl.
#pragma once

#include "gl/gpu/commands.hpp"
#include "gl/layer.hpp"
#include "runtime/sim/gpu/gpu.hpp"

namespace polymote::render::gpu {

/// Whether the layer is on the GPU, and may have particles there.
inline bool holds(const Layer& layer) { return layer.emitter.gpu != nullptr && layer.emitter.gpu->most() > 0; }

/// Throws Error unless the layer's context is current.
Commands commands_for(const Layer& layer);

/// Puts the shader in use, after fields.glsl and `helpers`.
const gl::Program& use_on(Commands& commands, const Layer& layer, const char* shader, const std::string& helpers);

}  // namespace polymote::render::gpu

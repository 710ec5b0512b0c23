// The gpu tier, on OpenGL's compute shaders.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "runtime/sim/gpu/gpu.hpp"

namespace polymote::render::gpu {

struct Limits {
  size_t buffer_bytes = SIZE_MAX;  // that a shader can see through one binding
  size_t bindings = SIZE_MAX;      // of storage buffers
  size_t groups = SIZE_MAX;        // along each side of a dispatch
};

/// For the current context, within the driver's limits and these. It leaves OpenGL's state as it finds it. Throws Error
/// if the context cannot do it.
std::shared_ptr<Gpu> open(const Limits& limits = {});

}  // namespace polymote::render::gpu

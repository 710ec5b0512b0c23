#include "gl/gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/diagnostic.hpp"
#include "gl/gpu/particles.hpp"
#include "gl/gpu/shader.hpp"
#include "render/shaders.hpp"

namespace polymote::render::gpu {
namespace {

constexpr size_t most_kept_programs = 64;

std::string text_of(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

Limits driver_limits(const Limits& most) {
  GLint64 buffer_bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &buffer_bytes);
  const GLint bindings =
      std::min({gl::integer(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), gl::integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS),
                gl::integer(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES)});
  GLint across = 0;
  GLint down = 0;
  glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &across);
  glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 1, &down);
  // Some drivers work out a byte's offset as a signed word.
  return {std::min({most.buffer_bytes, static_cast<size_t>(buffer_bytes), size_t{INT32_MAX}}),
          std::min(most.bindings, static_cast<size_t>(bindings)),
          std::min(most.groups, static_cast<size_t>(std::min(across, down)))};
}

}  // namespace

std::shared_ptr<Gpu> open(const Limits& limits) {
  const int version = epoxy_gl_version();
  if (version == 0) throw Error({}, "no OpenGL context is current on this thread");
  if (version < 43 || !epoxy_is_desktop_gl()) {
    throw Error({},
                fmt::format("it needs OpenGL 4.3, and this is '{}'; the CPU tiers work with it", text_of(GL_VERSION)));
  }
  if (version < 44 && !epoxy_has_gl_extension("GL_ARB_buffer_storage")) {
    throw Error({}, "it needs GL_ARB_buffer_storage, which this driver lacks; the CPU tiers work with it");
  }
  return std::make_shared<Device>(limits);
}

Device::Device(const Limits& most) : name_(text_of(GL_RENDERER)), limits_(driver_limits(most)) {}

std::shared_ptr<const GpuShader> Device::translate(const compiler::Kernel& kernel, GpuLayout layout,
                                                   std::span<const std::string> columns) {
  return std::make_shared<Shader>(kernel, layout, columns);
}

std::unique_ptr<GpuParticles> Device::make_particles(GpuLayout layout, size_t rows) {
  return std::make_unique<Particles>(shared_from_this(), layout, rows);
}

Commands Device::begin() const {
  if (!is_current()) throw Error({}, "the OpenGL context that holds the particles is not current on this thread");
  return Commands(limits_.groups);
}

std::shared_ptr<const Compute> Device::compile(const std::string& text) {
  std::string source = fmt::format("#version 430 core\n#define GROUP_SIZE {}\n#define MOST_GROUPS {}u\n{}\n{}",
                                   group_size, limits_.groups, shaders::dispatch_glsl, text);
  const auto found = std::ranges::find(latest_, source, &Compute::source);
  if (found != latest_.end()) {
    latest_.splice(latest_.begin(), latest_, found);
  } else {
    latest_.push_front(make<Compute>(std::move(source)));
    if (latest_.size() > most_kept_programs) latest_.pop_back();
  }
  return latest_.front();
}

const gl::Program& Device::own(const char* shader, const std::string& prelude) {
  std::shared_ptr<const Compute>& compute = own_[shader][prelude];
  if (!compute) compute = compile(prelude + shader);
  return compute->program;
}

}  // namespace polymote::render::gpu

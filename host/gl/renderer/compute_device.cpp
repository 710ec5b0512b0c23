// The current OpenGL context as a pm_device. Each function leaves the game's state as it found it.
#include <polymote/draft/drawing.h>

#include <algorithm>
#include <array>
#include <string>

#include "common/diagnostic.hpp"
#include "gl/renderer/state_guard.hpp"

namespace polymote::renderer::device {
namespace {

/// Null, or the message of what `work` throws.
template <class Work>
const char* error_of(Work work) noexcept {
  thread_local std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    return (message = error.what()).c_str();
  }
}

/// While it lives, the buffer is bound for writing. It makes the buffer if there is none.
struct Bound : StateGuard {
  explicit Bound(pm_device_object& buffer) {
    if (buffer == 0) buffer = gl::Object(gl::Kind::buffer).release();
    bind_buffer(GL_COPY_WRITE_BUFFER, buffer);
  }
};

GLsync sync_of(pm_device_object fence) { return reinterpret_cast<GLsync>(fence); }

const char* allocate(pm_device_object* buffer, size_t bytes, const void* data) {
  const Bound bound(*buffer);
  auto granted = static_cast<GLint64>(bytes);
  glBufferData(GL_COPY_WRITE_BUFFER, granted, data, data != nullptr ? GL_STREAM_DRAW : GL_DYNAMIC_COPY);
  // Asking may make a driver's thread catch up, and each dispatch has a small upload.
  constexpr size_t surely_granted = size_t{1} << 16U;
  if (bytes > surely_granted) glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &granted);
  return error_of([&] { gl::require_memory(static_cast<size_t>(granted) == bytes, "making room for particles"); });
}

const char* allocate_mapped(pm_device_object* buffer, size_t bytes, const void** memory) {
  constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  const Bound bound(*buffer);
  glBufferStorage(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, access | GL_CLIENT_STORAGE_BIT);
  *memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), access);
  return error_of([&] { gl::require_memory(*memory != nullptr, "making room for particles"); });
}

void write(pm_device_object buffer, size_t offset, size_t bytes, const void* data) {
  const Bound bound(buffer);
  const auto [start, size] = std::pair<GLintptr, GLsizeiptr>(offset, bytes);
  if (data != nullptr) return glBufferSubData(GL_COPY_WRITE_BUFFER, start, size, data);
  glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, start, size, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void read(pm_device_object buffer, size_t offset, size_t bytes, void* data) {
  const Bound bound(buffer);
  glGetBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes), data);
}

pm_device_object copy(pm_device_object from, pm_device_object to, size_t offset, size_t bytes) {
  Bound bound(to);
  bound.bind_buffer(GL_COPY_READ_BUFFER, from);
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(offset),
                      static_cast<GLsizeiptr>(bytes));
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();  // Without buffer swaps, a driver may hold commands back for dozens of steps.
  return reinterpret_cast<uintptr_t>(fence);
}

bool is_signalled(pm_device_object fence) {
  GLint status = GL_UNSIGNALED;
  glGetSynciv(sync_of(fence), GL_SYNC_STATUS, 1, nullptr, &status);
  return status == GL_SIGNALED;
}

const char* compile(pm_device_object* program, const char* glsl) {
  return error_of([&] { *program = gl::Program(std::array{gl::ShaderSource{GL_COMPUTE_SHADER, glsl}}).release(); });
}

void set_uniform(pm_device_object program, const char* name, uint32_t type, size_t count, const void* values) {
  const auto set = [&]<class Value>(void (*function)(GLuint, GLint, GLsizei, const Value*)) {
    function(program, glGetUniformLocation(program, name), static_cast<GLsizei>(count),
             static_cast<const Value*>(values));
  };
  if (type == PM_UNIFORM_INT) return set(glProgramUniform1iv);
  if (type == PM_UNIFORM_UINT) return set(glProgramUniform1uiv);
  if (type == PM_UNIFORM_DOUBLE) return set(glProgramUniform1dv);
  set(std::array{glProgramUniform1fv, glProgramUniform2fv, glProgramUniform3fv,
                 glProgramUniform4fv}[type - PM_UNIFORM_FLOAT]);
}

void dispatch(const pm_dispatch* desc) {
  StateGuard guard;
  guard.save_program(true);
  glUseProgram(desc->program);
  guard.bind_buffer(GL_SHADER_STORAGE_BUFFER, 0);
  for (GLuint binding = 0; binding < std::size(desc->buffers); ++binding) {
    if (desc->buffers[binding] != 0) guard.bind_storage(binding, desc->buffers[binding]);
  }
  if (desc->indirect != 0) {
    guard.bind_buffer(GL_DISPATCH_INDIRECT_BUFFER, desc->indirect);
    glDispatchComputeIndirect(static_cast<GLintptr>(desc->offset));
  } else {
    glDispatchCompute(desc->groups[0], desc->groups[1], 1);
  }
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                  GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT);
}

void release(uint32_t kind, pm_device_object object) {
  const auto name = static_cast<GLuint>(object);
  if (kind == PM_DEVICE_FENCE) return glDeleteSync(sync_of(object));
  kind == PM_DEVICE_PROGRAM ? glDeleteProgram(name) : glDeleteBuffers(1, &name);
}

pm_device open() {
  require_version(43, "; the CPU tiers work with it");
  if (epoxy_gl_version() < 44 && !epoxy_has_gl_extension("GL_ARB_buffer_storage")) {
    throw Error({}, "it needs GL_ARB_buffer_storage, which this driver lacks; the CPU tiers work with it");
  }
  GLint64 buffer_bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &buffer_bytes);
  const GLint bindings =
      std::min({integer(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS),
                integer(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES)});
  std::array<GLint, 2> groups{};
  for (const GLuint side : {0, 1}) glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, side, &groups[side]);
  return {.name = reinterpret_cast<const char*>(glGetString(GL_RENDERER)),
          // Some drivers work out a byte's offset as a signed word.
          .max_buffer_bytes = std::min<size_t>(buffer_bytes, INT32_MAX),
          .max_bindings = static_cast<size_t>(bindings),
          .max_groups = static_cast<size_t>(std::min(groups[0], groups[1])),
          .is_usable = gl::has_current_context,
          .allocate = allocate,
          .allocate_mapped = allocate_mapped,
          .write = write,
          .read = read,
          .copy = copy,
          .is_signalled = is_signalled,
          .finish = [] { glFinish(); },
          .compile = compile,
          .set_uniform = set_uniform,
          .dispatch = dispatch,
          .release = release};
}

}  // namespace
}  // namespace polymote::renderer::device

const pm_device* pm_draft_open_gl_device(void* /*unused*/, const char** error) {
  namespace device = polymote::renderer::device;
  thread_local pm_device opened;
  *error = device::error_of([] { opened = device::open(); });
  return *error == nullptr ? &opened : nullptr;
}

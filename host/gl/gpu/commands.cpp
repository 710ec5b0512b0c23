#include "gl/gpu/commands.hpp"

#include <algorithm>

namespace polymote::render::gpu {
namespace {

constexpr GLbitfield every_later_use = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                       GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                                       GL_UNIFORM_BARRIER_BIT;

GLenum query_for(GLenum target) {
  switch (target) {
    case GL_SHADER_STORAGE_BUFFER: return GL_SHADER_STORAGE_BUFFER_BINDING;
    case GL_DISPATCH_INDIRECT_BUFFER: return GL_DISPATCH_INDIRECT_BUFFER_BINDING;
    case GL_DRAW_INDIRECT_BUFFER: return GL_DRAW_INDIRECT_BUFFER_BINDING;
    default: return target;  // the two for copying are their own
  }
}

}  // namespace

Commands::~Commands() {
  for (const auto [binding, buffer, start, size] : storages_) {
    if (size == 0) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    } else {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, start, size);
    }
  }
  for (const auto [target, buffer] : bindings_) glBindBuffer(target, buffer);
  // One that the game had deleted lasted only until another was used.
  if (program_ >= 0) glUseProgram(glIsProgram(program_) == GL_TRUE ? program_ : 0);
  if (paused_feedback_) glResumeTransformFeedback();
}

void Commands::save(GLenum target) {
  if (std::ranges::count(bindings_, target, &Binding::target) == 0) {
    bindings_.push_back({target, gl::integer(query_for(target))});
  }
}

void Commands::bind(GLenum target, const Buffer& buffer) {
  save(target);
  glBindBuffer(target, buffer.object.name());
}

void Commands::bind_storage(unsigned binding, const Buffer& buffer) {
  save(GL_SHADER_STORAGE_BUFFER);
  if (std::ranges::count(storages_, binding, &Storage::binding) == 0) {
    Storage& earlier = storages_.emplace_back(Storage{binding});
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, binding, &earlier.buffer);
    if (earlier.buffer != 0) {
      glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, binding, &earlier.start);
      glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, binding, &earlier.size);
    }
  }
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer.object.name());
}

const gl::Program& Commands::use(const gl::Program& program) {
  if (program_ < 0) {
    program_ = gl::integer(GL_CURRENT_PROGRAM);
    // The program cannot be changed while vertices are being recorded.
    paused_feedback_ = gl::integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 && gl::integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
    if (paused_feedback_) glPauseTransformFeedback();
  }
  program.use();
  return program;
}

void Commands::allocate(Buffer& buffer, size_t bytes, const void* data) {
  bind(GL_COPY_WRITE_BUFFER, buffer);
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), data,
               data != nullptr ? GL_STREAM_DRAW : GL_DYNAMIC_COPY);
  // Asking may make a driver's thread catch up, and each dispatch has a small upload.
  constexpr size_t surely_granted = size_t{1} << 16U;
  auto granted = static_cast<GLint64>(bytes);
  if (bytes > surely_granted) glGetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &granted);
  buffer.bytes = static_cast<size_t>(granted);
  gl::require_memory(buffer.bytes == bytes, "making room for particles");
}

void Commands::write(const Buffer& buffer, size_t offset, std::span<const std::byte> bytes) {
  bind(GL_COPY_WRITE_BUFFER, buffer);
  glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void Commands::zero(const Buffer& buffer, size_t offset, size_t bytes) {
  bind(GL_COPY_WRITE_BUFFER, buffer);
  glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes),
                       GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Commands::dispatch(size_t invocations) const {
  const size_t groups = (invocations + group_size - 1) / group_size;
  if (groups == 0) return;
  const size_t across = std::min(groups, most_groups_);
  glDispatchCompute(static_cast<GLuint>(across), static_cast<GLuint>((groups + across - 1) / across), 1);
  glMemoryBarrier(every_later_use);
}

void Commands::dispatch(const Buffer& buffer, size_t offset) {
  bind(GL_DISPATCH_INDIRECT_BUFFER, buffer);
  glDispatchComputeIndirect(static_cast<GLintptr>(offset));
  glMemoryBarrier(every_later_use);
}

}  // namespace polymote::render::gpu

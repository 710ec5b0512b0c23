#include "gl/base/objects.hpp"

#include <fmt/core.h>

#include <array>

#include "common/diagnostic.hpp"

namespace polymote::gl {
namespace {

/// Without a format, the object is left unused.
Object attach(const Object& framebuffer, GLenum attachment, GLenum format, Size size, GLint samples,
              const Context* context) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  if (format == GL_NONE) return Object(Kind::renderbuffer, context);
  if (format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8) attachment = GL_DEPTH_STENCIL_ATTACHMENT;
  if (samples > 0) {
    Object buffer(Kind::renderbuffer, context);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
    return buffer;
  }
  Object texture = make_texture(context);
  const auto [channels, type] = attachment == GL_DEPTH_STENCIL_ATTACHMENT
                                    ? std::pair(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)
                                : attachment == GL_DEPTH_ATTACHMENT ? std::pair(GL_DEPTH_COMPONENT, GL_FLOAT)
                                                                    : std::pair(GL_RGBA, GL_UNSIGNED_BYTE);
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, channels, type, nullptr);
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture.name(), 0);
  return texture;
}

}  // namespace

Object::Object(Kind kind, const Context* context) : context_(context), kind_(kind) {
  switch (kind) {
    case Kind::buffer: glGenBuffers(1, &name_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &name_); break;
    case Kind::program: name_ = glCreateProgram(); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &name_); break;
    case Kind::texture: glGenTextures(1, &name_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &name_); break;
  }
}

Object::~Object() {
  if (context_ != nullptr && context_->lost) return;
  switch (kind_) {
    case Kind::buffer: glDeleteBuffers(1, &name_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &name_); break;
    case Kind::program: glDeleteProgram(name_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &name_); break;
    case Kind::texture: glDeleteTextures(1, &name_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &name_); break;
  }
}

Program::Program(std::span<const ShaderSource> sources, const Context* context) : Object(Kind::program, context) {
  GLint succeeded = GL_FALSE;
  std::array<char, 2048> log{};
  const auto require_success = [&](bool is_users) {
    if (succeeded == GL_TRUE) return;
    if (is_users) throw UserShaderError(log.data());
    throw Error({}, fmt::format("the OpenGL driver refused a shader: {}", log.data()));
  };
  for (const ShaderSource& source : sources) {
    const GLuint shader = glCreateShader(source.stage);
    const char* const text = source.text.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(name(), shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);  // It lasts as long as the program.
    require_success(source.is_users);
  }
  glLinkProgram(name());
  glGetProgramiv(name(), GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(name(), log.size(), nullptr, log.data());
  require_success(sources.back().is_users);
}

Object make_texture(const Context* context) {
  Object texture(Kind::texture, context);
  bind_texture(0, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void bind_texture(unsigned unit, const Object& texture, GLenum target) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture.name());
}

void blit(GLuint from, GLbitfield buffers, const Region& region) {
  const auto [low, high] = region;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBlitFramebuffer(low.x, low.y, high.x, high.y, low.x, low.y, high.x, high.y, buffers, GL_NEAREST);
}

Target::Target(Size extent, const TargetFormat& format, const Context* context)
    : size(extent),
      framebuffer(Kind::framebuffer, context),
      color(attach(framebuffer, GL_COLOR_ATTACHMENT0, format.color, size, format.samples, context)),
      depth(attach(framebuffer, GL_DEPTH_ATTACHMENT, format.depth, size, format.samples, context)) {
  if (format.color == GL_NONE) {
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
  }
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  glGetError();
  throw Error({}, fmt::format("OpenGL cannot draw at {}x{} here; ask for a smaller size", size.width, size.height));
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  glViewport(0, 0, size.width, size.height);
}

void check(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw Error({}, fmt::format("OpenGL ran out of memory while {}", doing));
  if (error != GL_NO_ERROR) throw Error({}, fmt::format("OpenGL failed while {}, with error {:#x}", doing, error));
}

void require_memory(bool granted, const char* doing) {
  if (granted) return;
  check(doing);
  throw Error({}, fmt::format("OpenGL failed while {}", doing));
}

}  // namespace polymote::gl

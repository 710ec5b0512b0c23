#include "gl/gl.hpp"

#include <fmt/core.h>

#include <array>
#include <glm/gtc/type_ptr.hpp>
#include <optional>
#include <string>
#include <vector>

#include "common/diagnostic.hpp"

namespace polymote::render::gl {
namespace {

thread_local bool abandoning = false;

using Log = std::array<char, 2048>;

/// Returns the driver's log if it refuses the shader.
std::optional<std::string> attach(GLuint program, GLenum stage, std::initializer_list<const char*> pieces) {
  std::vector<const char*> source{stage == GL_COMPUTE_SHADER ? "" : "#version 330 core\n"};
  source.insert(source.end(), pieces);
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, static_cast<GLsizei>(source.size()), source.data(), nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);

  GLint compiled = GL_FALSE;
  Log log{};
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glDeleteShader(shader);  // It lasts as long as the program.
  return compiled == GL_FALSE ? std::optional<std::string>(log.data()) : std::nullopt;
}

void attach_storage(const Object& renderbuffer, GLenum attachment, GLenum format, Size size, int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer.name());
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer.name());
}

}  // namespace

Object::Object(Kind kind) : kind_(kind) {
  switch (kind) {
    case Kind::buffer: glGenBuffers(1, &name_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &name_); break;
    case Kind::program: name_ = glCreateProgram(); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &name_); break;
    case Kind::texture: glGenTextures(1, &name_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &name_); break;
  }
}

Abandonment::Abandonment() : nested_(std::exchange(abandoning, true)) {}

Abandonment::~Abandonment() { abandoning = nested_; }

Object::~Object() {
  if (abandoning) return;
  switch (kind_) {
    case Kind::buffer: glDeleteBuffers(1, &name_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &name_); break;
    case Kind::program: glDeleteProgram(name_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &name_); break;
    case Kind::texture: glDeleteTextures(1, &name_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &name_); break;
  }
}

Fence::~Fence() {
  if (!abandoning) glDeleteSync(sync_);
}

bool Fence::is_signalled() const {
  GLint status = GL_UNSIGNALED;
  glGetSynciv(sync_, GL_SYNC_STATUS, 1, nullptr, &status);
  return status == GL_SIGNALED;
}

Program::Program(std::initializer_list<const char*> vertex, std::initializer_list<const char*> fragment,
                 std::initializer_list<const char*> guest) {
  for (const auto& [stage, pieces] : {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_FRAGMENT_SHADER, fragment)}) {
    if (const auto log = attach(object_.name(), stage, pieces)) {
      throw Error({}, fmt::format("the OpenGL driver refused a shader: {}", *log));
    }
  }
  const bool has_guest = guest.size() > 0;
  if (has_guest) {
    if (const auto log = attach(object_.name(), GL_FRAGMENT_SHADER, guest)) throw GuestError(*log);
  }
  link(has_guest);
}

Program::Program(const std::string& compute) {
  if (const auto log = attach(object_.name(), GL_COMPUTE_SHADER, {compute.c_str()})) {
    throw Error({}, fmt::format("the OpenGL driver refused a compute shader: {}", *log));
  }
  link(false);
}

void Program::link(bool has_guest) const {
  glLinkProgram(object_.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(object_.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    Log log{};
    glGetProgramInfoLog(object_.name(), log.size(), nullptr, log.data());
    if (has_guest) throw GuestError(log.data());
    throw Error({}, fmt::format("the OpenGL driver refused a program: {}", log.data()));
  }
}

void Program::set(const char* name, int value) const { glUniform1i(find(name), value); }

void Program::set(const char* name, unsigned value) const { glUniform1ui(find(name), value); }

void Program::set(const char* name, float value) const { glUniform1f(find(name), value); }

void Program::set(const char* name, double value) const { glUniform1d(find(name), value); }

void Program::set(const char* name, const glm::vec2& value) const {
  glUniform2fv(find(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, const glm::vec3& value) const {
  glUniform3fv(find(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, std::span<const int> values) const {
  glUniform1iv(find(name), static_cast<GLsizei>(values.size()), values.data());
}

void Program::set(const char* name, std::span<const float> values) const {
  glUniform1fv(find(name), static_cast<GLsizei>(values.size()), values.data());
}

void Program::set(const char* name, std::span<const glm::vec4> values) const {
  if (!values.empty()) glUniform4fv(find(name), static_cast<GLsizei>(values.size()), glm::value_ptr(values.front()));
}

void Program::set(const char* name, const glm::mat4& value) const {
  glUniformMatrix4fv(find(name), 1, GL_FALSE, glm::value_ptr(value));
}

Object make_texture() {
  Object texture(Kind::texture);
  bind_texture(0, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void bind_texture(unsigned unit, const Object& texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture.name());
}

Target::Target(Size size, GLenum format, bool with_depth, int samples) : size_(size) {
  bind();
  if (samples > 1) {
    attach_storage(samples_, GL_COLOR_ATTACHMENT0, format, size, samples);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, GL_RGBA, GL_FLOAT, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
  }
  if (with_depth) attach_storage(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, size, samples);

  if (glGetError() != GL_NO_ERROR || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw Error({}, fmt::format("OpenGL cannot draw at {}x{} here; ask for a smaller size", size.width, size.height));
  }
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  glViewport(0, 0, size_.width, size_.height);
}

void Target::copy_to(const Target& other, const Region& region) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, other.framebuffer());
  const auto [low, high] = region;
  glBlitFramebuffer(low.x, low.y, high.x, high.y, low.x, low.y, high.x, high.y,
                    GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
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

void require_image(int width, const char* doing) {
  GLint granted = 0;
  glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &granted);
  require_memory(granted == width, doing);
}

}  // namespace polymote::render::gl

// OpenGL objects as values, for the renderer and the preview. They need their context to be current.
#pragma once

#include <epoxy/gl.h>

#include <glm/gtc/type_ptr.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "common/camera/size.hpp"

namespace polymote::gl {

/// Without a current context, OpenGL's dispatcher ignores every call, and this one returns null.
inline bool has_current_context() { return glGetString(GL_VERSION) != nullptr; }

/// The objects of a context that is lost are not deleted, since their names may now be another context's.
struct Context {
  bool lost = false;
};

enum class Kind : uint8_t { buffer, framebuffer, program, renderbuffer, texture, vertex_array };

/// Owns the name of one object. Without a `context`, it is always deleted.
class Object {
 public:
  explicit Object(Kind kind, const Context* context = nullptr);
  Object(Object&& other) noexcept : context_(other.context_), kind_(other.kind_), name_(other.release()) {}
  Object& operator=(Object&&) = delete;
  ~Object();

  GLuint name() const { return name_; }
  GLuint release() { return std::exchange(name_, 0); }

 private:
  const Context* context_;
  Kind kind_;
  GLuint name_ = 0;
};

struct ShaderSource {
  GLenum stage;
  std::string text;
  bool is_users = false;
};

/// The driver would not compile or link a user's GLSL. `what()` is its log.
struct UserShaderError : std::runtime_error {
  using runtime_error::runtime_error;
};

class Program : public Object {
 public:
  /// A user's source comes last. Throws UserShaderError if that is at fault, or else Error.
  explicit Program(std::span<const ShaderSource> sources, const Context* context = nullptr);

  void use() const { glUseProgram(name()); }

  // These set a uniform of the program in use.
  void set(const char* uniform, int value) const { glUniform1i(find(uniform), value); }
  void set(const char* uniform, float value) const { glUniform1f(find(uniform), value); }
  void set(const char* uniform, const glm::vec2& value) const { glUniform2fv(find(uniform), 1, &value.x); }
  void set(const char* uniform, const glm::vec3& value) const { glUniform3fv(find(uniform), 1, &value.x); }
  void set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(find(uniform), 1, GL_FALSE, glm::value_ptr(value));
  }
  void set(const char* uniform, std::span<const glm::vec4> values) const {
    if (!values.empty()) glUniform4fv(find(uniform), static_cast<GLsizei>(values.size()), &values.front().x);
  }
  GLint find(const char* uniform) const { return glGetUniformLocation(name(), uniform); }
};

inline GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// A texture that is filtered linearly and clamped at its edges. It is left bound, without an image.
Object make_texture(const Context* context);

void bind_texture(unsigned unit, const Object& texture, GLenum target = GL_TEXTURE_2D);

/// A rectangle of pixels, counted from the bottom left. `high` is just outside it.
struct Region {
  glm::ivec2 low;
  glm::ivec2 high;

  bool empty() const { return low.x >= high.x || low.y >= high.y; }
};

/// Copies to the framebuffer that is bound for drawing, resolving samples if that has none.
void blit(GLuint from, GLbitfield buffers, const Region& region);

struct TargetFormat {
  GLenum color = GL_NONE;
  GLenum depth = GL_NONE;
  GLint samples = 0;

  bool operator==(const TargetFormat&) const = default;
};

/// A framebuffer. Its attachments are textures, unless it is multisampled.
struct Target {
  /// It is left bound. Throws Error.
  Target(Size extent, const TargetFormat& format, const Context* context = nullptr);

  /// For reading and drawing, with a viewport that fills it.
  void bind() const;

  Size size;
  Object framebuffer;
  Object color;
  Object depth;
};

/// Runs the program in use, whose vertex shader is screen.vert, on every pixel. Any vertex array must be bound.
inline void draw_screen() { glDrawArrays(GL_TRIANGLES, 0, 3); }

/// Throws Error if OpenGL has flagged one since the last check. `doing` completes "OpenGL failed while".
void check(const char* doing);

/// Throws Error unless the driver has granted some memory. While all is well it leaves OpenGL's error flag unread, as
/// that may be a game's.
void require_memory(bool granted, const char* doing);

}  // namespace polymote::gl

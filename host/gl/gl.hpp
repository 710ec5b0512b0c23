// OpenGL objects as values. All of them need the context that made them to be current.
#pragma once

#include <epoxy/gl.h>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "gl/image.hpp"

namespace polymote::render::gl {

enum class Kind : uint8_t { buffer, framebuffer, program, renderbuffer, texture, vertex_array };

/// Owns the name of one object.
class Object {
 public:
  explicit Object(Kind kind);
  Object(Object&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&&) = delete;
  ~Object();

  GLuint name() const { return name_; }

 private:
  Kind kind_;
  GLuint name_ = 0;
};

/// Follows the commands that were given before it was made.
class Fence {
 public:
  Fence() = default;
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence();

  /// Whether the GPU has finished them. It does not wait.
  bool is_signalled() const;

 private:
  GLsync sync_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
};

/// While it lives, this thread's objects are destroyed without a call to OpenGL. It is for when their context has gone.
class Abandonment {
 public:
  Abandonment();
  Abandonment(const Abandonment&) = delete;
  Abandonment& operator=(const Abandonment&) = delete;
  ~Abandonment();

 private:
  bool nested_;
};

/// The driver would not compile or link a user's GLSL. `what()` is its log.
struct GuestError : std::runtime_error {
  using runtime_error::runtime_error;
};

class Program {
 public:
  /// Each stage is its pieces of GLSL 3.30, joined. `guest` is more of the fragment stage, which is compiled on its
  /// own. Throws GuestError if that is at fault, or else Error.
  Program(std::initializer_list<const char*> vertex, std::initializer_list<const char*> fragment,
          std::initializer_list<const char*> guest = {});

  /// A compute shader, from its whole text. Throws Error.
  explicit Program(const std::string& compute);

  void use() const { glUseProgram(object_.name()); }

  // These set a uniform of the program in use.
  void set(const char* name, int value) const;
  void set(const char* name, unsigned value) const;
  void set(const char* name, float value) const;
  void set(const char* name, double value) const;
  void set(const char* name, const glm::vec2& value) const;
  void set(const char* name, const glm::vec3& value) const;
  void set(const char* name, const glm::vec4& value) const { set(name, std::span(&value, 1)); }
  void set(const char* name, std::span<const int> values) const;
  void set(const char* name, std::span<const float> values) const;
  void set(const char* name, std::span<const glm::vec4> values) const;
  void set(const char* name, const glm::mat4& value) const;

 private:
  void link(bool has_guest) const;
  GLint find(const char* name) const { return glGetUniformLocation(object_.name(), name); }

  Object object_{Kind::program};
};

inline GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

/// A texture that is filtered linearly and clamped at its edges. It is left bound, without an image.
Object make_texture();

void bind_texture(unsigned unit, const Object& texture);

/// A rectangle of pixels, counted from the bottom left. `high` is just outside it.
struct Region {
  glm::ivec2 low;
  glm::ivec2 high;

  bool empty() const { return low.x >= high.x || low.y >= high.y; }
};

/// Something to draw into and then read as a texture.
class Target {
 public:
  /// With more than one sample, it is read by `copy_to` only. Throws Error.
  Target(Size size, GLenum format, bool with_depth = false, int samples = 1);

  Size size() const { return size_; }
  GLuint framebuffer() const { return framebuffer_.name(); }
  const Object& texture() const { return texture_; }

  /// Makes this where drawing goes.
  void bind() const;

  /// Copies colour and depth, resolving samples.
  void copy_to(const Target& other, const Region& region) const;

 private:
  Size size_;
  Object framebuffer_{Kind::framebuffer};
  Object texture_ = make_texture();
  Object samples_{Kind::renderbuffer};
  Object depth_{Kind::renderbuffer};
};

/// Runs the program in use, whose vertex shader is screen.vert, on every pixel. Any vertex array must be bound.
inline void draw_screen() { glDrawArrays(GL_TRIANGLES, 0, 3); }

/// Throws Error if OpenGL has flagged one since the last check. `doing` completes "OpenGL failed while".
void check(const char* doing);

/// Throws Error unless the driver has granted some memory. While all is well it leaves OpenGL's error flag unread, as
/// that may be a game's.
void require_memory(bool granted, const char* doing);

/// The same for the image that has just been given to the bound texture.
void require_image(int width, const char* doing);

}  // namespace polymote::render::gl

// Buffers and dispatches, in a context that may be a game's.
#pragma once

#include <span>
#include <vector>

#include "gl/gl.hpp"

namespace polymote::render::gpu {

/// Invocations in a work group of any shader here.
inline constexpr size_t group_size = 256;

struct Buffer {
  gl::Object object{gl::Kind::buffer};
  size_t bytes = 0;
};

/// When it goes, it puts back the program and the bindings that it has changed.
class Commands {
 public:
  /// `most_groups` is the driver's limit for each side of a dispatch.
  explicit Commands(size_t most_groups) : most_groups_(most_groups) {}
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  ~Commands();

  void bind(GLenum target, const Buffer& buffer);
  void bind_storage(unsigned binding, const Buffer& buffer);
  const gl::Program& use(const gl::Program& program);

  /// New storage, so that work which still reads the old need not finish first. Throws Error.
  void allocate(Buffer& buffer, size_t bytes, const void* data = nullptr);
  template <class Item>
  void fill(Buffer& buffer, std::span<Item> items) {
    allocate(buffer, items.size_bytes(), items.data());
  }
  void write(const Buffer& buffer, size_t offset, std::span<const std::byte> bytes);
  void zero(const Buffer& buffer, size_t offset, size_t bytes);

  /// At least so many invocations of the program in use. All that follows sees what they write.
  void dispatch(size_t invocations) const;
  /// With the counts of groups that are at this offset.
  void dispatch(const Buffer& buffer, size_t offset);

 private:
  struct Binding {
    GLenum target;
    GLint buffer;
  };
  struct Storage {
    unsigned binding;
    GLint buffer = 0;
    GLint64 start = 0;
    GLint64 size = 0;
  };

  void save(GLenum target);

  size_t most_groups_;
  GLint program_ = -1;
  bool paused_feedback_ = false;
  std::vector<Binding> bindings_;
  std::vector<Storage> storages_;
};

}  // namespace polymote::render::gpu

// Changes a game's OpenGL state, and puts it back afterwards.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>

#include "gl/renderer/capabilities.hpp"

namespace polymote::renderer {

/// An undo log, which its destructor runs backwards. It allocates nothing.
class StateGuard {
 public:
  StateGuard() = default;
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard() {
    while (count_-- > 0) log_[count_].run(log_[count_].closure.data());
  }

  /// Has the destructor make this call.
  template <class Function, class... Arguments>
  void restore(Function function, Arguments... arguments) {
    const auto call = [=] { function(arguments...); };
    using Call = decltype(call);
    Entry& entry = log_.at(count_);
    static_assert(sizeof call <= sizeof entry.closure && std::is_trivially_destructible_v<Call>);
    new (entry.closure.data()) Call(call);
    entry.run = [](const void* closure) { (*static_cast<const Call*>(closure))(); };
    ++count_;
  }

  void enable(GLenum name, bool on);
  void bind_buffer(GLenum target, GLuint buffer);
  /// This changes the plain binding of GL_SHADER_STORAGE_BUFFER too, so `bind_buffer` must come first.
  void bind_storage(GLuint binding, GLuint buffer);
  /// From now on any program may be used.
  void save_program(bool has_pausing_feedback);

  /// From now on, fragments are blended as premultiplied into the first draw buffer, depth is tested and not written,
  /// and pixels are unpacked as by default. The program, the vertex array, the framebuffers and 16 texture units may be
  /// changed freely. The viewport, the scissor and the depth range may not, since they are part of the game's camera.
  void begin_drawing(const Capabilities& capabilities, bool reversed_depth);

 private:
  struct Entry {
    void (*run)(const void* closure);
    std::array<std::byte, 40> closure;
  };

  void save_bindings();
  void set_rasteriser(const Capabilities& capabilities);
  void set_output(const Capabilities& capabilities, bool reversed_depth);

  std::array<Entry, 256> log_;
  size_t count_ = 0;
};

/// For the first draw buffer alone, where the context allows.
void set_blend_factors(const Capabilities& capabilities, std::array<GLint, 4> factors);
void set_blend_equations(bool indexed, GLint color, GLint alpha);

}  // namespace polymote::renderer

// The game's OpenGL state, set aside while particles are drawn.
#pragma once

#include <array>
#include <bitset>

#include "gl/game/context.hpp"

namespace polymote::draw {

/// While it lives, fragments are blended as premultiplied into the first draw buffer, depth is tested and not written,
/// and pixels are unpacked as by default. It gives back that, and every binding that the passes change.
///
/// Nothing may change the viewport, the scissor or the depth range, which are the game's camera as much as its
/// matrices.
class BorrowedState {
 public:
  BorrowedState(const Context& context, bool reversed_depth);
  BorrowedState(const BorrowedState&) = delete;
  BorrowedState& operator=(const BorrowedState&) = delete;
  ~BorrowedState();

  /// From now on colours replace those in the framebuffer, and only alpha is blended.
  void replace_colors() const;

 private:
  struct Unit {
    GLint image = 0;
    GLint buffer = 0;
    GLint sampler = 0;
  };

  struct Blend {
    std::array<GLint, 4> factors{};
    std::array<GLint, 2> equations{};
  };

  void take_bindings();
  void give_back_bindings() const;
  void take_switches();
  void give_back_switches() const;
  void take_output(bool reversed_depth);
  void give_back_output() const;
  void set(const Blend& blend) const;

  const Context& context_;

  bool paused_feedback_ = false;
  GLint program_ = 0;
  GLint vertex_array_ = 0;
  GLint draw_framebuffer_ = 0;
  GLint read_framebuffer_ = 0;
  GLint renderbuffer_ = 0;
  GLint texture_buffer_ = 0;
  GLint unpack_buffer_ = 0;
  std::array<GLint, 5> unpacking_{};
  GLint active_unit_ = 0;
  std::array<Unit, 16> units_{};

  std::bitset<64> hindered_;
  std::array<GLboolean, 3> changing_{};
  std::array<GLint, 2> polygon_modes_{};
  GLint provoking_vertex_ = 0;
  GLint clip_origin_ = GL_LOWER_LEFT;

  GLboolean blends_ = GL_FALSE;
  Blend blend_;
  std::array<std::array<GLboolean, 4>, 16> color_masks_{};
  GLint depth_mask_ = 0;
  GLint depth_function_ = 0;
};

}  // namespace polymote::draw

// Copies of the game's framebuffer, and the layer in which particles are drawn before they go onto a finished picture.
#pragma once

#include <optional>

#include "gl/game/destination.hpp"
#include "gl/programs.hpp"

namespace polymote::draw {

/// Its pixels have the game's own coordinates, so the game's viewport and scissor serve here too. Each buffer is made
/// when it is first needed, and grows with the viewport. The members need a BorrowedState, and throw Error.
class Canvas {
 public:
  /// For soft.glsl. The game's framebuffer is left bound.
  void copy_depth(const Destination& destination);

  /// Binds an empty layer of linear light, which has the game's depth and samples.
  void begin_layer(const Destination& destination);
  /// Puts the layer onto the game's picture. Colours must replace those there.
  void end_layer(const Destination& destination, render::Programs& programs);

 private:
  /// It can be read as a texture unless it is multisampled.
  struct Sheet {
    Sheet(glm::ivec2 extent, const Layout& layout);

    glm::ivec2 size;
    render::gl::Object framebuffer{render::gl::Kind::framebuffer};
    std::optional<render::gl::Object> color;
    std::optional<render::gl::Object> depth;
  };

  static const Sheet& fit(std::optional<Sheet>& sheet, const Destination& destination, const Layout& layout);

  std::optional<Sheet> depth_;
  std::optional<Sheet> layer_;
  std::optional<Sheet> resolved_;  // the layer, if that is multisampled
  std::optional<Sheet> picture_;   // the game's
  render::SharedProgram overlay_;
  render::gl::Object no_vertices_{render::gl::Kind::vertex_array};
};

}  // namespace polymote::draw

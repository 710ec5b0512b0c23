// The framebuffer that the game has bound, and how clip space maps onto it.
#pragma once

#include <polymote/renderer.hpp>

#include "gl/game/context.hpp"

namespace polymote::draw {

/// What a copy of a framebuffer must have in common with it.
struct Layout {
  GLenum color = GL_NONE;  // one that can hold its values
  GLenum depth = GL_NONE;  // its very own, or none
  GLint samples = 0;

  bool operator==(const Layout&) const = default;
};

struct Destination {
  /// Reads the state as the game left it, and changes none. Throws Refusal if the options are out of range.
  Destination(const Context& context, const DrawOptions& options);

  const char* fault = nullptr;  // why nothing can be drawn there, if so; the rest is then unknown
  GLuint framebuffer = 0;
  GLenum color_buffer = GL_NONE;
  Layout layout;
  bool linear = false;

  glm::ivec2 origin{};  // these two are the viewport
  render::Size size;
  render::gl::Region region{};  // the part of it that the scissor leaves
  bool top_down = false;        // clip y points down the framebuffer

  bool reversed_depth = false;
  double least_z = -1;       // in normalised device coordinates
  glm::dvec2 depth_range{};  // the depths of that z, and of 1

 private:
  void read_formats(DrawOptions::Colors colors);
  void read_mapping(const Context& context);
};

}  // namespace polymote::draw

// The framebuffer that the game has bound, and how clip space maps onto it.
#pragma once

#include <polymote/renderer.h>

#include "common/camera/viewpoint.hpp"
#include "common/diagnostic.hpp"
#include "gl/renderer/capabilities.hpp"

namespace polymote::renderer {

/// It is reported as PM_ERROR_BAD_ARGUMENT.
struct ArgumentError : Error {
  using Error::Error;
};

struct TargetInfo {
  /// Reads the state as the game left it, and changes none. Throws ArgumentError if the options are out of range.
  TargetInfo(const Capabilities& capabilities, const pm_render_desc& desc);

  /// The change in the depth buffer's value for each unit of normalised device z.
  double depth_slope() const { return (depth_range.y - depth_range.x) / (zero_to_one ? 1 : 2); }
  DepthConvention depth_convention() const { return {zero_to_one, reversed_depth != (depth_slope() < 0)}; }

  const char* fault = nullptr;  // why nothing can be drawn there, if so; the rest is then unknown
  GLuint framebuffer = 0;
  GLenum color_buffer = GL_NONE;
  gl::TargetFormat format;  // for a copy: a colour format that can hold its values, and its very own depth format
  bool linear = false;
  bool encodes = false;  // it holds sRGB values, and OpenGL converts light to and from them
  bool floats = false;   // so blending does not clip

  glm::ivec2 origin{};  // these two are the viewport
  Size size;
  gl::Region region{};    // the part of it that the scissor leaves
  bool top_down = false;  // clip y points down the framebuffer

  bool reversed_depth = false;
  bool zero_to_one = false;
  glm::dvec2 depth_range{};

 private:
  void read_formats(uint32_t colors);
  void read_mapping(const Capabilities& capabilities);
};

}  // namespace polymote::renderer

// Turns a frame's linear light into sRGB: bloom, then the tone curve.
#pragma once

#include <vector>

#include "render/gl.hpp"
#include "render/shot.hpp"

namespace polymote::render {

class Film {
 public:
  explicit Film(double bloom);

  /// Fills the framebuffer, which has the scene's size.
  void develop(const gl::Target& scene, GLuint framebuffer, Backdrop backdrop);

 private:
  void resize(Size size);
  void spread_light(const gl::Target& scene) const;
  void blur(const gl::Target& from, const gl::Target& to, float reach) const;

  float bloom_;
  gl::Program blur_;
  gl::Program develop_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  Size size_;
  std::vector<gl::Target> levels_;  // ever smaller copies of the scene
};

}  // namespace polymote::render

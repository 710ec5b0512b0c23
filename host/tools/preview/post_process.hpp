// Turns a frame's linear light into sRGB: bloom, then the tone curve.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gl/programs.hpp"
#include "tools/preview/shot.hpp"

namespace polymote::render {

class Film {
 public:
  Film(const View& view, Programs& programs);

  /// Takes the stage's colour out of the scene and leaves its depth, so that the particles drawn next are a layer of
  /// their own: the same one, whatever the backdrop. The scene is left bound.
  void set_aside(const gl::Target& scene);

  /// Fills the framebuffer, which has the scene's size. `Backdrop::stage` is the one last set aside.
  void develop(const gl::Target& particles, GLuint framebuffer, Backdrop backdrop);

 private:
  /// A software rasteriser runs both sides of a branch, so each backdrop has programs with its choices compiled in.
  struct Variant {
    SharedProgram gather;
    SharedProgram develop;
  };

  const Variant& variant_for(Backdrop backdrop);
  void use(const gl::Program& program, const gl::Target& particles, Backdrop backdrop) const;
  void resize(Size size);
  void spread_light(const gl::Target& particles, Backdrop backdrop);
  void blur(const gl::Target& from, const gl::Target& to) const;

  float bloom_;
  bool pale_;  // the background is near white
  Programs& programs_;
  SharedProgram blur_;
  std::map<Backdrop, Variant> variants_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> stage_;
  Size size_;
  std::vector<gl::Target> levels_;  // ever smaller copies of the frame
  std::optional<gl::Target> halo_;  // at half the size; the way down passes through it too
};

}  // namespace polymote::render

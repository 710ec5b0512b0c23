// Turns a frame's linear light into sRGB: bloom, then the tone curve.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gl/base/program_cache.hpp"
#include "tools/preview/frame_desc.hpp"

namespace polymote::render {

class PostProcess {
 public:
  PostProcess(const View& view, gl::ProgramCache& programs);

  /// Copies the stage's colour, so that the particles can be drawn as a layer of their own: the same one, whatever the
  /// backdrop.
  void keep_backdrop(const gl::Target& scene);

  /// For particles that change what is behind them: makes the kept stage the start of their layer, over black.
  void merge_backdrop(const gl::Target& scene);

  /// Copies a finished picture, whose alpha is premultiplied, to a framebuffer of its size.
  void present(const gl::Target& picture, GLuint framebuffer, Backdrop backdrop);

  /// Fills the framebuffer, which has the scene's size. `Backdrop::stage` is the one last kept.
  void tone_map(const gl::Target& particles, GLuint framebuffer, Backdrop backdrop);

 private:
  /// A software rasteriser runs both sides of a branch, so each backdrop has programs with its choices compiled in.
  struct Variant {
    gl::SharedProgram downsample;
    gl::SharedProgram tone_map;
  };

  const Variant& variant_for(Backdrop backdrop);
  void use(const gl::Program& program, const gl::Target& particles, Backdrop backdrop) const;
  void copy(const gl::Target& from, GLuint to, const char* choices);
  void resize(Size size);
  void render_bloom(const gl::Target& particles, Backdrop backdrop);
  void blur(const gl::Target& from, const gl::Target& to) const;

  float bloom_;
  bool pale_;  // the background is near white
  gl::ProgramCache& programs_;
  gl::SharedProgram blur_;
  std::map<Backdrop, Variant> variants_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
  std::optional<gl::Target> backdrop_;
  Size size_;
  std::vector<gl::Target> levels_;  // ever smaller copies of the frame
  std::optional<gl::Target> halo_;  // at half the size; the way down passes through it too
};

}  // namespace polymote::render

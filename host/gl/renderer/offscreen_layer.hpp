// Copies of the picture, and the layers in which particles are drawn when they cannot go straight onto it.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "gl/base/program_cache.hpp"
#include "gl/renderer/target_info.hpp"

namespace polymote::renderer {

/// The framebuffer that particles are being drawn into: the game's, or a layer.
struct Canvas {
  enum class Kind : uint8_t {
    game,
    empty_layer,  // of light, to go over a finished picture
    light_layer,  // the same, starting with that picture's light
    srgb_layer,   // a picture of light or of floats, as 8-bit sRGB values
  };

  Kind kind = Kind::game;
  GLuint framebuffer = 0;
  GLenum color_buffer = GL_COLOR_ATTACHMENT0;
  GLenum color = GL_RGBA16F;  // a format for a copy
  bool floats = true;         // so blending does not clip
  bool own_depth = false;     // it has a depth buffer, though the game has none
};

/// Its pixels have the game's own coordinates, so the game's viewport and scissor serve here too. Each buffer is made
/// when it is first needed, and grows with the viewport. The members need a StateGuard, and throw Error.
class OffscreenLayer {
 public:
  OffscreenLayer(const Capabilities& capabilities, gl::ProgramCache& programs, const gl::Context* context)
      : capabilities_(capabilities), programs_(programs), context_(context) {}

  /// These return a texture, and leave the canvas bound.
  const gl::Object& copy_depth(const TargetInfo& target, const Canvas& canvas);
  const gl::Object& copy_color(const TargetInfo& target, const Canvas& canvas);

  /// Binds a layer that has the game's depth and samples. If the game has no depth, one that `needs_depth` has its own.
  Canvas begin(const TargetInfo& target, Canvas::Kind kind, bool needs_depth);
  /// Gives the game the depths that have been written in the layer, which is left bound.
  static void return_depth(const TargetInfo& target, const Canvas& layer);
  /// Puts the layer onto the game's picture, and leaves that bound.
  void composite(const TargetInfo& target, const Canvas& layer);

  /// Binds an empty buffer for distorting particles to add their offsets to. It has no depth.
  void begin_offsets(const TargetInfo& target);
  /// Moves the canvas's picture by them, and leaves it bound. Its depth has been copied.
  void distort(const TargetInfo& target, const Canvas& canvas);

 private:
  enum class Role : uint8_t { depth, layer, layer_with_depth, resolved, picture, scene, offsets };

  const gl::Target& fit(Role role, const TargetInfo& target, const gl::TargetFormat& format);
  const gl::Target& copy_color(Role role, const TargetInfo& target, const Canvas& from);
  const gl::Program& use_program(const char* main, bool finishes);
  void draw_screen(GLuint framebuffer, bool keeps_alpha) const;

  const Capabilities& capabilities_;
  gl::ProgramCache& programs_;
  const gl::Context* context_;
  std::map<std::pair<Role, GLenum>, std::optional<gl::Target>> buffers_;  // by their colour format too
  std::map<std::pair<const char*, bool>, gl::SharedProgram> passes_;
  const gl::Target* layer_ = nullptr;    // since `begin`
  const gl::Target* picture_ = nullptr;  // the game's, as it was then
  gl::Object no_vertices_{gl::Kind::vertex_array, context_};
};

}  // namespace polymote::renderer

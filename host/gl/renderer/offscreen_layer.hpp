// Copies of the game's framebuffer, and the layer in which particles are drawn before they go onto a finished picture.
#pragma once

#include <optional>

#include "gl/base/program_cache.hpp"
#include "gl/renderer/target_info.hpp"

namespace polymote::renderer {

/// Its pixels have the game's own coordinates, so the game's viewport and scissor serve here too. Each buffer is made
/// when it is first needed, and grows with the viewport. The members need a StateGuard, and throw Error.
class OffscreenLayer {
 public:
  explicit OffscreenLayer(const gl::Context* context) : context_(context) {}

  /// Returns a texture of the depth of the framebuffer that is bound for drawing: the game's, or the layer.
  const gl::Object& copy_depth(const TargetInfo& target);

  /// Binds an empty layer of linear light, which has the game's depth and samples. If the game has no depth and
  /// `needs_depth` is set, the layer has its own.
  void begin(const TargetInfo& target, bool needs_depth);
  /// Copies the layer's depth to the game's. The layer is left bound.
  void return_depth(const TargetInfo& target) const;
  /// Puts the layer onto the game's picture. Colours must replace those there, and depth must not be tested.
  void composite(const TargetInfo& target, gl::ProgramCache& programs);

 private:
  const gl::Target& fit(std::optional<gl::Target>& copy, const TargetInfo& target, const gl::TargetFormat& format);

  const gl::Context* context_;
  std::optional<gl::Target> depth_;
  std::optional<gl::Target> layer_;
  bool has_own_depth_ = false;
  std::optional<gl::Target> resolved_;  // the layer, if that is multisampled
  std::optional<gl::Target> picture_;   // the game's
  gl::SharedProgram overlay_;
  gl::Object no_vertices_{gl::Kind::vertex_array, context_};
};

}  // namespace polymote::renderer

// Draws a frame's sprites, trails and beams, for effects that may come and go.
#pragma once

#include "gl/ribbons.hpp"
#include "gl/sprites.hpp"

namespace polymote::render {

std::vector<const Look*> looks_of(std::span<const EffectDescription* const> effects);

/// Whoever draws sets the blending and the depth test, as Blending does.
class ParticlePass {
 public:
  explicit ParticlePass(const DiagnosticSink& warn) : sprites_(warn), ribbons_(warn) {}

  /// Loads the effects' textures and compiles their shaders. If it throws Error, it has none of these effects.
  void add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs);
  /// The looks need no longer exist. Those that do not must be removed before any other call.
  void remove(std::span<const Look* const> looks);
  void follow(const LookCopies& copies);

  /// Holding them saves compiling a user's shader again, if it is removed and comes back unchanged.
  std::vector<SharedProgram> programs_of(std::span<const Look* const> looks) const;

  /// Throws Error if a layer is not of one of the effects.
  void draw(std::span<const Layer> layers, const Viewpoint& viewpoint);
  void warn_of_gpu_overdraw(std::span<const Layer> layers) { sprites_.warn_of_gpu_overdraw(layers); }
  /// Runs the looks' programs on nothing, since drivers finish compiling one only when it first draws.
  void rehearse(std::span<const Look* const> looks, const Viewpoint& viewpoint);

 private:
  Sprites sprites_;
  Ribbons ribbons_;
};

}  // namespace polymote::render

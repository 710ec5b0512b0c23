// Draws trails and beams.
#pragma once

#include <map>
#include <span>

#include "gl/layer.hpp"
#include "gl/material.hpp"
#include "gl/programs.hpp"
#include "gl/quads.hpp"
#include "gl/ribbon_mesh.hpp"
#include "gl/ribbon_paths.hpp"
#include "gl/stream.hpp"

namespace polymote::render {

class Ribbons {
 public:
  explicit Ribbons(DiagnosticSink warn) : warn_(std::move(warn)) {}

  /// Loads what these effects' trails and beams need. Throws Error.
  void add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs);

  void remove(const Look* look) {
    trails_.erase(look);
    beams_.erase(look);
  }

  void follow(const LookCopies& copies) {
    move_to_copies(trails_, copies);
    move_to_copies(beams_, copies);
  }

  const SharedProgram& beam_program(const Look& look) const { return beams_.at(&look).program; }

  /// The layer's trails and then its beam, if it has them, under a Blending.
  void draw(const Layer& layer, const Viewpoint& viewpoint, bool mirrored);

  /// Draws a segment that joins nothing.
  void rehearse(const Look& look, const Viewpoint& viewpoint);

 private:
  struct Style {
    Material material;  // with no texture for the dot, which the shader works out
    SharedProgram program;
    bool warned = false;
  };

  static SharedProgram compile(const Look& look, const Style& style, Programs& programs);
  static void use(const Style& style, const Look& look, const Viewpoint& viewpoint, bool mirrored);
  void begin(const Style& style, const Layer& layer, const Viewpoint& viewpoint, bool mirrored);
  void extend(std::span<const Knot> path);
  void end(Style& style, const Layer& layer);
  void flush();
  void draw(std::span<const Joint> joints);

  DiagnosticSink warn_;
  std::map<const Look*, Style> trails_;
  std::map<const Look*, Style> beams_;
  std::vector<float> param_values_;
  PathMemory paths_;
  RibbonMesh mesh_;
  Stream joints_{GL_RGBA32F};
  Quads quads_;
};

}  // namespace polymote::render

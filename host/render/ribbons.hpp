// Draws trails and beams.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "render/layer.hpp"
#include "render/programs.hpp"
#include "render/quads.hpp"
#include "render/ribbon_mesh.hpp"
#include "render/stream.hpp"
#include "render/textures.hpp"
#include "render/user_shader.hpp"

namespace polymote::render {

class Ribbons {
 public:
  /// Loads what these effects' trails and beams need. Throws Error.
  Ribbons(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs,
          DiagnosticSink warn);

  void follow(const LookCopies& copies) {
    move_to_copies(trails_, copies);
    move_to_copies(beams_, copies);
  }

  /// The layer's trails and then its beam, if it has them, under a Blending. `time` is for a user's shader.
  void draw(const Layer& layer, const Viewpoint& viewpoint, double time, bool mirrored);

 private:
  struct Style {
    const gl::Object* texture = nullptr;  // none for the dot, which the shader works out
    std::optional<UserShader> shader;
    SharedProgram program;
    bool warned = false;
  };

  static SharedProgram compile(const Look& look, const Style& style, Programs& programs);
  void begin(const Style& style, const Layer& layer, const Viewpoint& viewpoint, double time, bool mirrored);
  void add(std::span<const Knot> path);
  void end(Style& style, const Layer& layer);
  void flush();

  DiagnosticSink warn_;
  std::map<const Look*, Style> trails_;
  std::map<const Look*, Style> beams_;
  RibbonMesh mesh_;
  Stream joints_{GL_RGBA32F};
  Quads quads_;
};

}  // namespace polymote::render

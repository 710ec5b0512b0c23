// Draws a view's stage, then its particles through the renderer that games use, and then bloom and the tone curve.
#pragma once

#include <polymote/draft/drawing.h>

#include <memory>

#include "tools/client/client.hpp"
#include "tools/preview/frame_desc.hpp"
#include "tools/preview/image.hpp"

namespace polymote::render {

class OverdrawView;

/// One context of OpenGL 3.3 core must be current for the whole of its life, with the default state. Its members throw
/// Error.
class PreviewRenderer {
 public:
  PreviewRenderer(Client& client, View view);
  ~PreviewRenderer();

  /// Loads the effect's textures and compiles its shaders, unless an effect that is still loaded has the same.
  void prepare(pm_effect_id effect);
  void set_view(View view);

  /// Draws into a framebuffer of this size; 0 is the window's.
  void draw(const FrameDesc& frame, Size size, unsigned framebuffer = 0);
  /// The same picture, in memory.
  Image capture(const FrameDesc& frame, Size size);

 private:
  struct Passes;

  void bind_light(const FrameDesc& frame, const pm_vec3& origin);
  /// The scene is bound, and has the stage's depth.
  void draw_particles(const pm_render_desc& desc, const pm_draft_ground* ground, int samples);

  Client& client_;
  View view_;
  std::unique_ptr<pm_renderer, decltype(&pm_destroy_renderer)> particles_;
  std::unique_ptr<Passes> passes_;
  std::unique_ptr<OverdrawView> overdraw_;  // null until it is first needed
};

}  // namespace polymote::render

// Draws an effect with OpenGL 3.3 core, in whichever context is current: a window's or a HeadlessContext.
#pragma once

#include <memory>

#include "particles/effect.hpp"
#include "render/image.hpp"

namespace polymote::render {

/// The context must be current for the whole of its life, with OpenGL's default state.
class Renderer {
 public:
  /// Loads the effect's textures. Throws Error, as the other members do.
  Renderer(const EffectDescription& effect, DiagnosticSink warn);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Draws an instance of the effect into a framebuffer of this size; 0 is the window's.
  void draw(const Instance& instance, const Camera& camera, Size size, unsigned framebuffer = 0);

  /// The same picture, through the effect's own camera, in memory.
  Image capture(const Instance& instance, Size size);

 private:
  struct Passes;

  std::unique_ptr<Passes> passes_;
};

}  // namespace polymote::render

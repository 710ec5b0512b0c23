// Draws effects with OpenGL 3.3 core, in whichever context is current: a window's or a HeadlessContext.
#pragma once

#include <memory>

#include "gl/image.hpp"
#include "tools/preview/shot.hpp"

namespace polymote::render {

class Programs;

/// The context must be current for the whole of its life, with OpenGL's default state.
class Renderer {
 public:
  /// Loads the effects' textures and shaders. It draws instances of these very descriptions, which outlive it, and not
  /// of copies. Throws Error, as the other members do.
  Renderer(const View& view, std::span<const EffectDescription* const> effects, const DiagnosticSink& warn);
  /// One effect, in its own view.
  Renderer(const EffectDescription& effect, const DiagnosticSink& warn);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// Draws these from now on, with textures and shaders as their files now are. Only what has changed is decoded or
  /// compiled again. If it throws, the renderer is as it was.
  void reload(const View& view, std::span<const EffectDescription* const> effects);
  /// Draws these from now on, which have the very looks of its effects, in the same order. It reads no file.
  void follow(std::span<const EffectDescription* const> copies);

  /// Draws into a framebuffer of this size; 0 is the window's.
  void draw(const Shot& shot, Size size, unsigned framebuffer = 0);

  /// The same picture, in memory.
  Image capture(const Shot& shot, Size size);
  /// One instance as it is now, through the view's own camera.
  Image capture(const Instance& instance, Size size);

 private:
  struct Passes;

  DiagnosticSink warn_;
  std::unique_ptr<Programs> programs_;
  std::unique_ptr<Passes> passes_;
};

}  // namespace polymote::render

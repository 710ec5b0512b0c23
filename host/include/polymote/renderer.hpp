// Draws a Host's instances into a game's own OpenGL framebuffer, through the game's camera.
//
//     polymote::Renderer renderer(host);
//     renderer.draw(view, projection);  // each frame, after the solid world
//
// It needs OpenGL 3.3 or later, and works beside any loader. No call throws: one that fails gives false, and says why
// as the host's own calls do. Every call leaves OpenGL's state as it found it.
#pragma once

#include <polymote/polymote.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace polymote {

struct DrawOptions {
  /// What the framebuffer's colours are, and so how the particles' light, which may be far above 1, meets them.
  enum class Colors : uint8_t {
    automatic,  // `linear` if it holds floats, or is sRGB with GL_FRAMEBUFFER_SRGB enabled; otherwise `display`
    linear,     // light, which the particles' is blended with as it is
    display,    // a finished sRGB picture, on which bright light eases towards white
  };

  /// Only these are drawn. Without it, all are.
  std::optional<std::span<const InstanceId>> instances{};
  Colors colors = Colors::automatic;
  bool reversed_depth = false;  // nearer things have greater depths, as with GL_GREATER
};

namespace draw {
class Painter;
}

/// It belongs to the context that is current at its first call, and each call counts as one to the host, which must
/// still exist.
class PM_API Renderer {
 public:
  /// It does not call OpenGL. From now on, the host can load effects for the gpu tier.
  explicit Renderer(Host& host) noexcept;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  /// If its context is no longer current, it leaves its OpenGL objects to go with that context.
  ~Renderer();

  /// Loads the effect's textures and compiles its shaders now, which `draw` would otherwise do when it first meets it.
  /// It changes no pixel, but is most thorough with the framebuffer, viewport and options that `draw` will have.
  bool prepare(EffectId effect, const DrawOptions& options = {});

  /// Draws into the bound framebuffer, within its viewport and scissor. Its depth hides particles, and is not changed.
  /// Each matrix is 16 floats, column by column. A stale handle or a broken effect is an error, and the rest are drawn.
  bool draw(const float* view, const float* projection, const DrawOptions& options = {});

 private:
  Host& host_;
  std::unique_ptr<draw::Painter> painter_;
};

}  // namespace polymote

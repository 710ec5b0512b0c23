// Turns linear light into colours for a renderer that blends 8-bit sRGB values, and clips them at 1.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <glm/gtc/type_precision.hpp>
#include <vector>

#include "runtime/asset/images/texels.hpp"

namespace polymote::drawing {

using Rgba8 = glm::u8vec4;

inline Rgba8 to_bytes(glm::vec4 color) { return glm::clamp(color, 0.0F, 1.0F) * 255.0F + 0.5F; }

/// `blend` is a PM_BLEND_*. The texels are light, unless they are `srgb` values already.
std::vector<Rgba8> to_srgb8(const images::Texels& texels, uint32_t blend, bool srgb);

/// Whether the blend's triangles have their colours multiplied by their alpha.
inline bool is_premultiplied(uint32_t blend) {
  return blend == PM_BLEND_PREMULTIPLIED || blend == PM_BLEND_MULTIPLY || blend == PM_BLEND_SCREEN;
}

/// Whether the material's triangles are dimmed where they crowd.
inline bool adds_light(const pm_material& material) {
  return (material.blend == PM_BLEND_ADDITIVE || material.blend == PM_BLEND_SCREEN) && !material.srgb;
}

/// The additive light on the picture, in coarse cells. A sum of sRGB values is far brighter than the sum of their
/// light, so particles that overlap must be dimmed. Places are from 0 to 1 across the picture.
class LightGrid {
 public:
  void clear() { cells_ = {}; }
  /// A textured quad, which reaches `right` and `up` from its centre.
  void add(glm::vec2 centre, glm::vec2 right, glm::vec2 up, glm::vec3 light);
  /// After the last `add`.
  void integrate();
  /// The sRGB value that a unit of light may add there.
  float gain_at(glm::vec2 place) const;

 private:
  static constexpr int side = 64;
  std::array<std::array<double, side + 2>, side + 2> cells_{};  // until `integrate`, differences between neighbours
};

/// Light, as a factor of the material's colours.
glm::vec4 in_color_space(glm::vec4 light, const pm_material& material);

/// A vertex's colour. `gain` is the LightGrid's. An additive colour's alpha may be above 1.
glm::vec4 display_color(glm::vec4 color, float opacity, const pm_material& material, float gain);

}  // namespace polymote::drawing

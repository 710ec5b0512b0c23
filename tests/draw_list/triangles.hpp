// A frame as plain triangles, and a renderer for them in software.
#pragma once

#include <polymote/draw_list.h>

#include <algorithm>
#include <cstddef>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <span>
#include <stdexcept>
#include <vector>

namespace polymote::test {

struct Vertex {
  glm::u8vec4 color;
  glm::vec3 position;
  glm::vec2 uv;
};

inline constexpr pm_triangle_desc vertex_layout{.size = sizeof(pm_triangle_desc),
                                                .vertex_size = sizeof(Vertex),
                                                .position_offset = offsetof(Vertex, position),
                                                .uv_offset = offsetof(Vertex, uv),
                                                .color_offset = offsetof(Vertex, color)};

struct Triangles {
  /// Its buffers have just the room that is needed.
  Triangles(pm_host* from, const pm_draw_desc& camera, pm_triangle_desc layout = vertex_layout)
      : host(from), width(static_cast<int>(camera.width)), height(static_cast<int>(camera.height)), buffers(layout) {
    const pm_triangle_list* list = pm_build_triangles(host, &camera, &buffers);
    if (list == nullptr) throw std::runtime_error(pm_last_error(host)->report);
    vertices.resize(buffers.max_vertices = list->vertex_count);
    indices.resize(buffers.max_indices = list->index_count);
    buffers.vertices = vertices.data();
    buffers.indices = indices.data();
    list = pm_build_triangles(host, &camera, &buffers);
    for (const pm_triangle_command* command : std::span(list->commands, list->command_count))
      commands.push_back(*command);
  }

  /// Blends stored values, with the factors that draw_list.h gives. The rows are from the top.
  std::vector<glm::vec4> draw(glm::vec4 background = glm::vec4(0)) const {
    std::vector<glm::vec4> picture(static_cast<size_t>(width) * height, background);
    for (const pm_triangle_command& command : commands) {
      const pm_material& material = *command.material;
      const auto* const texels = static_cast<const glm::u8vec4*>(
          pm_texture_pixels(host, material.texture->id, PM_PIXELS_SRGB8 + material.blend));
      for (size_t i = command.first_index; i < command.first_index + command.index_count; i += 3) {
        fill(vertices.at(indices.at(i)), vertices.at(indices.at(i + 1)), vertices.at(indices.at(i + 2)), material,
             texels, picture);
      }
    }
    return picture;
  }

  pm_host* host;
  int width, height;
  pm_triangle_desc buffers;
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<pm_triangle_command> commands;

 private:
  static glm::vec4 blended(uint32_t blend, glm::vec4 source, glm::vec4 under) {
    const glm::vec4 faded(glm::vec3(source) * source.a, 0);
    switch (blend) {
      case PM_BLEND_ADDITIVE: return under + faded;
      case PM_BLEND_SUBTRACT: return under - faded;
      case PM_BLEND_PREMULTIPLIED: return source + under * (1 - source.a);
      case PM_BLEND_MULTIPLY: return source * under + under * (1 - source.a);
      case PM_BLEND_SCREEN: return source + under * (1.0F - source);
      default: return glm::vec4(glm::vec3(faded), source.a) + under * (1 - source.a);
    }
  }

  static glm::vec4 sample(const pm_texture& texture, const glm::u8vec4* texels, glm::vec2 uv) {
    const glm::ivec2 size(texture.width, texture.height);
    const glm::vec2 place = glm::clamp(uv * glm::vec2(size) - 0.5F, glm::vec2(0), glm::vec2(size - 1));
    const glm::ivec2 low(place);
    const glm::ivec2 high = glm::min(low + 1, size - 1);
    const auto row = [&](int y) {
      return glm::mix(glm::vec4(texels[y * size.x + low.x]), glm::vec4(texels[y * size.x + high.x]),
                      glm::fract(place.x));
    };
    return glm::mix(row(low.y), row(high.y), glm::fract(place.y)) / 255.0F;
  }

  void fill(const Vertex& a, const Vertex& b, const Vertex& c, const pm_material& material, const glm::u8vec4* texels,
            std::vector<glm::vec4>& picture) const {
    const glm::dmat2 to_weights =
        glm::inverse(glm::dmat2(glm::dvec2(b.position - a.position), glm::dvec2(c.position - a.position)));
    const glm::ivec2 low(glm::min(a.position, glm::min(b.position, c.position)));
    const glm::ivec2 high(glm::max(a.position, glm::max(b.position, c.position)));
    for (int y = std::max(low.y, 0); y <= std::min(high.y, height - 1); ++y) {
      for (int x = std::max(low.x, 0); x <= std::min(high.x, width - 1); ++x) {
        // A little off the pixel's centre, so that it is not on an edge that two triangles share.
        const glm::vec2 weights = to_weights * (glm::dvec2(x + 0.5013, y + 0.5031) - glm::dvec2(a.position));
        const glm::vec3 w(1 - weights.x - weights.y, weights);
        if (!(w.x >= 0 && w.y >= 0 && w.z >= 0)) continue;
        const glm::vec4 source = sample(*material.texture, texels, glm::mat3x2(a.uv, b.uv, c.uv) * w) *
                                 (glm::mat3x4(a.color, b.color, c.color) * w) / 255.0F;
        glm::vec4& pixel = picture.at(y * width + x);
        pixel = glm::clamp(blended(material.blend, source, pixel), 0.0F, 1.0F);
      }
    }
  }
};

}  // namespace polymote::test

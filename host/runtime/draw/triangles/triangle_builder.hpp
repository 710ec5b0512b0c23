// Turns a draw list's records into plain triangles, in the caller's buffers.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <span>
#include <vector>

#include "common/camera/viewpoint.hpp"
#include "common/lighting.hpp"
#include "runtime/draw/triangles/display_colors.hpp"

namespace polymote::drawing {

/// Whether a vertex's members lie inside it, and apart.
bool is_valid_layout(const pm_triangle_desc& out);

class TriangleBuilder {
 public:
  /// The list has no mixed materials.
  pm_triangle_list& build(const pm_draw_list& list, const Viewpoint& viewpoint, bool depth_zero_to_one,
                          const Lighting& lighting, const pm_triangle_desc& out);

 private:
  struct Corner {
    glm::vec4 position;  // in the world, and then in clip space
    glm::vec2 uv;
    glm::vec4 color;
  };
  using Quad = std::array<Corner, 4>;  // in order round it

  /// A triangle of a mesh, or an opaque sprite, that waits to be sorted.
  struct Face {
    float depth;
    float depth_bias;
    bool is_back;
    const pm_sprite* record;
    const pm_material* material;
    const uint32_t* corners;  // among the mesh's indices; null for a sprite
  };

  static Corner mix(const Corner& from, const Corner& to, float fraction);
  void add_commands(const pm_draw_list& list);
  glm::vec3 with_bias(const glm::vec3& point, const glm::vec3& centre) const;
  /// Starts a new command, unless this is the current one's.
  void use(const pm_material* material);
  void add_sprite(const pm_sprite& sprite);
  /// `in_plane` is the sides of the two vertices, or null if the ribbon faces the camera.
  void add_segment(const pm_ribbon_vertex& from, const pm_ribbon_vertex& to, const pm_ribbon_side* in_plane);
  void add_divided(const Quad& quad, int columns, int rows);
  void add_clipped(const Quad& quad) { add_clipped_polygon(quad); }
  void add_clipped_polygon(std::span<const Corner> corners);
  void write(std::span<const Corner> polygon);

  // These are in mesh_triangles.cpp.
  glm::vec3 towards_eye(const glm::vec3& point) const;
  glm::vec4 lit_color(const pm_sprite& sprite, const glm::vec3& plane_normal) const;
  void queue_faces(const pm_sprite& record, const pm_material& material);
  void add_faces(bool has_depth_buffer);
  void add_mesh_triangle(const Face& face);

  Viewpoint view_;
  Lighting lighting_;
  std::vector<Face> faces_;
  std::array<glm::vec4, 6> planes_{};  // in clip space
  pm_triangle_desc out_{};
  LightGrid grid_;
  bool measuring_ = false;  // the first pass only fills the grid
  float depth_bias_ = 0;    // of the sprite or the segment that is being added
  std::vector<Corner> polygon_, clipped_;
  pm_triangle_command command_{};
  std::vector<pm_triangle_command> commands_;
  std::vector<const pm_triangle_command*> pointers_;
  pm_triangle_list result_{};
};

}  // namespace polymote::drawing

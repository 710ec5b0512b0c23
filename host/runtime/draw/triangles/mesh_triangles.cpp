// The members of TriangleBuilder that light particles, and turn meshes into triangles.
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/draw/materials.hpp"
#include "runtime/draw/triangles/triangle_builder.hpp"

namespace polymote::drawing {
namespace {

/// Takes a mesh's vertices to one record's place.
struct MeshPlacement {
  explicit MeshPlacement(const pm_sprite& record)
      : centre(glm::make_vec3(record.position)),
        scale(record.size * glm::vec3(record.aspect < 0 ? -1 : 1, std::abs(record.aspect), 1)) {
    const glm::vec3 axis = glm::make_vec3(record.orientation);
    turn = glm::mat3_cast(glm::quat(std::sqrt(std::max(1 - glm::dot(axis, axis), 0.0F)), axis));
  }

  glm::vec3 position(const pm_mesh_vertex& vertex) const {
    return centre + turn * (scale * glm::make_vec3(vertex.position));
  }
  glm::vec3 normal(const pm_mesh_vertex& vertex) const {
    return glm::normalize(turn * (glm::make_vec3(vertex.normal) / scale));
  }

  glm::vec3 centre;
  glm::vec3 scale;
  glm::mat3 turn{};
};

}  // namespace

glm::vec3 TriangleBuilder::towards_eye(const glm::vec3& point) const {
  return view_.orthographic ? -view_.forward : glm::normalize(view_.eye - point);
}

// A sprite has one colour, so a ball has the light of its middle.
glm::vec4 TriangleBuilder::lit_color(const pm_sprite& sprite, const glm::vec3& plane_normal) const {
  const pm_material& material = *command_.material;
  const glm::vec4 color = glm::make_vec4(sprite.color);
  if (!material.lit) return color;
  const glm::vec3 centre = glm::make_vec3(sprite.position);
  const glm::vec3 normal = glm::normalize(glm::faceforward(plane_normal, -towards_eye(centre), plane_normal));
  const bool is_ball = material.align == PM_ALIGN_CAMERA || material.align == PM_ALIGN_VELOCITY;
  return color * in_color_space({lighting_.at(centre, normal, is_ball ? 0.5F : 0), 1}, material);
}

void TriangleBuilder::queue_faces(const pm_sprite& record, const pm_material& material) {
  const auto queue = [&](const glm::vec3& middle, const pm_material& shown, const uint32_t* corners, bool is_back) {
    const float depth = glm::dot(middle - view_.eye, view_.forward);
    if (std::isfinite(depth)) faces_.push_back({depth - depth_bias_, depth_bias_, is_back, &record, &shown, corners});
  };
  if (!(record.size > 0 && record.aspect != 0)) return;
  if (material.mesh == nullptr) return queue(glm::make_vec3(record.position), material, nullptr, false);

  const pm_mesh& mesh = *material.mesh;
  const MeshPlacement placement(record);
  for (size_t index = 0; index < mesh.part_count; ++index) {
    const pm_mesh_part* const part = mesh.parts[index];
    const SharedMaterial& own = static_cast<const Material&>(material).by_mesh_part[index];
    for (size_t first = part->first_index; first < size_t{part->first_index} + part->index_count; first += 3) {
      const auto at = [&](size_t corner) { return placement.position(mesh.vertices[mesh.indices[first + corner]]); };
      const glm::vec3 a = at(0), b = at(1), c = at(2);
      const bool is_back = glm::dot(glm::cross(b - a, c - a), towards_eye(a)) * record.aspect < 0;
      if (!is_back || part->double_sided)
        queue((a + b + c) / 3.0F, own ? *own : material, &mesh.indices[first], is_back);
    }
  }
}

// Where a depth buffer will order them, they are only gathered into as few commands as can be.
void TriangleBuilder::add_faces(bool has_depth_buffer) {
  if (has_depth_buffer) {
    std::ranges::stable_sort(faces_, {}, [](const Face& face) { return face.material->id; });
  } else {
    std::ranges::stable_sort(faces_, std::greater(), &Face::depth);
  }
  for (const Face& face : faces_) {
    use(face.material);
    depth_bias_ = face.depth_bias;
    face.corners != nullptr ? add_mesh_triangle(face) : add_sprite(*face.record);
  }
  faces_.clear();
}

void TriangleBuilder::add_mesh_triangle(const Face& face) {
  const pm_material& material = *face.material;
  const MeshPlacement placement(*face.record);
  const glm::vec4 clip = view_.to_clip * glm::vec4(placement.centre, 1);
  const float gain = grid_.gain_at(glm::vec2(clip) / (2 * std::max(clip.w, 1e-9F)) + 0.5F);
  std::array<Corner, 3> corners{};
  for (size_t i = 0; i < corners.size(); ++i) {
    const pm_mesh_vertex& vertex = material.mesh->vertices[face.corners[i]];
    const glm::vec3 position = placement.position(vertex);
    glm::vec4 color = glm::make_vec4(face.record->color) * in_color_space(glm::make_vec4(vertex.color), material);
    if (material.lit) {
      const glm::vec3 normal = placement.normal(vertex) * (face.is_back ? -1.0F : 1.0F);
      color *= in_color_space({lighting_.at(position, normal, 0), 1}, material);
    }
    if (!std::isfinite(color.r + color.g + color.b)) return;
    corners[i] = {
        {with_bias(position, placement.centre), 1}, glm::make_vec2(vertex.uv), display_color(color, 1, material, gain)};
  }
  // Coordinates stay from 0 to 1, so a texture that repeats shows the tile that holds the triangle's middle.
  const glm::vec2 tile = glm::floor((corners[0].uv + corners[1].uv + corners[2].uv) / 3.0F);
  for (Corner& corner : corners) {
    for (const int axis : {0, 1}) {
      const uint32_t wrap = material.texture->wrap[axis];
      if (wrap != PM_WRAP_CLAMP) corner.uv[axis] -= tile[axis];
      if (wrap == PM_WRAP_MIRROR && std::fmod(tile[axis], 2.0F) != 0) corner.uv[axis] = 1 - corner.uv[axis];
    }
  }
  add_clipped_polygon(corners);
}

}  // namespace polymote::drawing

#include "runtime/draw/triangles/triangle_builder.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/draw/draw_item.hpp"

namespace polymote::drawing {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

/// As in the OpenGL renderer's shaders, anything thinner is drawn this wide and fainter, so that it does not twinkle.
constexpr float least_pixels = 3;
constexpr float most_pixels = 1e6;
/// An 8-bit colour cannot be above 1, so brighter additive light is drawn up to this many times.
constexpr float most_repeats = 3;

size_t position_size(const pm_triangle_desc& out) { return out.world_positions ? sizeof(vec3) : sizeof(vec2); }

struct SpriteShape {
  vec3 centre, right, up;  // the last two lead from the centre to the edges
  float depth;
  float opacity;  // 0 if it cannot be seen
};

SpriteShape shape_of(const pm_sprite& sprite, const pm_material& material, const Viewpoint& view) {
  vec3 centre = glm::make_vec3(sprite.position);
  const vec3 orientation = glm::make_vec3(sprite.orientation);
  // Only a sprite that faces the camera is out of sight whenever its centre is behind it.
  float depth = (view.to_clip * vec4(centre, 1)).w;
  if (material.align != PM_ALIGN_CAMERA) depth = std::max(depth, 0.01F * view.distance);
  const float pixel = depth / view.focal_length;
  const vec2 extent = glm::min(sprite.size * vec2(1, std::abs(sprite.aspect)), most_pixels * pixel);
  if (!(extent.x > 0 && extent.y > 0)) return {};
  const float least = material.blend == PM_BLEND_OPAQUE ? 1 : least_pixels;  // What is opaque cannot be fainter.
  const vec2 drawn = material.texture->nearest ? extent : glm::max(extent, least * pixel);
  vec2 kept = extent / drawn;

  const vec3 ray = view.orthographic ? view.forward : glm::normalize(centre - view.eye);
  vec3 right;
  vec3 up;
  vec3 tail(0);  // from the middle of a stretched sprite to where its middle would be without the stretch
  if (material.align == PM_ALIGN_VELOCITY) {
    const float speed = glm::length(glm::cross(ray, orientation));
    const vec3 across = speed > 1e-9F ? glm::cross(ray, orientation) / speed : view.right;
    const float seconds = std::min({material.stretch, std::max(sprite.age, 0.0F),
                                    most_pixels * pixel / std::max(glm::length(orientation), 1e-9F)});
    kept.y = (extent.y + speed * seconds) / (drawn.y + speed * seconds);
    tail = orientation * seconds / 2.0F;
    right = across * drawn.x / 2.0F;
    up = glm::cross(across, ray) * drawn.y / 2.0F;
  } else if (material.align == PM_ALIGN_FLAT) {
    const glm::quat turn = glm::quat(vec3(orientation.y, orientation.z, 0)) * glm::quat(vec3(0, orientation.x, 0));
    right = turn * vec3(drawn.x / 2, 0, 0);
    up = turn * vec3(0, 0, -drawn.y / 2);
    centre -= ray * pixel / 4.0F;  // It then shows when it lies on a solid.
  } else if (material.align == PM_ALIGN_ORIENTED) {
    const glm::quat turn(std::sqrt(std::max(1 - glm::dot(orientation, orientation), 0.0F)), orientation);
    right = turn * vec3(drawn.x / 2, 0, 0);
    up = turn * vec3(0, drawn.y / 2, 0);
    centre -= ray * pixel / 4.0F;
  } else {
    const vec2 turn(std::cos(orientation.x), std::sin(orientation.x));
    right = (turn.x * view.right + turn.y * view.up) * drawn.x / 2.0F;
    up = (turn.x * view.up - turn.y * view.right) * drawn.y / 2.0F;
  }
  if (sprite.aspect < 0) right = -right;
  const vec2 pivot = 2.0F * glm::make_vec2(material.pivot) * extent / drawn;
  return {centre - tail - pivot.x * right - pivot.y * up, right, up + tail, depth, kept.x * kept.y};
}

/// A place where the point looks the same, and is as much nearer as `bias` makes `centre`. As in viewpoint.glsl.
vec3 biased(const vec3& point, const vec3& centre, float bias, const Viewpoint& view) {
  if (bias == 0) return point;
  if (view.orthographic) return point - bias * view.forward;
  const float depth = glm::dot(centre - view.eye, view.forward);
  const float nearest = 0.02F * view.distance;
  return depth > nearest ? glm::mix(point, view.eye, std::min(bias, depth - nearest) / depth) : point;
}

}  // namespace

bool is_valid_layout(const pm_triangle_desc& out) {
  std::array<std::pair<size_t, size_t>, 3> members{
      {{out.position_offset, position_size(out)}, {out.uv_offset, sizeof(vec2)}, {out.color_offset, sizeof(Rgba8)}}};
  std::ranges::sort(members);
  const auto ends_by = [&](size_t i, size_t end) {
    return members[i].first <= end && members[i].second <= end - members[i].first;
  };
  return ends_by(0, members[1].first) && ends_by(1, members[2].first) && ends_by(2, out.vertex_size);
}

pm_triangle_list& TriangleBuilder::build(const pm_draw_list& list, const Viewpoint& viewpoint, bool depth_zero_to_one,
                                         const Lighting& lighting, const pm_triangle_desc& out) {
  view_ = viewpoint;
  lighting_ = lighting;
  faces_.clear();
  command_ = {};
  planes_ = {
      {{0, 0, 1, depth_zero_to_one ? 0 : 1}, {0, 0, -1, 1}, {1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}}};
  out_ = out;
  result_ = {};
  commands_.clear();
  polygon_.reserve(64);  // more than six planes can make of a twisted quad
  clipped_.reserve(64);
  grid_.clear();
  measuring_ = true;
  add_commands(list);
  grid_.integrate();
  measuring_ = false;
  add_commands(list);

  result_.fits = result_.vertex_count <= out.max_vertices && result_.index_count <= out.max_indices;
  pointers_.clear();
  for (const pm_triangle_command& command : commands_) pointers_.push_back(&command);
  result_.commands = pointers_.data();
  result_.command_count = result_.fits ? pointers_.size() : 0;
  return result_;
}

// All that is opaque is sorted together. A translucent mesh keeps its place, and only its own triangles are sorted.
void TriangleBuilder::add_commands(const pm_draw_list& list) {
  for (const pm_draw_command* command : std::span(list.commands, list.command_count)) {
    const pm_material& material = *command->material;
    if (material.blend == PM_BLEND_DISTORT) continue;
    if (measuring_ && (!adds_light(material) || command->kind == PM_DRAW_MESHES)) continue;
    const bool opaque = material.blend == PM_BLEND_OPAQUE;
    if (!opaque) add_faces(out_.world_positions);
    use(&material);
    for (size_t i = command->first; i < size_t{command->first} + command->count; ++i) {
      const uint32_t* const styles = command->kind == PM_DRAW_RIBBONS ? list.ribbon_styles : list.sprite_styles;
      depth_bias_ = command->material->depth_bias * (styles != nullptr ? list.styles[styles[i]].soft_scale : 1);
      if (opaque || command->kind == PM_DRAW_MESHES) {
        queue_faces(list.sprites[i], material);
        if (!opaque) add_faces(false);
      } else if (command->kind == PM_DRAW_SPRITES) {
        add_sprite(list.sprites[i]);
      } else if (list.ribbon_vertices[i].joined != 0) {
        add_segment(list.ribbon_vertices[i], list.ribbon_vertices[i + 1],
                    material.in_plane ? &list.ribbon_sides[i] : nullptr);
      }
    }
  }
  add_faces(out_.world_positions);
  use(nullptr);
}

vec3 TriangleBuilder::with_bias(const vec3& point, const vec3& centre) const {
  return biased(point, centre, depth_bias_, view_);
}

void TriangleBuilder::use(const pm_material* material) {
  if (material == command_.material) return;
  command_.vertex_count = result_.vertex_count - command_.first_vertex;
  command_.index_count = result_.index_count - command_.first_index;
  if (command_.index_count > 0) commands_.push_back(command_);
  command_ = {material, result_.vertex_count, 0, result_.index_count, 0};
}

void TriangleBuilder::add_sprite(const pm_sprite& sprite) {
  const pm_material& material = *command_.material;
  const SpriteShape shape = shape_of(sprite, material, view_);
  const vec4 color = lit_color(sprite, glm::cross(shape.right, shape.up));
  if (!(shape.opacity > 0) || (color.a == 0 && material.blend != PM_BLEND_PREMULTIPLIED)) return;

  const vec4 clip = view_.to_clip * vec4(shape.centre, 1);
  const vec4 clip_right = view_.to_clip * vec4(shape.right, 0);
  const vec4 clip_up = view_.to_clip * vec4(shape.up, 0);
  const float to_grid = 0.5F / std::max(clip.w, shape.depth / 2);
  const vec2 place = vec2(clip) * to_grid + 0.5F;
  if (!std::isfinite(place.x + place.y + clip_right.x + clip_up.y)) return;
  if (measuring_) return grid_.add(place, clip_right * to_grid, clip_up * to_grid, color * color.a * shape.opacity);

  // A 2D renderer maps textures without perspective, so a sprite that recedes is cut into cells.
  const float recession = (std::abs(clip_right.w) + std::abs(clip_up.w)) / shape.depth;
  const float error = recession * (glm::length(shape.right) + glm::length(shape.up)) * view_.focal_length /
                      shape.depth;  // in pixels, roughly
  const int cells = out_.world_positions ? 1 : static_cast<int>(std::min(1 + std::sqrt(2 * error), 16.0F));

  float gain = 0;  // the mean over the sprite
  for (const vec4& offset : {clip_right, -clip_right, clip_up, -clip_up}) {
    gain += grid_.gain_at(place + vec2(offset) * to_grid / 2.0F) / 4;
  }
  vec4 tint = display_color(color, shape.opacity, material, gain);
  // Dithering by id keeps the total light of many faint sprites, which would all round the same way.
  if (tint.a < 0.1F && !material.srgb)
    tint.a += (static_cast<float>((sprite.tag >> 8U) * 0x9E3779B9U) * 0x1p-32F - 0.5F) * 0.99F / 255;
  const auto add_frame = [&](uint32_t frame, float share) {
    if (share <= 0) return;
    const vec2 cell_size = 1.0F / vec2(material.columns, material.rows);
    const vec2 middle = (vec2(frame % material.columns, frame / material.columns) + 0.5F) * cell_size;
    const vec2 inset = cell_size == vec2(1) ? vec2(0)
                                            : (material.texture->nearest ? 0.01F : 1) /
                                                  vec2(material.texture->width, material.texture->height);
    const auto corner = [&](float x, float y) -> Corner {
      return {vec4(biased(shape.centre + x * shape.right + y * shape.up, glm::make_vec3(sprite.position), depth_bias_,
                          view_),
                   1),
              middle + vec2(x, -y) * glm::max(cell_size - inset, 0.0F) / 2.0F,
              tint * (is_premultiplied(material.blend) ? vec4(share) : vec4(1, 1, 1, share))};
    };
    add_divided({corner(-1, 1), corner(1, 1), corner(1, -1), corner(-1, -1)}, cells, cells);
  };
  const uint32_t frame = material.frames > 1 ? std::min(static_cast<uint32_t>(sprite.frame), material.frames - 1) : 0;
  float next = material.cross_fade && material.frames > 1 ? glm::fract(sprite.frame) : 0;
  if (material.blend == PM_BLEND_OPAQUE) next = std::round(next);
  add_frame(frame, 1 - next);
  add_frame((frame + 1) % material.frames, next);
}

void TriangleBuilder::add_segment(const pm_ribbon_vertex& from, const pm_ribbon_vertex& to,
                                  const pm_ribbon_side* in_plane) {
  const pm_material& material = *command_.material;
  const vec2 picture = 2.0F * view_.half_picture();
  const vec2 run = glm::make_vec2(to.pixel) - glm::make_vec2(from.pixel);
  const vec2 along = glm::normalize(run);
  const auto color_of = [](const pm_ribbon_vertex& end) {
    return glm::clamp(glm::make_vec4(end.color), vec4(0), vec4(vec3(brightest), 1));
  };
  const auto radius_of = [&](const pm_ribbon_vertex& end) {
    return std::max(end.radius, material.texture->nearest ? 1e-3F : least_pixels / 2);
  };
  const auto opacity_of = [&](const pm_ribbon_vertex& end) { return end.opacity * end.radius / radius_of(end); };
  if (measuring_) {
    const auto light_of = [&](const pm_ribbon_vertex& end) {
      return color_of(end) * color_of(end).a * opacity_of(end);
    };
    const vec2 left = in_plane != nullptr
                          ? glm::make_vec3(in_plane->direction) * glm::mat2x3(view_.picture_x, view_.picture_y)
                          : vec2(-along.y, along.x);
    const vec2 across = left * (radius_of(from) + radius_of(to)) / 2.0F;
    return grid_.add((glm::make_vec2(from.pixel) + run / 2.0F) / picture, run / picture, across / picture,
                     (light_of(from) + light_of(to)) / 2.0F);
  }

  // From the picture's axes to the camera's, which differ if the projection mirrors or turns the picture.
  const glm::mat2x3 axes(view_.right, view_.up);
  const glm::mat2 to_camera = glm::transpose(axes) * glm::mat2x3(view_.picture_x, view_.picture_y);
  const float sides = from.width + to.width < 0 ? -1 : 1;
  const auto edge_of = [&](const pm_ribbon_vertex& end, float outwards) {
    const vec4 color =
        display_color(color_of(end), opacity_of(end), material, grid_.gain_at(glm::make_vec2(end.pixel) / picture));
    const auto corner_at = [&](const vec3& offset, float left, float out) -> Corner {
      return {vec4(biased(glm::make_vec3(end.position) + offset, glm::make_vec3(end.position), depth_bias_, view_), 1),
              {material.cross_section ? (1 + out) / 2 : end.u, (1 - sides * left) / 2},
              color};
    };
    if (in_plane != nullptr) {
      const pm_ribbon_side& side = in_plane[outwards > 0 ? 1 : 0];
      const vec3 left = glm::make_vec3(side.direction) * side.mitre * radius_of(end) / end.scale;
      const vec3 ray = view_.orthographic ? view_.forward : glm::normalize(glm::make_vec3(end.position) - view_.eye);
      const vec3 nearer = ray / (-4 * end.scale);  // It then shows when it lies on a solid.
      return std::pair(corner_at(nearer + left, 1, 0), corner_at(nearer - left, -1, 0));
    }
    // Segments meet on the line that halves their angle. Where there is none, the end is round.
    const bool round = glm::make_vec2(end.cross_fade) == vec2(0);
    const vec2 bisector = round ? along : glm::normalize(glm::make_vec2(end.cross_fade));
    const vec2 ahead = to_camera * bisector * radius_of(end) / (end.scale * std::max(glm::dot(bisector, along), 0.5F));
    const auto corner = [&](float left, float out) {
      return corner_at(axes * (left * vec2(-ahead.y, ahead.x) + out * ahead), left, out);
    };
    if (round && material.cross_section)
      add_clipped({corner(1, 0), corner(1, outwards), corner(-1, outwards), corner(-1, 0)});
    return std::pair(corner(1, 0), corner(-1, 0));
  };
  const auto [old_left, old_right] = edge_of(from, -1);
  const auto [new_left, new_right] = edge_of(to, 1);
  // Two triangles would bend the centre line of a segment that tapers, as one in a plane does in perspective.
  const bool halved = in_plane != nullptr || std::abs(radius_of(from) - radius_of(to)) > 0.5F;
  add_divided({old_left, new_left, new_right, old_right}, 1, halved ? 2 : 1);
}

TriangleBuilder::Corner TriangleBuilder::mix(const Corner& from, const Corner& to, float fraction) {
  return {glm::mix(from.position, to.position, fraction), glm::mix(from.uv, to.uv, fraction),
          glm::mix(from.color, to.color, fraction)};
}

void TriangleBuilder::add_divided(const Quad& quad, int columns, int rows) {
  if (columns * rows == 1) return add_clipped(quad);
  const auto at = [&](int column, int row) {
    const vec2 part = vec2(column, row) / vec2(columns, rows);
    return mix(mix(quad[0], quad[1], part.x), mix(quad[3], quad[2], part.x), part.y);
  };
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) add_clipped({at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)});
  }
}

// Sutherland and Hodgman's algorithm.
void TriangleBuilder::add_clipped_polygon(std::span<const Corner> corners) {
  if (out_.world_positions) return write(corners);
  polygon_.assign(corners.begin(), corners.end());
  for (Corner& corner : polygon_) corner.position = view_.to_clip * corner.position;
  for (const vec4& plane : planes_) {
    const auto margin = [&](const Corner& corner) { return glm::dot(plane, corner.position); };
    if (std::ranges::all_of(polygon_, [&](const Corner& corner) { return margin(corner) >= 0; })) continue;
    clipped_.clear();
    for (size_t i = 0; i < polygon_.size(); ++i) {
      const Corner& here = polygon_[i];
      const Corner& next = polygon_[(i + 1) % polygon_.size()];
      if (margin(here) >= 0) clipped_.push_back(here);
      if (margin(here) * margin(next) < 0)
        clipped_.push_back(mix(here, next, margin(here) / (margin(here) - margin(next))));
    }
    polygon_.swap(clipped_);
  }
  for (Corner& corner : polygon_) {
    const vec2 place = glm::clamp(vec2(corner.position) / std::max(corner.position.w, 1e-30F), -1.0F, 1.0F);
    corner.position = vec4(vec2(1 + place.x, 1 - place.y) * view_.half_picture(), 0, 1);
  }
  if (polygon_.size() >= 3) write(polygon_);
}

// What has no room is counted, and not written.
void TriangleBuilder::write(std::span<const Corner> polygon) {
  float repeats = 1;
  for (const Corner& corner : polygon) repeats = std::max(repeats, std::min(std::ceil(corner.color.a), most_repeats));
  const auto first = static_cast<uint32_t>(result_.vertex_count - (out_.relative_indices ? command_.first_vertex : 0));
  for (const Corner& corner : polygon) {
    const size_t place = result_.vertex_count++;
    if (place >= out_.max_vertices) continue;
    std::byte* const vertex = static_cast<std::byte*>(out_.vertices) + place * out_.vertex_size;
    const vec2 uv = glm::clamp(corner.uv, 0.0F, 1.0F);
    const Rgba8 color = to_bytes(corner.color / vec4(1, 1, 1, repeats));
    std::memcpy(vertex + out_.position_offset, &corner.position, position_size(out_));
    std::memcpy(vertex + out_.uv_offset, &uv, sizeof uv);
    std::memcpy(vertex + out_.color_offset, &color, sizeof color);
  }
  for (int repeat = 0; repeat < static_cast<int>(repeats); ++repeat) {
    for (uint32_t last = 2; last < polygon.size(); ++last) {
      for (const uint32_t corner : {0U, last - 1, last}) {
        if (const size_t place = result_.index_count++; place < out_.max_indices) out_.indices[place] = first + corner;
      }
    }
  }
}

}  // namespace polymote::drawing

#include "runtime/asset/data/mesh_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <limits>
#include <unordered_map>

#include "common/camera/viewpoint.hpp"
#include "common/text/text.hpp"

namespace polymote {

void MeshBuilder::add_vertex(const Vector& position, const Vector& normal, const VertexPaint& paint) {
  if (vertex_count() == max_data_items)
    file_.refuse(fmt::format("it is over the limit of {} vertices", max_data_items));
  const double length = length_of(normal);
  const bool has_normal = length > 0 && std::isfinite(length);
  has_normals_ = has_normals_ || has_normal;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (!(std::abs(position[axis]) <= std::numeric_limits<float>::max()))
      file_.refuse(fmt::format("a vertex has the coordinate {}, which is not finite as a float32", position[axis]));
    positions_[axis].push_back(static_cast<float>(position[axis]));
    normals_[axis].push_back(has_normal ? static_cast<float>(normal[axis] / length) : 0);
  }
  if (is_model()) paints_.push_back(paint);
}

void MeshBuilder::add_triangle(uint32_t a, uint32_t b, uint32_t c) {
  if (const size_t most = is_model() ? max_model_triangles : max_data_items; corners_.size() == 3 * most)
    file_.refuse(fmt::format("it is over the limit of {} triangles", most));
  corners_.insert(corners_.end(), {a, b, c});
}

Vector MeshBuilder::position(uint32_t vertex) const {
  return each_axis([&](size_t axis) -> double { return positions_[axis][vertex]; });
}

// Ear clipping: cut off a convex corner whose triangle holds no other corner, until only a triangle is left.
void MeshBuilder::add_polygon(std::span<const uint32_t> corners) {
  const auto span_of = [&](uint32_t a, uint32_t b, uint32_t c) {
    return cross(position(b) - position(a), position(c) - position(a));
  };
  Vector front{};
  for (size_t i = 2; i < corners.size(); ++i) front = front + span_of(corners[0], corners[i - 1], corners[i]);
  const auto turn = [&](uint32_t a, uint32_t b, uint32_t c) { return dot(span_of(a, b, c), front); };

  std::vector<uint32_t> left(corners.begin(), corners.end());
  for (size_t at = 1, misses = 0; left.size() > 3 && misses < left.size(); at %= left.size()) {
    const uint32_t a = left[(at + left.size() - 1) % left.size()], b = left[at], c = left[(at + 1) % left.size()];
    const auto is_inside = [&](uint32_t other) {
      const Vector point = position(other);
      return point != position(a) && point != position(b) && point != position(c) && turn(c, a, other) >= 0 &&
             turn(a, b, other) >= 0 && turn(b, c, other) >= 0;
    };
    if (turn(a, b, c) < 0 || std::ranges::any_of(left, is_inside)) {
      ++at;
      ++misses;
    } else {
      add_triangle(a, b, c);
      left.erase(left.begin() + static_cast<ptrdiff_t>(at));
      misses = 0;
    }
  }
  // More than a triangle is left of a polygon that crosses itself.
  for (size_t i = 2; i < left.size(); ++i) add_triangle(left[0], left[i - 1], left[i]);
}

void MeshBuilder::use_material(const MeshMaterial& material) {
  if (runs_.back().first_corner < corners_.size()) runs_.emplace_back().first_corner = corners_.size();
  runs_.back().material = material;
}

std::shared_ptr<const ModelImage> MeshBuilder::add_image(std::string name, std::string_view bytes) {
  image_bytes_ += bytes.size();
  if (image_bytes_ > max_data_file_mib << 20U)
    file_.refuse(fmt::format("its textures are over the limit of {} MiB", max_data_file_mib));
  return std::make_shared<const ModelImage>(ModelImage{std::move(name), std::string(bytes)});
}

std::shared_ptr<const ModelImage> MeshBuilder::add_image_file(const std::filesystem::path& user, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const auto beside_user = [&](const std::filesystem::path& path) {
    return file_.files.resolve(user.parent_path() / path).lexically_normal();
  };
  const auto exists = [&](const std::filesystem::path& path) {
    try {
      file_.files.check_links(path, {user.string()});
      file_.files.require(path, "texture", file_.named_at);
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  DataFile image{file_.files, beside_user(name), "mesh's texture", file_.named_at};
  if (const auto moved = beside_user(image.path.filename()); !exists(image.path) && exists(moved)) image.path = moved;
  file_.files.check_links(image.path, {user.string()});
  std::shared_ptr<const ModelImage>& known = image_files_[image.path];
  if (!known) known = add_image(image.name(), image.bytes());
  return known;
}

void MeshBuilder::require_triangles() const {
  if (corners_.empty()) file_.refuse("it has no triangles; export its faces, and not only points or lines");
}

Data MeshBuilder::finish() && {
  require_triangles();
  Data data{DataKind::mesh, {static_cast<uint32_t>(vertex_count()), 1, 1}};
  for (size_t i = 0; i < positions_.size(); ++i) data.channels[i] = Buffer::of(std::move(positions_[i]));
  data.triangles = Buffer::of(std::move(corners_));
  for (size_t axis = 0; has_normals_ && axis < 3; ++axis) data.normals[axis] = Buffer::of(std::move(normals_[axis]));
  return data;
}

pm_mesh_vertex MeshBuilder::model_vertex(size_t corner, const MeshMaterial& material) const {
  const uint32_t vertex = corners_[corner];
  glm::vec3 normal(normals_[0][vertex], normals_[1][vertex], normals_[2][vertex]);
  if (normal == glm::vec3(0)) {
    const auto at = [&](size_t i) { return to_dvec3(position(corners_[corner - corner % 3 + i])); };
    const glm::dvec3 span = glm::cross(at(1) - at(0), at(2) - at(0));
    normal = glm::length(span) > 0 ? glm::normalize(span) : glm::dvec3(0, 1, 0);
  }
  // Each gives its lower limit for NaN.
  const auto within = [](float value, float least, float most) { return std::min(std::max(least, value), most); };
  const auto level = [&](float value) { return within(value, 0, 1); };
  const auto coordinate = [&](float value) { return within(value, -1e6, 1e6); };
  const glm::vec2 uv = material.uv_transform * glm::vec3(paints_[vertex].uv, 1);
  glm::vec4 color = material.color * paints_[vertex].color;
  if (const std::optional<float> cutoff = material.surface.alpha_cutoff) color.a = color.a < *cutoff ? 0 : 1;
  return {{positions_[0][vertex], positions_[1][vertex], positions_[2][vertex]},
          {normal.x, normal.y, normal.z},
          {coordinate(uv.x), coordinate(uv.y)},
          {level(color.r), level(color.g), level(color.b), level(color.a)}};
}

// Materials' colours go into the vertices, so a mesh without textures is one part.
Model MeshBuilder::finish_model() && {
  require_triangles();
  Model model{.warning = warning_};
  std::vector<std::vector<uint32_t>> indices_by_part;
  model.vertices.reserve(corners_.size());  // since the keys of `known` point into it
  std::unordered_map<std::string_view, uint32_t> known;
  for (size_t run = 0; run < runs_.size(); ++run) {
    const auto& [first, material] = runs_[run];
    const size_t end = run + 1 < runs_.size() ? runs_[run + 1].first_corner : corners_.size();
    if (first == end) continue;
    Surface surface = material.surface;
    if (surface.alpha_cutoff > 0) *surface.alpha_cutoff /= std::max(material.color.a, 1e-9F);
    if (!surface.image) surface.alpha_cutoff.reset();
    const auto part =
        static_cast<size_t>(std::ranges::find(model.parts, surface, &Model::Part::surface) - model.parts.begin());
    if (part == max_model_parts)
      file_.refuse(
          fmt::format("it is over the limit of {} materials that differ in more than colour", max_model_parts));
    if (part == model.parts.size()) model.parts.push_back({surface});
    indices_by_part.resize(model.parts.size());
    for (size_t corner = first; corner < end; ++corner) {
      const pm_mesh_vertex& vertex = model.vertices.emplace_back(model_vertex(corner, material));
      const auto [index, is_new] = known.try_emplace({reinterpret_cast<const char*>(&vertex), sizeof vertex},
                                                     static_cast<uint32_t>(model.vertices.size() - 1));
      if (!is_new) model.vertices.pop_back();
      indices_by_part[part].push_back(index->second);
    }
  }
  model.vertices.shrink_to_fit();
  for (size_t part = 0; part < model.parts.size(); ++part) {
    model.parts[part].first_index = static_cast<uint32_t>(model.indices.size());
    model.parts[part].index_count = static_cast<uint32_t>(indices_by_part[part].size());
    model.indices.insert(model.indices.end(), indices_by_part[part].begin(), indices_by_part[part].end());
  }
  return model;
}

void read_mesh(const DataFile& file, MeshBuilder& mesh) {
  const std::string extension = lower_case(file.path.extension().string());
  if (file.bytes().empty()) file.refuse("it is empty");
  if (file.bytes().starts_with("glTF") || extension == ".gltf") return read_gltf(file, mesh);
  if (extension == ".obj") return read_obj(file, mesh);
  if (extension == ".glb" && file.bytes().starts_with('{')) return read_gltf(file, mesh);
  file.refuse("it is not glTF, GLB or OBJ; export it as one of those");
}

}  // namespace polymote

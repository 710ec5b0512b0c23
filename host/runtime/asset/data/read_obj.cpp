// Wavefront OBJ, through tinyobjloader. It takes a faulty number for 0 and checks no index, so those are done here.
#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <map>
#include <sstream>
#include <utility>

#include "common/text/text.hpp"
#include "runtime/asset/data/obj_materials.hpp"

namespace polymote {
namespace {

constexpr size_t max_face_corners = 1024;

/// Whether the '#' is part of a NaN or an infinity as old MSVC prints them: -1.#IND00, 1.#QNAN0, 1.#J.
bool is_in_msvc_number(const std::string& text, size_t hash) {
  return std::string_view(text).substr(0, hash).ends_with("1.") && text[hash + 1] >= 'I' && text[hash + 1] <= 'S';
}

bool is_nan(std::string_view word) {
  return lower_case(word).find("nan") != std::string::npos || word.find("1.#") != std::string_view::npos;
}

/// With spaces in place of comments, and of a backslash that joins two lines. Every offset stays the same.
std::string obj_statements(std::string text) {
  for (size_t at = 0; (at = text.find_first_of("#\\", at)) != std::string::npos; ++at) {
    if (text[at] == '#') {
      if (is_in_msvc_number(text, at)) continue;
      const size_t length = std::min(text.find('\n', at), text.size()) - at;
      text.replace(at, length, length, ' ');
    } else if (text[at + 1] == '\n') {
      text.replace(at, 2, "  ");
    }
  }
  return text;
}

class ObjReader {
 public:
  ObjReader(const DataFile& file, MeshBuilder& mesh)
      : file_(file), mesh_(mesh), stream_(obj_statements(file.text()) + '\n') {}

  void read() {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* self, float, float, float, float) {
      auto& reader = *static_cast<ObjReader*>(self);
      reader.add_vector(reader.positions_);
      if (reader.mesh_.is_model()) reader.add_color();
    };
    callbacks.normal_cb = [](void* self, float, float, float) {
      auto& reader = *static_cast<ObjReader*>(self);
      reader.add_vector(reader.normals_);
    };
    callbacks.texcoord_cb = [](void* self, float u, float v, float) {
      if (auto& reader = *static_cast<ObjReader*>(self); reader.mesh_.is_model()) reader.add_uv(u, v);
    };
    callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(self)->add_face({corners, static_cast<size_t>(count)});
    };
    tinyobj::LoadObjWithCallback(stream_, callbacks, this);
    for (const Face& face : faces_) check_indices(face);
    mesh_.is_model() ? build_model() : build_data();
  }

 private:
  using Float3 = std::array<float, 3>;
  static constexpr uint32_t none = UINT32_MAX;

  struct Face {
    size_t first;  // in `corners_`
    size_t count;
    size_t offset;  // in the text
    // Only a model has these two.
    std::string_view material;
    std::string_view smoothing_group;  // empty if it is flat
  };
  struct Corner {
    uint32_t vertex;
    uint32_t normal;
    uint32_t uv;
  };

  /// Of the end of the line that is being read.
  size_t offset() { return static_cast<size_t>(stream_.tellg()) - 1; }

  std::string_view arguments() {
    std::string_view line = stream_.view().substr(0, offset());
    line.remove_prefix(line.rfind('\n') + 1);
    take_word(line, " \t");
    return line;
  }

  [[noreturn]] void refuse_at(size_t offset, std::string message) const {
    file_.refuse_line(line_at(file_.text(), offset), std::move(message));
  }

  void add_vector(std::vector<Float3>& vectors) {
    Float3 vector{};
    std::string_view rest = arguments();
    for (size_t i = 0; i < vector.size(); ++i) {
      const std::string_view word = take_word(rest, " \t");
      if (word.empty()) refuse_at(offset(), fmt::format("this line needs three numbers, and has {}", i));
      // Exporters write NaN as the normal of a face that has no area.
      const bool is_excused = &vectors == &normals_ && is_nan(word);
      const std::optional<double> number = number_in(word);
      if (!number && !is_excused) refuse_at(offset(), not_a_number(word));
      vector[i] = static_cast<float>(number.value_or(0));
    }
    if (vectors.size() == max_data_items)
      refuse_at(offset(), fmt::format("the mesh is over the limit of {} vertices", max_data_items));
    vectors.push_back(vector);
  }

  /// Three more numbers after a position are its colour, in sRGB.
  void add_color() {
    std::string_view rest = arguments();
    std::array<float, 6> numbers{};
    for (float& number : numbers) number = static_cast<float>(number_in(take_word(rest, " \t")).value_or(-1));
    const glm::vec3 color(numbers[3], numbers[4], numbers[5]);
    const bool has_color = std::min({color.r, color.g, color.b}) >= 0;
    if (has_color && std::max({color.r, color.g, color.b}) > 1.5F) color_unit_ = 255;
    colors_.push_back(has_color ? std::optional(color) : std::nullopt);
  }

  void add_uv(float u, float v) {
    std::string_view rest = arguments();
    for (std::string_view word; !(word = take_word(rest, " \t")).empty();) {
      if (!number_in(word) && !is_nan(word)) refuse_at(offset(), not_a_number(word));
    }
    uvs_.emplace_back(u, 1 - v);
  }

  /// From 1, or back from the latest if it is negative.
  uint32_t from_zero(int index, size_t count, std::string_view what) {
    const int64_t place = index < 0 ? static_cast<int64_t>(count) + index : index - 1;
    if (place < 0) refuse_at(offset(), fmt::format("this face uses {} {}, which does not exist", what, index));
    return static_cast<uint32_t>(place);
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    std::string_view rest = arguments();
    for (std::string_view word; !(word = take_word(rest, " \t/")).empty();) {
      if (word.size() > 9 || word.find_first_not_of("0123456789", word[0] == '-' ? 1 : 0) != std::string_view::npos)
        refuse_at(offset(), fmt::format("'{}' is not the index of a vertex", printable(word)));
    }
    if (corners.size() < 3 || corners.size() > max_face_corners)
      refuse_at(offset(), fmt::format("a face needs from 3 to {} corners, not {}", max_face_corners, corners.size()));
    faces_.push_back({corners_.size(), corners.size(), offset()});
    for (const tinyobj::index_t& corner : corners) {
      const int normal = corner.normal_index;
      const int uv = mesh_.is_model() ? corner.texcoord_index : 0;
      corners_.push_back({from_zero(corner.vertex_index, positions_.size(), "vertex"),
                          normal == 0 ? none : from_zero(normal, normals_.size(), "normal"),
                          uv == 0 ? none : from_zero(uv, uvs_.size(), "texture coordinate")});
    }
  }

  std::span<const Corner> corners_of(const Face& face) const {
    return std::span(corners_).subspan(face.first, face.count);
  }

  /// A face may come before its vertices.
  void check_indices(const Face& face) const {
    const auto check = [&](uint32_t index, size_t count, std::string_view what) {
      if (index >= count)
        refuse_at(face.offset, fmt::format("this face uses {} {}, and the file has only {}", what, index + 1, count));
    };
    for (const Corner& corner : corners_of(face)) {
      check(corner.vertex, positions_.size(), "vertex");
      if (corner.normal != none) check(corner.normal, normals_.size(), "normal");
      if (corner.uv != none && !uvs_.empty()) check(corner.uv, uvs_.size(), "texture coordinate");
    }
  }

  /// A vertex on a hard edge has several, and gets none. To split it would upset a game that replaces the vertices.
  std::vector<std::optional<Float3>> normals_by_vertex() const {
    std::vector<std::optional<Float3>> normals(positions_.size());
    for (const Corner& corner : corners_) {
      const Float3 normal = corner.normal == none ? Float3{} : normals_[corner.normal];
      normals[corner.vertex] = normals[corner.vertex].value_or(normal) == normal ? normal : Float3{};
    }
    return normals;
  }

  static Vector widened(const Float3& vector) { return {vector[0], vector[1], vector[2]}; }

  void build_data() const {
    const std::vector<std::optional<Float3>> normals = normals_by_vertex();
    for (size_t i = 0; i < positions_.size(); ++i)
      mesh_.add_vertex(widened(positions_[i]), widened(normals[i].value_or(Float3{})));
    std::vector<uint32_t> polygon;
    for (const Face& face : faces_) {
      polygon.clear();
      for (const Corner& corner : corners_of(face)) polygon.push_back(corner.vertex);
      mesh_.add_polygon(polygon);
    }
  }

  /// tinyobjloader reports no smoothing groups, and cuts names at their spaces. `text` has its comments, since a name
  /// may hold a '#'.
  void read_groups(std::string_view text, ObjMaterials& materials) {
    std::string_view material;
    std::string_view group;
    auto face = faces_.begin();
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = take_line(rest);
      const std::string_view keyword = take_word(line, " \t");
      if (keyword == "mtllib") materials.add_libraries(trimmed(line));
      if (keyword == "usemtl") material = trimmed(line);
      if (keyword == "s") group = take_word(line, " \t#");
      if (group == "off" || group == "0") group = {};
      for (; face != faces_.end() && (rest.empty() || face->offset < text.size() - rest.size()); ++face)
        std::tie(face->material, face->smoothing_group) = std::pair(material, group);
    }
  }

  /// Its length is twice the face's area.
  Vector normal_of(const Face& face) const {
    const auto at = [&](size_t i) { return widened(positions_[corners_of(face)[i].vertex]); };
    Vector sum{};
    for (size_t i = 2; i < face.count; ++i) sum = sum + cross(at(i - 1) - at(0), at(i) - at(0));
    return sum;
  }

  VertexPaint paint_of(const Corner& corner) const {
    const std::optional<glm::vec3>& color = colors_[corner.vertex];
    return {corner.uv < uvs_.size() ? uvs_[corner.uv] : glm::vec2(0),
            glm::vec4(color ? glm::convertSRGBToLinear(*color / color_unit_) : glm::vec3(1), 1)};
  }

  // Each corner is a vertex of its own, and the builder joins those that are equal.
  void build_model() {
    if (faces_.size() > max_model_triangles)
      file_.refuse(fmt::format("it is over the limit of {} triangles", max_model_triangles));
    const std::string text = file_.text();
    ObjMaterials materials(file_, mesh_);
    read_groups(text, materials);
    std::map<std::pair<std::string_view, uint32_t>, Vector> smooth_normals;
    for (const Face& face : faces_) {
      const Vector flat = normal_of(face);
      for (const Corner& corner : corners_of(face)) {
        if (face.smoothing_group.empty() || corner.normal != none) continue;
        Vector& sum = smooth_normals[{face.smoothing_group, corner.vertex}];
        sum = sum + flat;
      }
    }
    std::vector<uint32_t> polygon;
    std::string_view material;
    for (const Face& face : faces_) {
      if (face.material != std::exchange(material, face.material))
        mesh_.use_material(materials.named(std::string(material)));
      const Vector flat = normal_of(face);
      polygon.clear();
      for (const Corner& corner : corners_of(face)) {
        polygon.push_back(static_cast<uint32_t>(mesh_.vertex_count()));
        const Vector normal = corner.normal != none          ? widened(normals_[corner.normal])
                              : face.smoothing_group.empty() ? flat
                                                             : smooth_normals[{face.smoothing_group, corner.vertex}];
        mesh_.add_vertex(widened(positions_[corner.vertex]), normal, paint_of(corner));
      }
      mesh_.add_polygon(polygon);
    }
  }

  const DataFile& file_;
  MeshBuilder& mesh_;
  std::istringstream stream_;
  std::vector<Float3> positions_;
  std::vector<Float3> normals_;
  std::vector<glm::vec2> uvs_;
  std::vector<std::optional<glm::vec3>> colors_;
  float color_unit_ = 1;  // some files have bytes
  std::vector<Corner> corners_;
  std::vector<Face> faces_;
};

}  // namespace

void read_obj(const DataFile& file, MeshBuilder& mesh) { ObjReader(file, mesh).read(); }

}  // namespace polymote

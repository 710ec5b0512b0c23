// Collects a mesh file's vertices and triangles, within the limits.
#pragma once

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <span>
#include <vector>

#include "common/maths/vector.hpp"
#include "runtime/asset/data/data_file.hpp"
#include "runtime/asset/data/model.hpp"

namespace polymote {

/// A reader ignores whatever the use does not need, faults and all.
enum class MeshUse : uint8_t { data, model, textured_model };

/// A vertex's attributes that only a model has.
struct VertexPaint {
  glm::vec2 uv{0};     // from the top left
  glm::vec4 color{1};  // linear
};

struct MeshMaterial {
  Surface surface;
  glm::vec4 color{1};
  glm::mat3x2 uv_transform{1};
};

/// Its members throw Error.
class MeshBuilder {
 public:
  MeshBuilder(const DataFile& file, MeshUse use) : file_(file), use_(use) {}

  bool is_model() const { return use_ != MeshUse::data; }
  bool wants_images() const { return use_ == MeshUse::textured_model; }

  size_t vertex_count() const { return positions_[0].size(); }
  /// The normal may have any length. It is zero where the triangles are flat.
  void add_vertex(const Vector& position, const Vector& normal, const VertexPaint& paint = {});
  /// The corners are vertices that have been added, anticlockwise from the front.
  void add_triangle(uint32_t a, uint32_t b, uint32_t c);
  /// It may be concave.
  void add_polygon(std::span<const uint32_t> corners);

  /// For the triangles that follow.
  void use_material(const MeshMaterial& material);
  /// An image that is inside the mesh's file.
  std::shared_ptr<const ModelImage> add_image(std::string name, std::string_view bytes);
  /// An image that the file `user` names. If it is not there, it may be beside `user`, as after a move from the
  /// computer that exported it.
  std::shared_ptr<const ModelImage> add_image_file(const std::filesystem::path& user, std::string name);
  void warn(std::string message) { warning_ = {Severity::warning, file_.named_at, std::move(message)}; }

  Data finish() &&;
  Model finish_model() &&;

 private:
  /// Triangles that have one material. They end where the next run starts.
  struct MaterialRun {
    size_t first_corner = 0;
    MeshMaterial material;
  };

  Vector position(uint32_t vertex) const;
  void require_triangles() const;
  pm_mesh_vertex model_vertex(size_t corner, const MeshMaterial& material) const;

  const DataFile& file_;
  MeshUse use_;
  std::array<std::vector<float>, 4> positions_;
  std::array<std::vector<float>, 3> normals_;
  bool has_normals_ = false;
  std::vector<uint32_t> corners_;

  // Only a model has these.
  std::vector<VertexPaint> paints_;
  std::vector<MaterialRun> runs_{{}};
  std::map<std::filesystem::path, std::shared_ptr<const ModelImage>> image_files_;
  size_t image_bytes_ = 0;
  std::optional<Diagnostic> warning_;
};

/// The file's contents or its extension decide the format. These throw Error.
void read_mesh(const DataFile& file, MeshBuilder& mesh);
void read_obj(const DataFile& file, MeshBuilder& mesh);
void read_gltf(const DataFile& file, MeshBuilder& mesh);

}  // namespace polymote

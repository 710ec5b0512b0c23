// The base colours and base textures of the MTL files that an OBJ file names.
#pragma once

#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "runtime/asset/data/mesh_builder.hpp"

namespace polymote {

/// It reads only the images of the materials that are asked for. Its members throw Error.
class ObjMaterials {
 public:
  ObjMaterials(const DataFile& file, MeshBuilder& mesh) : file_(file), mesh_(mesh) {}

  /// `names` is the rest of a `mtllib` line: one name, which may have spaces, or several.
  void add_libraries(std::string_view names);
  /// Plain white, with a warning, if no library has it.
  MeshMaterial named(const std::string& name);

 private:
  struct Entry {
    /// One statement of the material. The keyword is in lower case.
    void read(std::string_view keyword, std::string_view arguments, const DataFile& file, uint32_t line);

    MeshMaterial material;
    std::filesystem::path library;
    glm::vec3 color{1};
    std::optional<float> opacity;
    std::string texture, mask;  // empty if there is none
  };

  /// False if there is no such file.
  bool add_library(const std::filesystem::path& name);

  const DataFile& file_;
  MeshBuilder& mesh_;
  std::set<std::filesystem::path> libraries_;
  std::map<std::string, Entry> entries_;
};

}  // namespace polymote

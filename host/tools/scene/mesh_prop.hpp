// A prop that is a mesh or a height field, copied from the runtime's reading of it.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "common/maths/vector.hpp"

namespace polymote {

class Client;
class TableReader;

struct PropMesh {
  struct Part {
    pm_mesh_part range;  // without its texture
    pm_texture texture;
    std::vector<uint16_t> pixels;  // PM_PIXELS_LINEAR16
  };

  std::vector<pm_mesh_vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Part> parts;
  std::vector<std::filesystem::path> files;
};

/// It is placed as a collider of the same keys is.
struct MeshProp {
  std::shared_ptr<const PropMesh> mesh;
  Vector position{};
  Vector size{1, 1, 1};
  std::array<double, 3> color{1, 1, 1};
};

/// Where a view's meshes come from.
struct PropSource {
  Client& client;
  std::filesystem::path file;
  bool is_effect = false;  // so a prop may name its [data]
  std::string_view text;   // the effect's, in place of the file's, unless it is empty
};

/// Throws Error.
MeshProp read_mesh_prop(TableReader& table, bool height_field, const PropSource& source);

}  // namespace polymote

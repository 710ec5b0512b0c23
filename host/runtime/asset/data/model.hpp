// A mesh as it is drawn: with normals, texture coordinates, colours and textures.
#pragma once

#include <polymote/draw_list.h>

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/diagnostic.hpp"
#include "common/files/file_system.hpp"
#include "runtime/asset/data/data.hpp"

namespace polymote {

struct DataFile;
struct Setting;

inline constexpr size_t max_model_triangles = 1'000'000;
inline constexpr size_t max_model_parts = 32;

/// The bytes of an image file, which may have been inside the mesh's.
struct ModelImage {
  std::string name;  // such as "the texture 'bark.png'"
  std::string bytes;
};

/// What a mesh's triangles must share to be drawn at once. Materials that differ only in colour do.
struct Surface {
  bool operator==(const Surface&) const = default;

  std::shared_ptr<const ModelImage> image;  // null if there is none
  std::optional<float> alpha_cutoff;        // the image's alpha is 1 from here on, and 0 below
  std::array<uint8_t, 2> wrap{PM_WRAP_REPEAT, PM_WRAP_REPEAT};
  bool nearest = false;
  bool double_sided = false;
};

struct Model {
  struct Part {
    Surface surface;
    uint32_t first_index = 0;
    uint32_t index_count = 0;
  };

  /// How far its farthest vertex is from its origin.
  double radius() const;

  std::vector<pm_mesh_vertex> vertices;
  std::vector<uint32_t> indices;
  std::vector<Part> parts;
  std::optional<Diagnostic> warning;
};

/// Each of these two is one unit across.
Model cube_model();
Model sphere_model();
/// One unit wide and deep, centred on the origin, with the image's red as its height.
Model height_field_model(const Data& image);

/// A bare word names a built-in mesh, as it does a texture. These throw Error.
std::shared_ptr<const Model> read_model(FileSystem& files, const Setting& setting, bool with_images);
std::shared_ptr<const Model> read_model(const DataFile& file, bool with_images);

}  // namespace polymote

// The base colours and base textures of a glTF file's materials.
#pragma once

#include <map>

#include "runtime/asset/data/gltf_file.hpp"
#include "runtime/asset/data/mesh_builder.hpp"

namespace polymote {

struct GltfMaterial : MeshMaterial {
  int uv_set = 0;
};

/// It reads only the materials and the images that are asked for. Its members throw Error.
class GltfMaterials {
 public:
  GltfMaterials(const DataFile& file, const GltfFile& gltf, MeshBuilder& mesh)
      : file_(file), gltf_(gltf), model_(gltf.model()), mesh_(mesh) {}

  /// -1 is the default material.
  const GltfMaterial& at(int index);

 private:
  GltfMaterial read(const tinygltf::Material& from);
  void read_texture(int index, Surface& surface);
  std::shared_ptr<const ModelImage> read_image(int index);

  const DataFile& file_;
  const GltfFile& gltf_;
  const tinygltf::Model& model_;
  MeshBuilder& mesh_;
  std::map<int, GltfMaterial> materials_{{-1, {{{.alpha_cutoff = 0}}}}};
  std::map<int, std::shared_ptr<const ModelImage>> images_;
};

}  // namespace polymote

#include "runtime/asset/data/gltf_materials.hpp"

#include <charconv>
#include <cmath>

#include "common/text/text.hpp"

namespace polymote {
namespace {

using tinygltf::Value;

/// A null value if there is no such member.
const Value& member_of(const Value& object, const std::string& key) {
  static const Value none;
  return object.Has(key) ? object.Get(key) : none;
}

const Value& extension_of(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const Value none;
  const auto found = extensions.find(name);
  return found != extensions.end() ? found->second : none;
}

int index_or(const Value& value, int fallback) { return value.IsInt() ? value.GetNumberAsInt() : fallback; }

float float_or(const Value& value, float fallback) {
  return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : fallback;
}

template <int count>
glm::vec<count, float> floats_or(const Value& list, float fallback) {
  glm::vec<count, float> numbers(fallback);
  for (int i = 0; i < count && list.ArrayLen() == count; ++i) numbers[i] = float_or(list.Get(i), fallback);
  return numbers;
}

/// From KHR_texture_transform.
glm::mat3x2 uv_transform_of(const Value& transform) {
  const float angle = float_or(member_of(transform, "rotation"), 0);
  const glm::vec2 scale = floats_or<2>(member_of(transform, "scale"), 1);
  return {scale.x * glm::vec2(std::cos(angle), -std::sin(angle)), scale.y * glm::vec2(std::sin(angle), std::cos(angle)),
          floats_or<2>(member_of(transform, "offset"), 0)};
}

uint8_t wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return PM_WRAP_CLAMP;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? PM_WRAP_MIRROR : PM_WRAP_REPEAT;
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t at = 0; at < uri.size(); ++at) {
    uint8_t code = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(&uri[at + 1], &uri[at] + 3, code, 16).ptr == &uri[at] + 3;
    text += escaped ? static_cast<char>(code) : uri[at];
    if (escaped) at += 2;
  }
  return text;
}

}  // namespace

const GltfMaterial& GltfMaterials::at(int index) {
  if (!materials_.contains(index)) materials_[index] = read(gltf_.at(model_.materials, index, "material"));
  return materials_[index];
}

GltfMaterial GltfMaterials::read(const tinygltf::Material& from) {
  const tinygltf::PbrMetallicRoughness& base = from.pbrMetallicRoughness;
  GltfMaterial material{{{.double_sided = from.doubleSided}}, base.baseColorTexture.texCoord};
  for (int i = 0; i < 4 && base.baseColorFactor.size() == 4; ++i)
    material.color[i] = static_cast<float>(base.baseColorFactor[i]);
  int texture = base.baseColorTexture.index;
  if (const Value& older = extension_of(from.extensions, "KHR_materials_pbrSpecularGlossiness"); older.IsObject()) {
    material.color = floats_or<4>(member_of(older, "diffuseFactor"), 1);
    texture = index_or(member_of(member_of(older, "diffuseTexture"), "index"), -1);
  }
  if (from.alphaMode != "BLEND")
    material.surface.alpha_cutoff = from.alphaMode == "MASK" ? static_cast<float>(from.alphaCutoff) : 0;

  const Value& transform = extension_of(base.baseColorTexture.extensions, "KHR_texture_transform");
  material.uv_transform = uv_transform_of(transform);
  material.uv_set = index_or(member_of(transform, "texCoord"), material.uv_set);
  if (texture != -1) read_texture(texture, material.surface);
  return material;
}

void GltfMaterials::read_texture(int index, Surface& surface) {
  const tinygltf::Texture& texture = gltf_.at(model_.textures, index, "texture");
  if (texture.sampler != -1) {
    const tinygltf::Sampler& sampler = gltf_.at(model_.samplers, texture.sampler, "sampler");
    surface.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    surface.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  if (!mesh_.wants_images()) return;
  const int image = index_or(member_of(extension_of(texture.extensions, "EXT_texture_webp"), "source"), texture.source);
  if (image == -1)
    file_.refuse(fmt::format("texture {} has no PNG, JPEG or WebP image; export it with one of those", index));
  if (!images_.contains(image)) images_[image] = read_image(image);
  surface.image = images_[image];
}

std::shared_ptr<const ModelImage> GltfMaterials::read_image(int index) {
  const tinygltf::Image& image = gltf_.at(model_.images, index, "image");
  if (!image.uri.empty()) return mesh_.add_image_file(file_.path, percent_decoded(image.uri));
  const std::span<const unsigned char> bytes = image.bufferView != -1 ? gltf_.bytes_of(image.bufferView) : image.image;
  return mesh_.add_image(fmt::format("image {} of {}", index, file_.name()),
                         {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace polymote

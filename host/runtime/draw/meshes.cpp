// The members of MaterialLibrary that load meshes and their textures.
#include <fmt/core.h>

#include "runtime/asset/data/model.hpp"
#include "runtime/asset/images/texture_files.hpp"
#include "runtime/draw/content_pool.hpp"
#include "runtime/draw/materials.hpp"

namespace polymote::drawing {
namespace {

template <class Item>
uint64_t id_of_array(const std::vector<Item>& items) {
  return id_of({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
}

}  // namespace

Texture MaterialLibrary::describe(const Surface& surface, const Location& named_at, const TextureUse& use) {
  Texture texture = use.blank();
  const images::TexelForm form = use.form;
  const std::shared_ptr<const ModelImage> image = surface.image;
  if (!image) {
    texture.id ^= id_of("white");
    texture.decode = [=] {
      const float plain = form.values == images::TexelForm::Values::normals ? 0.5F : 1;
      return images::Texels{{1, 1}, {images::Texels::value_of(plain, plain, 1, 1)}};
    };
    return texture;
  }
  const std::optional<float> cutoff = surface.alpha_cutoff;
  texture.id ^= id_of(fmt::format("{} {}", id_of(image->bytes), cutoff.value_or(-1)));
  texture.decode = [=] { return images::decode_texels(image->bytes, image->name, named_at, form, cutoff); };
  return texture;
}

std::shared_ptr<const Mesh> MaterialLibrary::load_mesh(const Look& look, FileSystem& files) {
  const Model& model = *look.mesh;
  Mesh mesh{{.vertices = model.vertices.data(),
             .vertex_count = model.vertices.size(),
             .indices = model.indices.data(),
             .index_count = model.indices.size(),
             .part_count = model.parts.size(),
             .radius = static_cast<float>(look.mesh_radius)},
            look.mesh};
  std::string content = fmt::format("{} {}", id_of_array(model.vertices), id_of_array(model.indices));
  const TextureUse use =
      TextureUse::own(look, look.has_own_texture && std::holds_alternative<BuiltInTexture>(look.texture));
  const std::optional<Texture> own =
      look.has_own_texture ? std::optional(describe(files, look.texture, look.texture_where, use)) : std::nullopt;
  for (const auto& [surface, first, count] : model.parts) {
    Texture texture = own ? *own : describe(surface, look.mesh_where, use);
    texture.nearest = surface.nearest || look.filter == Filter::nearest;
    if (!look.flipbook) std::ranges::copy(surface.wrap, std::begin(texture.wrap));
    const pm_texture& shown = *mesh.owned_textures.emplace_back(intern(std::move(texture)));
    mesh.owned_parts.push_back({first, count, &shown, surface.double_sided});
    content += fmt::format(" {} {} {}", count, shown.id, surface.double_sided);
  }
  mesh.id = id_of(content);
  return shared(meshes_, mesh.id, [&] {
    const auto made = std::make_shared<Mesh>(std::move(mesh));
    for (const pm_mesh_part& part : made->owned_parts) made->part_pointers.push_back(&part);
    made->parts = made->part_pointers.data();
    return made;
  });
}

}  // namespace polymote::drawing

#include "runtime/draw/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "runtime/asset/images/built_in_textures.hpp"
#include "runtime/asset/images/texture_files.hpp"
#include "runtime/draw/content_pool.hpp"

namespace polymote::drawing {
namespace {

Material material_of(const Look& look, Align align, std::shared_ptr<Texture> texture,
                     const std::optional<UserShader>& shader) {
  const bool ribbon = align == Align::beam;
  const Flipbook book = ribbon ? Flipbook{} : look.flipbook.value_or(Flipbook{});
  return {{.kind = ribbon ? PM_DRAW_RIBBONS : PM_DRAW_SPRITES,
           .blend = static_cast<uint32_t>(ribbon && look.blend == Blend::opaque ? Blend::alpha : look.blend),
           .align = static_cast<uint32_t>(align),
           .stretch = ribbon ? 0 : static_cast<float>(look.stretch),
           .soft = static_cast<float>(look.soft),
           .texture = texture.get(),
           .columns = book.columns,
           .rows = book.rows,
           .frames = book.frames,
           .cross_fade = book.blend,
           .lit = look.lit && !ribbon,
           .pivot = {ribbon ? 0 : static_cast<float>(look.pivot[0] - 0.5),
                     ribbon ? 0 : static_cast<float>(0.5 - look.pivot[1])},
           .depth_bias = static_cast<float>(look.depth_bias)},
          std::move(texture),
          shader};
}

glm::vec3 flipbook_pace(const Look& look) {
  const Flipbook book = look.flipbook.value_or(Flipbook{});
  const auto frames = static_cast<float>(book.frames);
  // One that cross-fades ends on its last frame, and not on the way back to its first.
  return {static_cast<float>(book.rate), !book.over_life ? 0 : book.blend ? frames - 1 : frames, frames};
}

/// Whether a mix has room for one more part. It has only one shader, since two could use the same names.
bool has_room(std::span<const SharedMaterial> parts, const Material& added) {
  std::set<const pm_texture*> textures{added.texture};
  for (const SharedMaterial& part : parts) {
    if (part->owned_shader && added.owned_shader) return false;
    textures.insert(part->texture);
  }
  return parts.size() < PM_MAX_PARTS && textures.size() <= PM_MAX_PART_TEXTURES;
}

}  // namespace

LifeCurves::LifeCurves(const Look& look) {
  size_t index = 0;
  const Curve none;
  for (const Curve* curve :
       {&look.size_over_life, &look.alpha_over_life, &look.color_over_life, look.trail ? &look.trail->color : &none}) {
    double start = -1;
    for (const auto& [end, value] : curve->points) {
      constexpr double shortest = 1e-30;  // a step
      Ramp& ramp =
          ramps.emplace_back(Ramp{static_cast<float>(end), static_cast<float>(1 / std::max(end - start, shortest))});
      std::ranges::copy(value, ramp.value.begin());
      start = end;
    }
    starts.at(++index) = static_cast<int>(ramps.size());
  }
}

std::shared_ptr<LoadedLooks> MaterialLibrary::load(const EffectDescription& effect, std::shared_ptr<FileSystem> files) {
  auto looks = std::make_shared<LoadedLooks>(LoadedLooks{.files = std::move(files)});
  try {
    for (const EmitterDescription& emitter : effect.emitters) {
      looks->emitters.push_back(load(emitter, effect.params, *looks->files));
    }
  } catch (const Error& error) {
    looks->emitters.clear();
    looks->failure = looks->files->quoted(error.diagnostic());
  }
  looks_.push_back(looks);
  mixes_stale_ = true;
  return looks;
}

LoadedLook MaterialLibrary::load(const EmitterDescription& emitter, std::span<const Param> params, FileSystem& files) {
  const Look& look = emitter.look;
  LoadedLook loaded{LifeCurves(look), files};
  if (!look.shader.empty()) loaded.shader.emplace(files, look.shader, params, emitter.paths);
  const auto material_for = [&](Align align, const TextureSource& texture, const Location& named_at,
                                const std::optional<UserShader>& shader, const RibbonShape& shape) {
    Material material = material_of(look, align, intern(describe(files, texture, named_at, look.blend)), shader);
    material.cross_section = align == Align::beam && texture == TextureSource(BuiltInTexture::dot);
    material.in_plane = shape.normal.has_value();
    return intern(std::move(material));
  };
  (look.align == Align::beam ? loaded.beam : loaded.sprites) =
      look.mesh ? mesh_material(look, files, loaded.shader)
                : material_for(look.align, look.texture, look.texture_where, loaded.shader, look.beam.shape);
  if (look.trail)
    loaded.trail = material_for(Align::beam, look.trail->texture, look.trail->texture_where, {}, look.trail->shape);
  loaded.additive = look.blend == Blend::additive;
  loaded.opaque = look.blend == Blend::opaque;
  if (look.mesh) loaded.triangles = static_cast<uint32_t>(loaded.sprites->mesh->index_count / 3);
  loaded.sort = look.sort;
  loaded.pace = flipbook_pace(look);
  if (loaded.sprites && !loaded.opaque) loaded.group_name = look.sort_group;  // depth orders what is opaque
  return loaded;
}

// Its records have the whole of their rotation, whatever the look aligns them to.
SharedMaterial MaterialLibrary::mesh_material(const Look& look, FileSystem& files,
                                              const std::optional<UserShader>& shader) {
  const std::shared_ptr<const Mesh> mesh = load_mesh(look, files);
  const auto with = [&](const std::shared_ptr<Texture>& texture) {
    Material material = material_of(look, Align::oriented, texture, shader);
    material.kind = PM_DRAW_MESHES;
    material.mesh = mesh.get();
    material.owned_mesh = mesh;
    return material;
  };
  Material whole = with(mesh->owned_textures[0]);
  for (const std::shared_ptr<Texture>& texture : mesh->owned_textures)
    whole.by_mesh_part.push_back(texture != whole.owned_texture ? intern(with(texture)) : nullptr);
  return intern(std::move(whole));
}

Texture MaterialLibrary::describe(FileSystem& files, const TextureSource& source, const Location& named_at,
                                  Blend blend) {
  Texture texture{};
  if (const auto* file = std::get_if<std::filesystem::path>(&source)) {
    const std::string& bytes = images::read_image_file(files, *file, named_at);
    const bool premultiplied = blend == Blend::premultiplied;
    const std::string name = fmt::format("the texture '{}'", file->string());
    texture.id = id_of(bytes) ^ static_cast<uint64_t>(premultiplied);
    texture.decode = [=] { return images::decode_texels(bytes, name, named_at, premultiplied); };
  } else {
    const BuiltInTexture which = std::get<BuiltInTexture>(source);
    texture.id = id_of(fmt::format("built-in texture {}", static_cast<int>(which)));
    texture.decode = [=] { return images::built_in_texels(which); };
    texture.smooth = which == BuiltInTexture::dot || which == BuiltInTexture::spark;
    texture.coarsest_side = texture.smooth ? 16 : 4;
  }
  return texture;
}

std::shared_ptr<Texture> MaterialLibrary::intern(Texture texture) {
  texture.id = id_of(fmt::format("{} {} {} {}", texture.id, texture.nearest, texture.wrap[0], texture.wrap[1]));
  return shared(textures_, texture.id, [&] {
    texture.unclaimed = texture.decode();
    texture.width = texture.unclaimed.size.width;
    texture.height = texture.unclaimed.size.height;
    texture.mip_levels = std::bit_width(std::max(texture.width, texture.height) / texture.coarsest_side);
    return std::make_shared<Texture>(std::move(texture));
  });
}

SharedMaterial MaterialLibrary::intern(Material material) {
  std::string content = fmt::format("{} {} {} {} {} {} {} {} {} {}", material.blend, material.align, material.stretch,
                                    material.soft, material.texture->id, material.columns, material.rows,
                                    material.frames, material.cross_fade, material.cross_section);
  content += fmt::format(" {} {} {} {} {}", material.in_plane, material.lit, material.pivot[0], material.pivot[1],
                         material.depth_bias);
  if (material.mesh != nullptr) content += fmt::format(" mesh {}", material.mesh->id);
  if (const auto& shader = material.owned_shader)
    content += fmt::format("\n{}\n{}", shader->file().native(), shader->source());
  for (const pm_material* part : material.part_pointers) content += fmt::format(" {}", part->id);
  material.id = id_of(content);
  return shared(materials_, material.id, [&] {
    const auto made = std::make_shared<Material>(std::move(material));
    const std::optional<UserShader>& shader = made->owned_shader;
    made->shader = shader ? shader->source().c_str() : "";
    made->shader_file = shader ? shader->file().c_str() : "";
    made->param_count = shader ? shader->params_used().size() : 0;
    if (made->part_pointers.empty()) made->part_pointers.push_back(made.get());
    made->parts = made->part_pointers.data();
    made->part_count = made->part_pointers.size();
    return made;
  });
}

void MaterialLibrary::update_mixes() {
  mixes_stale_ |= std::erase_if(looks_, [](const auto& looks) { return looks.expired(); }) > 0;
  if (!mixes_stale_) return;
  std::map<std::pair<std::string, Sort>, std::vector<LoadedLook*>> groups;
  std::vector<LoadedLook*> common;
  for (const auto& looks : looks_) {
    for (LoadedLook& look : looks.lock()->emitters) {
      look.mixed = look.sprites;
      look.part = 0;
      if (!look.group_name.empty()) {
        groups[{look.group_name, look.sort}].push_back(&look);
      } else if (look.sprites && !look.shader && !look.opaque && look.triangles == 0) {
        common.push_back(&look);
      }
    }
  }
  for (size_t number = 0; auto& [key, members] : groups) {
    for (LoadedLook* look : members) look->group = number;
    std::erase_if(members, [](const LoadedLook* look) { return look->triangles > 0; });
    mix(members);
    ++number;
  }
  mix(common);
  for (uint32_t index = 0; const auto& [id, known] : materials_) {
    if (const SharedMaterial material = known.lock()) material->index = index++;
  }
  mixes_stale_ = false;
}

void MaterialLibrary::mix(std::span<LoadedLook* const> group) {
  while (!group.empty()) {
    std::vector<SharedMaterial> parts;
    size_t taken = 0;
    for (LoadedLook* look : group) {
      const auto part = static_cast<uint8_t>(std::ranges::find(parts, look->sprites) - parts.begin());
      if (part == parts.size()) {
        if (!has_room(parts, *look->sprites)) break;
        parts.push_back(look->sprites);
      }
      look->part = part;
      ++taken;
    }
    Material mix{{.kind = PM_DRAW_SPRITES, .texture = parts[0]->texture}};
    for (const SharedMaterial& part : parts) mix.part_pointers.push_back(part.get());
    const SharedMaterial mixed = parts.size() == 1 ? parts[0] : intern(std::move(mix));
    for (LoadedLook* look : group.first(taken)) look->mixed = mixed;
    group = group.subspan(taken);
  }
}

}  // namespace polymote::drawing

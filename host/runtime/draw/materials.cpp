#include "runtime/draw/materials.hpp"

#include <fmt/core.h>
#include <polymote/draft/drawing.h>

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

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
           .depth_bias = static_cast<float>(look.depth_bias),
           .srgb = look.color_space == ColorSpace::srgb,
           .distortion = look.blend == Blend::distort ? static_cast<float>(look.distortion) : 0},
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
  size_t shader_textures = added.shader_texture_count;
  for (const SharedMaterial& part : parts) {
    if (part->owned_shader && added.owned_shader) return false;
    textures.insert(part->texture);
    shader_textures += part->shader_texture_count;
  }
  return parts.size() < PM_MAX_PARTS && textures.size() + shader_textures <= PM_MAX_PART_TEXTURES;
}

/// One blend state serves the first three blends.
uint32_t blend_state_of(const pm_material& material) {
  return material.blend <= PM_BLEND_PREMULTIPLIED ? uint32_t{PM_BLEND_ALPHA} : material.blend;
}

bool reads_scene_color(const LoadedLook& look) {
  return look.shader && (look.shader->reads() & PM_READS_SCENE_COLOR) != 0;
}

uint32_t needs_of(const Look& look, const LoadedLook& loaded) {
  return (look.blend >= Blend::multiply || reads_scene_color(loaded) ? PM_DRAFT_NEEDS_BACKDROP : 0) |
         (loaded.srgb ? PM_DRAFT_NEEDS_SRGB : 0);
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
      looks->needs |= needs_of(emitter.look, looks->emitters.back());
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
  if (!look.shader.empty()) loaded.shader.emplace(files, emitter, params);
  const auto material_for = [&](Align align, const TextureSource& texture, const Location& named_at,
                                const std::optional<UserShader>& shader, const RibbonShape& shape) {
    const TextureUse use = TextureUse::own(look, std::holds_alternative<BuiltInTexture>(texture));
    Material material = material_of(look, align, intern(describe(files, texture, named_at, use)), shader);
    add_shader_textures(material, look, files);
    material.cross_section = align == Align::beam && texture == TextureSource(BuiltInTexture::dot);
    material.in_plane = shape.normal.has_value();
    return intern(std::move(material));
  };
  (look.align == Align::beam ? loaded.beam : loaded.sprites) =
      look.mesh ? mesh_material(look, files, loaded.shader)
                : material_for(look.align, look.texture, look.texture_where, loaded.shader, look.beam.shape);
  if (look.trail)
    loaded.trail = material_for(Align::beam, look.trail->texture, look.trail->texture_where, {}, look.trail->shape);
  loaded.srgb = look.color_space == ColorSpace::srgb;
  loaded.distorts = look.blend == Blend::distort;
  loaded.additive = look.blend == Blend::additive && !loaded.srgb && !reads_scene_color(loaded);
  loaded.opaque = look.blend == Blend::opaque;
  if (look.mesh) loaded.triangles = static_cast<uint32_t>(loaded.sprites->mesh->index_count / 3);
  loaded.sort = look.sort;
  loaded.pace = flipbook_pace(look);
  // Depth orders what is opaque. Each run of distorting sprites within a group would need a copy of the picture.
  if (loaded.sprites && !loaded.opaque && !loaded.distorts) loaded.group_name = look.sort_group;
  return loaded;
}

// Its records have the whole of their rotation, whatever the look aligns them to.
SharedMaterial MaterialLibrary::mesh_material(const Look& look, FileSystem& files,
                                              const std::optional<UserShader>& shader) {
  const std::shared_ptr<const Mesh> mesh = load_mesh(look, files);
  const auto with = [&](const std::shared_ptr<Texture>& texture) {
    Material material = material_of(look, Align::oriented, texture, shader);
    add_shader_textures(material, look, files);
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

MaterialLibrary::TextureUse MaterialLibrary::TextureUse::own(const Look& look, bool is_built_in) {
  using Values = images::TexelForm::Values;
  const bool nearest = look.filter == Filter::nearest;
  if (look.blend == Blend::distort) return {.form = {Values::normals}, .nearest = nearest};
  const bool srgb = look.color_space == ColorSpace::srgb;
  const bool is_premultiplied = look.blend == Blend::premultiplied && !is_built_in;
  return {{srgb ? Values::stored : Values::light, !is_premultiplied}, srgb, nearest};
}

MaterialLibrary::TextureUse MaterialLibrary::TextureUse::named(const Look& look, const NamedTexture& texture) {
  using Values = images::TexelForm::Values;
  const bool srgb = look.color_space == ColorSpace::srgb;
  return {
      {srgb || !texture.is_color ? Values::stored : Values::light, false}, srgb, look.filter == Filter::nearest, true};
}

Texture MaterialLibrary::TextureUse::blank() const {
  Texture texture{};
  texture.id = id_of(fmt::format("{} {} {}", static_cast<int>(form.values), form.times_alpha, srgb));
  texture.wrap[0] = texture.wrap[1] = repeats ? PM_WRAP_REPEAT : PM_WRAP_CLAMP;
  texture.nearest = nearest;
  texture.srgb = srgb;
  return texture;
}

void MaterialLibrary::add_shader_textures(Material& material, const Look& look, FileSystem& files) {
  if (!material.owned_shader) return;
  for (const NamedTexture& named : look.textures) {
    material.owned_shader_textures.push_back(
        intern(describe(files, named.source, named.where, TextureUse::named(look, named))));
  }
}

Texture MaterialLibrary::describe(FileSystem& files, const TextureSource& source, const Location& named_at,
                                  const TextureUse& use) {
  Texture texture = use.blank();
  const images::TexelForm form = use.form;
  if (const auto* file = std::get_if<std::filesystem::path>(&source)) {
    const std::string& bytes = images::read_image_file(files, *file, named_at);
    const std::string name = fmt::format("the texture '{}'", file->string());
    texture.id ^= id_of(bytes);
    texture.decode = [=] { return images::decode_texels(bytes, name, named_at, form); };
  } else {
    const BuiltInTexture which = std::get<BuiltInTexture>(source);
    texture.id ^= id_of(fmt::format("built-in texture {}", static_cast<int>(which)));
    texture.decode = [=] { return images::built_in_texels(which, form); };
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
    texture.mip_levels =
        texture.nearest ? 1 : std::bit_width(std::max(texture.width, texture.height) / texture.coarsest_side);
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
  content += fmt::format(" {} {}", material.srgb, material.distortion);
  for (const auto& texture : material.owned_shader_textures) content += fmt::format(" {}", texture->id);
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
    made->shader_reads = shader ? shader->reads() : 0;
    made->attribute_count = shader ? shader->attributes_used().size() : 0;
    for (const auto& texture : made->owned_shader_textures) made->shader_texture_pointers.push_back(texture.get());
    made->shader_textures = made->shader_texture_pointers.data();
    made->shader_texture_count = made->shader_texture_pointers.size();
    if (made->part_pointers.empty()) made->part_pointers.push_back(made.get());
    made->parts = made->part_pointers.data();
    made->part_count = made->part_pointers.size();
    return made;
  });
}

void MaterialLibrary::update_mixes() {
  mixes_stale_ |= std::erase_if(looks_, [](const auto& looks) { return looks.expired(); }) > 0;
  if (!mixes_stale_) return;
  std::map<std::tuple<std::string, Sort, bool>, std::vector<LoadedLook*>> groups;
  std::vector<LoadedLook*> common;
  for (const auto& looks : looks_) {
    for (LoadedLook& look : looks.lock()->emitters) {
      look.mixed = look.sprites;
      look.part = 0;
      if (!look.group_name.empty()) {
        groups[{look.group_name, look.sort, look.srgb}].push_back(&look);
      } else if (look.sprites && !look.shader && !look.opaque && look.triangles == 0) {
        common.push_back(&look);
      }
    }
  }
  for (size_t number = 0; auto& [key, members] : groups) {
    for (LoadedLook* look : members) look->group = number;
    std::erase_if(members, [](const LoadedLook* look) { return look->triangles > 0; });
    mix_alike(members);
    ++number;
  }
  mix_alike(std::move(common));
  for (uint32_t index = 0; const auto& [id, known] : materials_) {
    if (const SharedMaterial material = known.lock()) material->index = index++;
  }
  mixes_stale_ = false;
}

// The parts of a mix share one blend state, colour space, filter and strength of distortion.
void MaterialLibrary::mix_alike(std::vector<LoadedLook*> looks) {
  const auto state_of = [](const LoadedLook* look) {
    return std::tuple(blend_state_of(*look->sprites), look->sprites->srgb, look->sprites->texture->nearest,
                      look->sprites->distortion);
  };
  std::ranges::stable_sort(looks, {}, state_of);
  for (auto first = looks.begin(); first != looks.end();) {
    const auto end = std::ranges::upper_bound(first, looks.end(), state_of(*first), {}, state_of);
    mix({first, end});
    first = end;
  }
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
    Material mix{{.kind = PM_DRAW_SPRITES,
                  .blend = blend_state_of(*parts[0]),
                  .texture = parts[0]->texture,
                  .srgb = parts[0]->srgb,
                  .distortion = parts[0]->distortion}};
    for (const SharedMaterial& part : parts) mix.part_pointers.push_back(part.get());
    const SharedMaterial mixed = parts.size() == 1 ? parts[0] : intern(std::move(mix));
    for (LoadedLook* look : group.first(taken)) look->mixed = mixed;
    group = group.subspan(taken);
  }
}

}  // namespace polymote::drawing

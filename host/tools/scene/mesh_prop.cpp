#include "tools/scene/mesh_prop.hpp"

#include <fmt/core.h>
#include <polymote/draft/drawing.h>

#include <algorithm>

#include "common/toml/table_reader.hpp"
#include "tools/client/client.hpp"
#include "tools/scene/view.hpp"

namespace polymote {
namespace {

PropMesh copy_of_scenery(Client& client, const pm_draft_scenery_desc& desc) {
  const pm_draft_scenery& scenery = *client.call(pm_draft_read_scenery, &desc);
  const pm_mesh& mesh = *scenery.mesh;
  PropMesh copy{{mesh.vertices, mesh.vertices + mesh.vertex_count},
                {mesh.indices, mesh.indices + mesh.index_count},
                {},
                {scenery.files, scenery.files + scenery.file_count}};
  for (const pm_mesh_part* part : std::span(mesh.parts, mesh.part_count)) {
    const pm_texture& texture = *part->texture;
    const auto* pixels =
        static_cast<const uint16_t*>(client.call(pm_texture_pixels, texture.id, uint32_t{PM_PIXELS_LINEAR16}));
    copy.parts.push_back({{part->first_index, part->index_count},
                          texture,
                          {pixels, pixels + size_t{4} * texture.width * texture.height}});
  }
  return copy;
}

bool is_plain_white(const PropMesh& mesh) {
  const auto is_white = [](const pm_mesh_vertex& vertex) { return std::ranges::min(vertex.color) == 1; };
  const auto is_blank = [](const PropMesh::Part& part) { return std::ranges::min(part.pixels) == UINT16_MAX; };
  return std::ranges::all_of(mesh.vertices, is_white) && std::ranges::all_of(mesh.parts, is_blank);
}

}  // namespace

MeshProp read_mesh_prop(TableReader& table, bool height_field, const PropSource& source) {
  const char* const file_key = height_field ? "image" : "mesh";
  const Setting* const file = table.find(
      file_key, {.form = Form::file, .extensions = height_field ? ".png .jpg .webp .tga" : ".glb .gltf .obj"});
  const Setting* const data = table.find("data", {.form = Form::text});
  if ((file == nullptr) == (data == nullptr)) {
    throw Error(table.where(),
                fmt::format("this prop needs one of '{}', a file's name, and 'data', an entry of [data]", file_key));
  }
  if (data != nullptr && !source.is_effect)
    throw Error(data->where, fmt::format("a scene has no [data]; give the prop a file's name in '{}'", file_key));

  const Setting& name = data != nullptr ? *data : *file;
  pm_draft_scenery_desc desc{height_field, 0, name.string().c_str(), source.file.c_str(), name.where.line};
  const pm_tool_load_desc tool{.describe_only = true,
                               .text = source.text.empty() ? nullptr : source.text.data(),
                               .text_length = source.text.size()};
  if (data != nullptr) desc.effect = source.client.call(pm_tool_load, source.file.c_str(), nullptr, &tool);
  const auto unload = [&](const pm_effect_id* effect) { pm_unload(source.client.host(), *effect); };
  const std::unique_ptr<const pm_effect_id, decltype(unload)> loaded(data != nullptr ? &desc.effect : nullptr, unload);
  MeshProp prop{std::make_shared<const PropMesh>(copy_of_scenery(source.client, desc))};

  prop.position = table.vector("position", prop.position, {-max_stage_extent, max_stage_extent});
  prop.size = table.vector("size", prop.size, {min_stage_extent, max_stage_extent});
  prop.color = read_rgb(table, "color", is_plain_white(*prop.mesh) ? Prop().color : prop.color);
  return prop;
}

}  // namespace polymote

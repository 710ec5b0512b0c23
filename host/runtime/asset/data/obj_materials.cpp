#include "runtime/asset/data/obj_materials.hpp"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <sstream>

#include "common/text/text.hpp"

namespace polymote {
namespace {

/// With each material white until it says otherwise, since tinyobjloader's default is black. That would also take a
/// faulty number for 0.
std::string checked_mtl(const DataFile& file) {
  const std::string text = file.text();
  std::string checked;
  uint32_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    checked.append(line) += '\n';
    ++number;
    const std::string_view keyword = take_word(line, " \t");
    if (keyword == "newmtl") checked += "Kd 1 1 1\n";
    if (keyword != "Kd") continue;
    line = line.substr(0, line.find('#'));
    std::string_view level;  // one number is a grey
    checked += "Kd";
    for (int i = 0; i < 3; ++i) {
      if (const std::string_view word = take_word(line, " \t"); i == 0 || !word.empty()) level = word;
      if (!number_in(level)) file.refuse_line(number, not_a_number(level));
      checked.append(" ").append(level);
    }
    checked += '\n';
  }
  return checked;
}

}  // namespace

void ObjMaterials::add_libraries(std::string_view names) {
  if (add_library(names)) return;
  bool found = false;
  for (std::string_view rest = names, name; !(name = take_word(rest, " \t")).empty();) found |= add_library(name);
  // The two files are often renamed together.
  if (found || add_library(file_.path.filename().replace_extension(".mtl"))) return;
  mesh_.warn(fmt::format("{} is plain white, because its materials are in '{}', which is not beside it", file_.name(),
                         printable(names)));
}

bool ObjMaterials::add_library(const std::filesystem::path& name) {
  const DataFile library{file_.files, file_.files.resolve(file_.path.parent_path() / name).lexically_normal(),
                         "mesh's materials", file_.named_at};
  if (libraries_.contains(library.path)) return true;
  file_.files.check_links(library.path, {file_.path.string()});
  if (!file_.files.holds(library.path)) return false;
  libraries_.insert(library.path);

  std::istringstream stream(checked_mtl(library));
  std::map<std::string, int> indices;
  std::vector<tinyobj::material_t> materials;
  std::string ignored;
  tinyobj::LoadMtl(&indices, &materials, &stream, &ignored, &ignored);
  for (const tinyobj::material_t& from : materials) {
    // Some exporters write an opacity of 0 for every material.
    MeshMaterial material{.color = {1, 1, 1, from.dissolve > 0 ? from.dissolve : 1}};
    // They leave a grey or a black `Kd` beside a texture that replaces it.
    if (from.diffuse_texname.empty())
      material.color = {from.diffuse[0], from.diffuse[1], from.diffuse[2], material.color.a};
    const tinyobj::texture_option_t& options = from.diffuse_texopt;
    if (!from.diffuse_texname.empty()) {
      material.uv_transform = {options.scale[0],
                               0,
                               0,
                               options.scale[1],
                               options.origin_offset[0],
                               1 - options.scale[1] - options.origin_offset[1]};
      if (options.clamp) material.surface.wrap = {PM_WRAP_CLAMP, PM_WRAP_CLAMP};
    }
    material.surface.double_sided = !from.alpha_texname.empty();  // as leaves are
    entries_.try_emplace(std::string(trimmed(from.name)), Entry{material, library.path, from.diffuse_texname});
  }
  return true;
}

MeshMaterial ObjMaterials::named(const std::string& name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return {};
  auto& [material, library, texture] = found->second;
  if (mesh_.wants_images() && !texture.empty() && !material.surface.image)
    material.surface.image = mesh_.add_image_file(library, texture);
  return material;
}

}  // namespace polymote

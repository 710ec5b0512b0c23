// tinyobjloader does not read the MTL files. It takes a faulty number for 0, and a texture's name for the third number
// of "-s 2 2".
#include "runtime/asset/data/obj_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/text/text.hpp"

namespace polymote {
namespace {

std::string_view without_quotes(std::string_view name) {
  return name.size() > 1 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

/// Takes the numbers that `text` starts with, up to three. The rest keep their values.
size_t take_numbers(std::string_view& text, glm::vec3& numbers) {
  for (int count = 0; count < 3; ++count) {
    std::string_view rest = text;
    const std::optional<double> number = number_in(take_word(rest, " \t"));
    if (!number) return count;
    numbers[count] = static_cast<float>(*number);
    text = rest;
  }
  return 3;
}

/// What follows `map_Kd` or `map_d`: options, and then a name that may have spaces.
struct TextureStatement {
  explicit TextureStatement(std::string_view text) {
    constexpr std::array<std::string_view, 8> with_a_word{"-blendu", "-blendv",     "-cc",      "-clamp",
                                                          "-type",   "-colorspace", "-imfchan", "-texres"};
    constexpr std::array<std::string_view, 6> with_numbers{"-s", "-o", "-t", "-mm", "-bm", "-boost"};
    text = text.substr(0, text.find(" # "));  // a '#' that is not alone may be part of the name
    for (glm::vec3 ignored;;) {
      std::string_view rest = text;
      const std::string_view option = take_word(rest, " \t");
      if (std::ranges::count(with_numbers, option) > 0) {
        take_numbers(rest, option == "-s" ? scale : option == "-o" ? offset : ignored);
      } else if (std::ranges::count(with_a_word, option) > 0) {
        const std::string_view word = take_word(rest, " \t");
        if (option == "-clamp") clamp = word == "on";
      } else {
        break;
      }
      text = rest;
    }
    // Blender writes "." for an image that has no file.
    if (text = without_quotes(trimmed(text)); text != ".") name = text;
  }

  std::string name;  // empty if there is none
  glm::vec3 scale{1};
  glm::vec3 offset{0};
  bool clamp = false;
};

}  // namespace

void ObjMaterials::add_libraries(std::string_view names) {
  if (add_library(without_quotes(names))) return;
  bool found = false;
  for (std::string_view rest = names, name; !(name = take_word(rest, " \t")).empty();)
    found |= add_library(without_quotes(name));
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

  const std::string text = library.text();
  Entry unused;  // for what comes before the first material, and for a name that is taken
  Entry* entry = &unused;
  uint32_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_line(rest);
    ++number;
    const std::string keyword = lower_case(take_word(line, " \t"));
    if (keyword == "newmtl") {
      const auto [added, is_new] = entries_.try_emplace(std::string(trimmed(line)));
      entry = is_new ? &added->second : &unused;
      entry->library = library.path;
    } else {
      entry->read(keyword, line, library, number);
    }
  }
  return true;
}

void ObjMaterials::Entry::read(std::string_view keyword, std::string_view arguments, const DataFile& file,
                               uint32_t line) {
  const auto numbers = [&] {
    arguments = trimmed(arguments.substr(0, arguments.find('#')));
    if (arguments.starts_with("-halo")) take_word(arguments, " \t");
    glm::vec3 read(0);
    const size_t count = take_numbers(arguments, read);
    const std::string_view next = take_word(arguments, " \t");
    if (count == 0 || (count < 3 && !next.empty())) file.refuse_line(line, not_a_number(next));
    return count == 1 ? glm::vec3(read.x) : read;  // one number is a grey
  };
  if (keyword == "kd") color = numbers();
  if (keyword == "d") opacity = numbers().x;
  if (keyword == "tr" && !opacity) opacity = 1 - numbers().x;
  if (keyword == "map_d") mask = TextureStatement(arguments).name;
  if (keyword != "map_kd") return;
  const auto [name, scale, offset, clamp] = TextureStatement(arguments);
  texture = name;
  material.uv_transform = {scale.x, 0, 0, scale.y, offset.x, 1 - scale.y - offset.y};
  if (clamp) material.surface.wrap = {PM_WRAP_CLAMP, PM_WRAP_CLAMP};
}

MeshMaterial ObjMaterials::named(const std::string& name) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) {
    // Blender has this name for no material.
    if (!libraries_.empty() && !name.empty() && name != "(null)") {
      mesh_.warn(fmt::format("{} is white where it uses the material '{}', which is not in its MTL file", file_.name(),
                             printable(name)));
    }
    return {};
  }
  auto& [material, library, color, opacity, texture, mask] = found->second;
  // Exporters leave a grey or a black `Kd` beside a texture that replaces it, and some give every material an opacity
  // of 0.
  material.color = {texture.empty() ? color : glm::vec3(1), opacity > 0 ? *opacity : 1};
  material.surface.double_sided = !mask.empty();  // as leaves are
  if (!mesh_.wants_images()) return material;
  if (!texture.empty() && !material.surface.image) material.surface.image = mesh_.add_image_file(library, texture);
  if (!mask.empty() && mask != texture) {
    mesh_.warn(
        fmt::format("{} is not cut out by '{}', since a separate map_d is not read; put it in the alpha of the "
                    "map_Kd, and name that image in both",
                    file_.name(), printable(mask)));
  }
  return material;
}

}  // namespace polymote

#include "effect/read_look.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"

namespace polymote {
namespace {

constexpr Bounds place{-max_stage_extent, max_stage_extent};
constexpr Bounds length{min_stage_extent, max_stage_extent};
constexpr Bounds share{0, 1};
constexpr Bounds field_of_view{0.01, 3};

Rgb read_rgb(const Setting& setting) {
  const auto [red, green, blue, alpha] = setting.color();
  if (alpha != 1) setting.refuse("a colour without alpha");
  return {red, green, blue};
}

Rgb read_rgb(TableReader& table, std::string_view key, const Rgb& fallback) {
  const Setting* setting = table.find(key);
  return setting != nullptr ? read_rgb(*setting) : fallback;
}

const Setting& required(TableReader& table, std::string_view key, std::string_view example) {
  const Setting* setting = table.find(key);
  if (setting == nullptr) throw Error(table.where(), fmt::format("'{0}' is missing; add {0} = {1}", key, example));
  return *setting;
}

/// A bare word names a built-in texture, so that a new one can never hide a user's file.
TextureSource read_texture(const Setting& setting) {
  if (setting.string().find_first_of("./\\") == std::string::npos) {
    const auto& names = built_in_texture_names;
    const auto* found = std::find(names.begin(), names.end(), lower_case(setting.text));
    if (found == names.end()) setting.refuse(list_of(names, "or") + ", or an image file's name with its extension");
    return static_cast<BuiltInTexture>(found - names.begin());
  }
  std::filesystem::path file = setting.path().lexically_normal();
  require_file(file, "texture", setting.where);
  return file;
}

Camera read_camera(const Setting& setting) {
  TableReader table(setting);
  Camera camera;
  camera.target = table.vector("target", camera.target, place);
  camera.distance = table.number("distance", camera.distance, length);
  camera.yaw = table.number("yaw", camera.yaw);
  camera.pitch = table.number("pitch", camera.pitch, {-max_pitch, max_pitch});
  camera.orbit = table.number("orbit", camera.orbit);
  camera.fov = table.number("fov", camera.fov, field_of_view);
  table.finish({"orthographic"});
  return camera;
}

Ground read_ground(const Setting& setting) {
  TableReader table(setting);
  Ground ground;
  ground.height = table.number("height", ground.height, place);
  ground.color = read_rgb(table, "color", ground.color);
  ground.reflection = table.number("reflection", ground.reflection, share);
  table.finish();
  return ground;
}

Prop read_prop(const Setting& setting) {
  TableReader table(setting);
  Prop prop;
  constexpr std::array<std::string_view, 2> shapes{"box", "cylinder"};
  prop.shape = static_cast<Prop::Shape>(required(table, "type", R"("box" or "cylinder")").word(shapes));
  prop.position = table.vector("position", prop.position, place);
  if (prop.shape == Prop::Shape::box) {
    prop.size = table.vector("size", prop.size, length);
  } else {
    const double diameter = 2 * table.number("radius", prop.size[0] / 2, length);
    prop.size = {diameter, table.number("height", prop.size[1], length), diameter};
  }
  prop.color = read_rgb(table, "color", prop.color);
  table.finish();
  return prop;
}

}  // namespace

Look read_look(TableReader& emitter) {
  Look look;
  if (const Setting* texture = emitter.find("texture")) {
    look.texture = read_texture(*texture);
    look.texture_where = texture->where;
  }
  look.blend = emitter.word("blend", look.blend, {"alpha", "additive"});
  return look;
}

View read_view(TableReader& view) {
  View read;
  if (const Setting* camera = view.find("camera")) read.camera = read_camera(*camera);
  read.background = read_rgb(view, "background", read.background);
  if (const Setting* horizon = view.find("horizon")) read.horizon = read_rgb(*horizon);
  if (const Setting* ground = view.find("ground")) read.ground = read_ground(*ground);
  for (const Setting& prop : view.list("props", max_props)) read.props.push_back(read_prop(prop));
  read.glow = view.number("glow", read.glow, not_negative);
  read.bloom = view.number("bloom", read.bloom, share);
  return read;
}

}  // namespace polymote

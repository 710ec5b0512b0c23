#include "tools/scene/view.hpp"

#include <algorithm>
#include <cmath>

#include "common/toml/table_reader.hpp"

namespace polymote {
namespace {

constexpr Limits stage_place{-max_stage_extent, max_stage_extent};
constexpr Limits stage_length{min_stage_extent, max_stage_extent};
constexpr Limits field_of_view{0.01, 3};

Camera read_camera(const Setting& setting) {
  TableReader table(setting);
  Camera camera;
  camera.target = table.vector("target", camera.target, stage_place);
  camera.distance = table.number("distance", camera.distance, stage_length);
  camera.yaw = table.number("yaw", camera.yaw);
  camera.pitch = table.number("pitch", camera.pitch, {-max_pitch, max_pitch});
  camera.orbit = table.number("orbit", camera.orbit);
  camera.fov = table.number("fov", camera.fov, field_of_view);
  const double seen = 2 * camera.distance * std::tan(camera.fov / 2);
  if (const Setting* height =
          table.find("height", {.form = Form::number, .limits = stage_length, .fallback = number_value(seen)})) {
    if (table.find("fov") != nullptr) throw Error(height->where, "'height' and 'fov' say the same thing; remove one");
    camera.fov = 2 * std::atan(height->number(stage_length) / (2 * camera.distance));
  }
  camera.orthographic = table.boolean("orthographic", camera.orthographic);
  table.finish();
  return camera;
}

Camera read_pixel_camera(Setting setting) {
  make_planar(setting);
  TableReader table(setting);
  const Vector target = table.vector("target", {}, stage_place);
  const PixelCamera pixels{table.number("zoom", 1, {min_zoom, max_zoom}),
                           table.number("height", 0, {1, max_stage_extent})};
  table.finish();
  if (pixels.height != 0 && table.find("zoom") != nullptr)
    throw Error(table.find("height")->where, "'height' and 'zoom' say the same thing; remove one");
  return {.target = target, .pitch = 0, .orbit = 0, .orthographic = true, .pixels = pixels};
}

Ground read_ground(const Setting& setting) {
  TableReader table(setting);
  Ground ground;
  ground.height = table.number("height", ground.height, stage_place);
  ground.color = read_rgb(table, "color", ground.color);
  ground.reflection = table.number("reflection", ground.reflection, zero_to_one);
  ground.paved = table.boolean("paved", ground.paved);
  table.finish();
  return ground;
}

Prop read_solid_prop(TableReader& table, Prop::Shape shape) {
  Prop prop{shape};
  prop.position = table.vector("position", prop.position, stage_place);
  if (prop.shape == Prop::Shape::box) {
    prop.size = table.vector("size", prop.size, stage_length);
  } else {
    const double diameter = 2 * table.number("radius", prop.size[0] / 2, stage_length);
    prop.size = {diameter, table.number("height", prop.size[1], stage_length), diameter};
  }
  prop.color = read_rgb(table, "color", prop.color);
  return prop;
}

void add_prop(const Setting& setting, const PropSource& source, View& view) {
  TableReader table(setting);
  enum class Type : uint8_t { box, cylinder, mesh, heightfield };
  const Type type = table.word("type", Type::box, {"box", "cylinder", "mesh", "heightfield"});
  if (table.find("type") == nullptr)
    throw Error(table.where(), R"('type' is missing; add type = "box", "cylinder", "mesh" or "heightfield")");
  if (type == Type::box || type == Type::cylinder) {
    view.props.push_back(read_solid_prop(table, static_cast<Prop::Shape>(type)));
  } else {
    view.mesh_props.push_back(read_mesh_prop(table, type == Type::heightfield, source));
  }
  table.finish();
}

pm_light read_light(const Setting& setting) {
  TableReader table(setting);
  pm_light light{table.word("type", uint32_t{PM_LIGHT_AMBIENT}, {"ambient", "directional", "point"})};
  if (table.find("type") == nullptr)
    throw Error(table.where(), R"('type' is missing; add type = "ambient", "directional" or "point")");
  const Rgb color = read_rgb(table, "color", {1, 1, 1});
  const double intensity = table.number("intensity", 1, {0, 1e6});
  for (size_t i = 0; i < color.size(); ++i)
    light.color[i] = static_cast<float>(std::clamp(color[i], 0.0, 1e4) * intensity);
  if (light.type == PM_LIGHT_DIRECTIONAL) {
    const auto [x, y, z] = table.vector("direction", {0, -1, 0});
    if (std::hypot(x, y, z) < 1e-100) throw Error(table.find("direction")->where, "'direction' cannot be all zeros");
    light.direction = {x, y, z};
  } else if (light.type == PM_LIGHT_POINT) {
    const auto [x, y, z] = table.vector("position", {}, stage_place);
    light.position = {x, y, z};
    light.radius = table.number("radius", 0.1, stage_length);
  }
  table.finish();
  return light;
}

}  // namespace

double PixelCamera::zoom_for(int picture_height) const {
  if (height == 0) return zoom;
  const double fit = picture_height / height;
  return fit < 1 ? fit : std::floor(fit);
}

Rgb read_rgb(TableReader& table, std::string_view key, const Rgb& fallback) {
  const Setting* setting = table.find(key, {.form = Form::color, .fallback = numbers_value(fallback)});
  if (setting == nullptr) return fallback;
  const auto [red, green, blue, alpha] = setting->color();
  if (alpha != 1) setting->refuse("a colour without alpha");
  return {red, green, blue};
}

View read_view(TableReader& view, const PropSource& source, bool in_pixels) {
  View read;
  if (in_pixels) read.camera = read_pixel_camera({});
  // The daylight comes from +Y and +Z, which would be below and behind a 2D effect.
  if (in_pixels)
    read.lights = {{PM_LIGHT_AMBIENT, {0.4F, 0.4F, 0.4F}}, {PM_LIGHT_DIRECTIONAL, {0.7F, 0.7F, 0.7F}, {1, 1, 1.5}}};
  if (const Setting* camera = view.find_table("camera", "{}"))
    read.camera = in_pixels ? read_pixel_camera(*camera) : read_camera(*camera);
  read.background = read_rgb(view, "background", read.background);
  const Rgb horizon = read_rgb(view, "horizon", read.background);
  if (view.find("horizon") != nullptr) read.horizon = horizon;
  if (const Setting* ground = view.find_table("ground", "{}")) read.ground = read_ground(*ground);
  for (const Setting& prop : view.tables("props", max_props, R"({ type = "box" })")) add_prop(prop, source, read);
  std::vector<pm_light> lights;
  for (const Setting& light : view.tables("lights", PM_MAX_LIGHTS, R"({ type = "directional" })"))
    lights.push_back(read_light(light));
  if (view.find("lights") != nullptr) read.lights = std::move(lights);
  read.glow = view.number("glow", read.glow, not_negative);
  read.bloom = view.number("bloom", read.bloom, zero_to_one);
  return read;
}

}  // namespace polymote

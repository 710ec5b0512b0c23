#include "tools/scene/view.hpp"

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
  if (const Setting* height = table.find("height", {.form = Form::number, .limits = stage_length})) {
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

Prop read_prop(const Setting& setting) {
  TableReader table(setting);
  Prop prop;
  constexpr std::array<std::string_view, 2> shapes{"box", "cylinder"};
  const Setting* type = table.find("type", {.form = Form::word, .words = {shapes.begin(), shapes.end()}});
  if (type == nullptr) throw Error(table.where(), R"('type' is missing; add type = "box" or "cylinder")");
  prop.shape = static_cast<Prop::Shape>(type->word(shapes));
  prop.position = table.vector("position", prop.position, stage_place);
  if (prop.shape == Prop::Shape::box) {
    prop.size = table.vector("size", prop.size, stage_length);
  } else {
    const double diameter = 2 * table.number("radius", prop.size[0] / 2, stage_length);
    prop.size = {diameter, table.number("height", prop.size[1], stage_length), diameter};
  }
  prop.color = read_rgb(table, "color", prop.color);
  table.finish();
  return prop;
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

View read_view(TableReader& view, bool in_pixels) {
  View read;
  if (in_pixels) read.camera = read_pixel_camera({});
  if (const Setting* camera = view.find_table("camera", "{}"))
    read.camera = in_pixels ? read_pixel_camera(*camera) : read_camera(*camera);
  read.background = read_rgb(view, "background", read.background);
  if (view.find("horizon", {.form = Form::color}) != nullptr) read.horizon = read_rgb(view, "horizon", {});
  if (const Setting* ground = view.find_table("ground", "{}")) read.ground = read_ground(*ground);
  for (const Setting& prop : view.tables("props", max_props, R"({ type = "box" })"))
    read.props.push_back(read_prop(prop));
  read.glow = view.number("glow", read.glow, not_negative);
  read.bloom = view.number("bloom", read.bloom, zero_to_one);
  return read;
}

}  // namespace polymote

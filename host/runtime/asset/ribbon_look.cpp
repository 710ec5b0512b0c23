#include "runtime/asset/ribbon_look.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/table_reader.hpp"
#include "runtime/asset/read_physics.hpp"

namespace polymote {
namespace {

constexpr Limits trail_seconds{0.001, 30};
constexpr Limits multiple{0, 1000};

/// One colour, or a curve of them.
Curve read_colors(TableReader& table) {
  const Setting* color = table.find("color", {.form = Form::gradient});
  if (color == nullptr) return {};
  const bool several = !color->items.empty() && color->items.front().kind != Setting::Kind::number;
  return several ? read_color_curve(table, "color") : Curve{{{0, color->color()}}};
}

RibbonShape read_ribbon_shape(TableReader& table) {
  RibbonShape shape;
  if (const Setting* smooth = table.find("smooth", {.form = Form::boolean}))
    shape.smoothing = smooth->boolean() ? Smoothing::all : Smoothing::none;
  if (table.find("normal", {.form = Form::vector}) != nullptr) shape.normal = read_direction(table, "normal", {});
  return shape;
}

size_t find_attribute(const Setting& setting, std::span<const std::string_view> attributes) {
  const std::string& name = setting.string();
  const auto found = std::ranges::find(attributes, name);
  if (found != attributes.end()) return found - attributes.begin();
  if (!attributes.empty()) throw Error(setting.where, "this emitter has " + none_among(attributes, name, "attribute"));
  throw Error(setting.where, fmt::format("'by' names an attribute; add attributes = {{ {} = 0 }}, and set it in 'init'",
                                         printable(name)));
}

}  // namespace

std::optional<TrailLook> read_trail(FileSystem& files, TableReader& emitter) {
  const Setting* setting = emitter.find_table("trail", "{ length = 0.5 }");
  if (setting == nullptr) return std::nullopt;
  if (setting->kind != Setting::Kind::table) setting->refuse("a table, such as { length = 0.5 }");

  TableReader table(*setting);
  TrailLook trail{.where = setting->where};
  trail.length = table.number("length", trail.length, trail_seconds);
  trail.width = table.number("width", trail.width, multiple);
  trail.taper = table.number("taper", trail.taper, zero_to_one);
  trail.fade = table.number("fade", trail.fade, zero_to_one);
  trail.color = read_colors(table);
  if (const Setting* texture = table.find("texture", texture_key())) {
    trail.texture = read_texture(files, *texture);
    trail.texture_where = texture->where;
  }
  trail.shape = read_ribbon_shape(table);
  table.finish();
  return trail;
}

BeamLook read_beam(TableReader& emitter, std::span<const std::string_view> attributes) {
  const Setting* setting = emitter.find_table("beam", "{}");
  if (setting == nullptr) return {};
  if (setting->kind != Setting::Kind::table) setting->refuse(R"(a table, such as { by = "branch" })");

  TableReader table(*setting);
  BeamLook beam;
  if (const Setting* by = table.find("by", {.form = Form::word, .words = {attributes.begin(), attributes.end()}}))
    beam.by = find_attribute(*by, attributes);
  beam.shape = read_ribbon_shape(table);
  table.finish();
  return beam;
}

}  // namespace polymote

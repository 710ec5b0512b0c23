#include "runtime/asset/trail_look.hpp"

#include "common/toml/table_reader.hpp"

namespace polymote {
namespace {

constexpr Limits trail_seconds{0.001, 30};
constexpr Limits multiple{0, 1000};

/// One colour, or a curve of them.
Curve read_colors(TableReader& table) {
  const Setting* color = table.find("color");
  if (color == nullptr) return {};
  const bool several = !color->items.empty() && color->items.front().kind != Setting::Kind::number;
  return several ? read_color_curve(table, "color") : Curve{{{0, color->color()}}};
}

}  // namespace

std::optional<TrailLook> read_trail(FileSystem& files, TableReader& emitter) {
  const Setting* setting = emitter.find("trail");
  if (setting == nullptr) return std::nullopt;
  if (setting->kind != Setting::Kind::table) setting->refuse("a table, such as { length = 0.5 }");

  TableReader table(*setting);
  TrailLook trail{.where = setting->where};
  trail.length = table.number("length", trail.length, trail_seconds);
  trail.width = table.number("width", trail.width, multiple);
  trail.taper = table.number("taper", trail.taper, zero_to_one);
  trail.fade = table.number("fade", trail.fade, zero_to_one);
  trail.color = read_colors(table);
  if (const Setting* texture = table.find("texture")) {
    trail.texture = read_texture(files, *texture);
    trail.texture_where = texture->where;
  }
  table.finish();
  return trail;
}

}  // namespace polymote

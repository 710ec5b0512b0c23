#include "runtime/asset/read_look.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/asset/read_curve.hpp"

namespace polymote {
namespace {

constexpr Limits stage_place{-max_stage_extent, max_stage_extent};
constexpr Limits stage_length{min_stage_extent, max_stage_extent};
constexpr Limits field_of_view{0.01, 3};
constexpr Limits reach{0, max_stage_extent};
constexpr Limits cells_a_side{1, 256};
constexpr Limits frame_rate{-1e4, 1e4};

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

Flipbook read_flipbook(const Setting& setting) {
  TableReader table(setting);
  Flipbook book;
  book.columns = static_cast<uint32_t>(table.count("columns", book.columns, cells_a_side));
  book.rows = static_cast<uint32_t>(table.count("rows", book.rows, cells_a_side));
  const uint32_t cells = book.columns * book.rows;
  book.frames = static_cast<uint32_t>(table.count("frames", cells, {1, static_cast<double>(cells)}));
  book.rate = table.number("rate", book.rate, frame_rate);
  book.over_life = table.boolean("over_life", book.over_life);
  book.blend = table.boolean("blend", book.blend);
  table.finish();
  if (book.over_life && book.rate != 0) {
    throw Error(setting.where, "a flipbook plays at a 'rate' or 'over_life', not both; remove one");
  }
  return book;
}

void read_alignment(TableReader& emitter, Look& look) {
  look.align = emitter.word("align", look.align, {"camera", "velocity", "flat", "beam"});
  if (const Setting* flipbook = emitter.find("flipbook"); flipbook != nullptr && look.align == Align::beam) {
    throw Error(flipbook->where,
                "a beam has one texture from end to end; remove the 'flipbook', or animate a 'shader'");
  }
  if (const Setting* stretch = emitter.find("stretch")) {
    look.stretch = stretch->number(reach);
    if (look.align != Align::velocity) {
      throw Error(stretch->where, R"('stretch' draws a sprite out along its velocity; add align = "velocity")");
    }
  }
}

void read_order(TableReader& emitter, Look& look) {
  const Setting* group = emitter.find("sort_group");
  look.sort = emitter.word("sort", group != nullptr ? Sort::depth : look.sort, {"none", "depth", "birth"});
  if (group == nullptr) return;
  look.sort_group = group->string();
  if (look.sort_group.empty()) group->refuse("at least one character");
  if (look.sort == Sort::none) throw Error(group->where, R"(a 'sort_group' needs a 'sort' of "depth" or "birth")");
}

Camera read_camera(const Setting& setting) {
  TableReader table(setting);
  Camera camera;
  camera.target = table.vector("target", camera.target, stage_place);
  camera.distance = table.number("distance", camera.distance, stage_length);
  camera.yaw = table.number("yaw", camera.yaw);
  camera.pitch = table.number("pitch", camera.pitch, {-max_pitch, max_pitch});
  camera.orbit = table.number("orbit", camera.orbit);
  camera.fov = table.number("fov", camera.fov, field_of_view);
  if (const Setting* height = table.find("height")) {
    if (table.find("fov") != nullptr) throw Error(height->where, "'height' and 'fov' say the same thing; remove one");
    camera.fov = 2 * std::atan(height->number(stage_length) / (2 * camera.distance));
  }
  camera.orthographic = table.boolean("orthographic", camera.orthographic);
  table.finish();
  return camera;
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
  prop.shape = static_cast<Prop::Shape>(required(table, "type", R"("box" or "cylinder")").word(shapes));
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

Look read_look(FileSystem& files, TableReader& emitter) {
  Look look;
  if (const Setting* texture = emitter.find("texture")) {
    look.texture = read_texture(files, *texture);
    look.texture_where = texture->where;
  }
  if (const Setting* flipbook = emitter.find("flipbook")) look.flipbook = read_flipbook(*flipbook);
  if (const Setting* shader = emitter.find("shader")) {
    look.shader = shader->path(files).lexically_normal();
    files.require(look.shader, "shader", shader->where);
  }
  look.blend = emitter.word("blend", look.blend, {"alpha", "additive", "premultiplied"});
  look.soft = emitter.number("soft", look.soft, reach);
  read_alignment(emitter, look);
  read_order(emitter, look);
  look.size_over_life = read_number_curve(emitter, "size_over_life", reach);
  look.color_over_life = read_color_curve(emitter, "color_over_life");
  look.alpha_over_life = read_number_curve(emitter, "alpha_over_life", zero_to_one);
  look.trail = read_trail(files, emitter);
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
  read.bloom = view.number("bloom", read.bloom, zero_to_one);
  return read;
}

}  // namespace polymote

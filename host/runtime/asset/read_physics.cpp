#include "runtime/asset/read_physics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text/text.hpp"
#include "runtime/asset/data/read_data.hpp"

namespace polymote {
namespace {

// Each attractor adds code to the emitter's kernel.
constexpr size_t max_attractors = 16;

template <class Type>
Type read_type(TableReader& table, std::initializer_list<std::string_view> words) {
  const Setting* type = table.find("type", {.form = Form::word, .words = {words.begin(), words.end()}});
  if (type == nullptr) throw Error(table.where(), fmt::format("'type' is missing; it is {}", list_of(words, "or")));
  return static_cast<Type>(type->word(words));
}

void refuse_in_pixels(TableReader& table, const EmitterDescription& emitter, std::string_view advice) {
  if (!emitter.in_pixels) return;
  const Setting& type = *table.find("type");
  throw Error(type.where, fmt::format("the type '{}' is 3D, and this effect is in pixels; {}", type.text, advice));
}

Attractor read_attractor(const Setting& setting, const EmitterDescription& emitter) {
  if (setting.kind != Setting::Kind::table) setting.refuse(R"(a list of tables, [{ type = "point", strength = 5 }])");
  TableReader table(setting);
  const double metre = emitter.metre();
  Attractor attractor{.strength = metre, .radius = metre, .scale = metre};
  if (emitter.in_pixels) attractor.axis = {0, 0, 1};
  attractor.type = read_type<Attractor::Type>(table, {"point", "vortex", "turbulence"});
  attractor.strength = table.number("strength", attractor.strength);
  attractor.position = table.vector("position", attractor.position, place_limits);
  if (attractor.type == Attractor::Type::turbulence) {
    attractor.scale = table.number("scale", attractor.scale, length_limits);
    attractor.scroll = table.vector("scroll", attractor.scroll, place_limits);
  } else {
    attractor.radius = table.number("radius", attractor.radius, length_limits);
    attractor.falloff = static_cast<double>(table.count("falloff", 0, {0, 2}));
  }
  if (attractor.type == Attractor::Type::vortex) attractor.axis = read_direction(table, "axis", attractor.axis);
  table.finish();
  return attractor;
}

Collider read_collider(const Setting& setting, const std::vector<DataEntry>& data, const EmitterDescription& emitter) {
  if (setting.kind != Setting::Kind::table) setting.refuse(R"(a list of tables, [{ type = "plane", bounce = 0.5 }])");
  TableReader table(setting);
  const double metre = emitter.metre();
  Collider collider{.normal = up_for(emitter), .radius = metre, .size = {metre, metre, metre}};
  collider.type = read_type<Collider::Type>(table, {"plane", "sphere", "box", "heightfield", "mesh"});
  if (collider.reads_data()) refuse_in_pixels(table, emitter, "use planes, boxes and spheres");
  collider.position = table.vector("position", collider.position, place_limits);
  switch (collider.type) {
    case Collider::Type::plane: collider.normal = read_direction(table, "normal", collider.normal); break;
    case Collider::Type::sphere: collider.radius = table.number("radius", collider.radius, length_limits); break;
    case Collider::Type::heightfield: collider.data = read_data_name(table, data, DataKind::image); [[fallthrough]];
    case Collider::Type::box: collider.size = table.vector("size", collider.size, length_limits); break;
    case Collider::Type::mesh: collider.data = read_data_name(table, data, DataKind::mesh); break;
  }
  // A 2D box is so deep that its nearest face is never the front or the back.
  if (emitter.in_pixels) collider.size[2] = 2 * std::max(collider.size[0], collider.size[1]);
  collider.bounce = table.number("bounce", collider.bounce, {0, 10});
  collider.friction = table.number("friction", collider.friction, {0, 1});
  table.finish();
  return collider;
}

}  // namespace

Vector read_direction(TableReader& table, std::string_view key, const Vector& fallback) {
  const auto [x, y, z] = table.vector(key, fallback);
  const Setting* setting = table.find(key);
  if (setting == nullptr) return fallback;
  const double size = std::sqrt(x * x + y * y + z * z);
  if (size < 1e-100) throw Error(setting->where, fmt::format("'{}' is a direction, so it cannot be all zeros", key));
  return {x / size, y / size, z / size};
}

void read_speed_direction(TableReader& table, EmitterDescription& emitter) {
  const Vector direction = read_direction(table, "direction", up_for(emitter));
  const Setting* const setting = table.find("direction");
  if (setting == nullptr) return;
  // The numbers that follow params are normalised with the others at each birth.
  emitter.direction = emitter.bindings.has(BoundKey::direction) ? setting->vector() : direction;
  if (emitter.in_pixels && direction[2] != 0 && emitter.bindings.find(BoundKey::direction, 2) == nullptr)
    setting->refuse("two numbers, [x, y]");
}

Shape read_shape(const Setting& setting, const std::vector<DataEntry>& data, const EmitterDescription& emitter) {
  if (setting.kind != Setting::Kind::table) setting.refuse(R"(a table, { type = "sphere", radius = 1 })");
  TableReader table(setting);
  const double metre = emitter.metre();
  Shape shape{.radius = metre, .size = {metre, metre, metre}, .from = {-metre / 2, 0, 0}, .to = {metre / 2, 0, 0}};
  shape.type = read_type<Shape::Type>(table, {"point", "sphere", "box", "disc", "ring", "line", "mesh", "image"});
  switch (shape.type) {
    case Shape::Type::point: break;
    case Shape::Type::sphere:
      shape.radius = table.number("radius", shape.radius, extent_limits);
      shape.surface = table.boolean("surface", shape.surface);
      break;
    case Shape::Type::box: shape.size = table.vector("size", shape.size, extent_limits); break;
    case Shape::Type::disc: shape.radius = table.number("radius", shape.radius, extent_limits); break;
    case Shape::Type::ring:
      shape.radius = table.number("radius", shape.radius, extent_limits);
      shape.width = table.number("width", shape.width, {0, 2 * shape.radius});
      break;
    case Shape::Type::line:
      shape.from = table.vector("from", shape.from, place_limits);
      shape.to = table.vector("to", shape.to, place_limits);
      break;
    case Shape::Type::mesh:
      refuse_in_pixels(table, emitter, "use an image");
      shape.data = read_data_name(table, data, DataKind::mesh);
      break;
    case Shape::Type::image:
      shape.data = read_data_name(table, data, DataKind::image);
      if (const Setting* size = table.find("size", {.form = Form::pair,
                                                    .limits = extent_limits,
                                                    .fallback = numbers_value(std::span(shape.size).first(2))})) {
        if (size->kind != Setting::Kind::list || size->items.size() != 2) size->refuse("two numbers, [width, height]");
        shape.size = {size->items[0].number(extent_limits), size->items[1].number(extent_limits), 0};
      }
      break;
  }
  table.finish();
  return shape;
}

void read_forces_and_colliders(TableReader& table, const std::vector<DataEntry>& data, EmitterDescription& emitter) {
  emitter.gravity = table.vector("gravity", emitter.gravity);
  emitter.wind = table.vector("wind", emitter.wind);
  emitter.drag = table.number("drag", emitter.drag, not_negative);
  for (const Setting& attractor : table.tables("attractors", max_attractors, R"({ type = "point", strength = 5 })")) {
    emitter.attractors.push_back(read_attractor(attractor, emitter));
  }
  for (const Setting& collider : table.tables("colliders", max_colliders, R"({ type = "plane" })")) {
    emitter.colliders.push_back(read_collider(collider, data, emitter));
  }
  emitter.collision_radius = table.number("collision_radius", emitter.collision_radius, extent_limits);
}

}  // namespace polymote

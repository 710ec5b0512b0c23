#include "tools/viewer/gizmos/gizmo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/text/text.hpp"

namespace polymote::viewer {
namespace {

constexpr size_t most_gizmos = 256;

/// To a multiple of ten to this power, such that it is written with few digits.
double rounded_to_power(double number, double power) {
  const double unit = std::pow(10.0, std::abs(power));
  return 0.0 + (power < 0 ? std::round(number * unit) / unit : std::round(number / unit) * unit);
}

std::string title_of(const pm_gizmo& gizmo, const SceneInstance& instance) {
  const std::string path = printable(instance.path_of(gizmo.name));
  if (gizmo.kind == PM_GIZMO_PARAM) return "param " + path;
  constexpr std::array nouns{"emitter", "attractor", "collider"};
  return fmt::format("{}: {} {}", path, gizmo.type, nouns.at(gizmo.kind));
}

}  // namespace

std::vector<Gizmo> gizmos_of(const Scene& scene) {
  std::vector<Gizmo> gizmos;
  std::vector<pm_gizmo> read(most_gizmos);
  for (size_t index = 0; index < scene.instances().size() && gizmos.size() < most_gizmos; ++index) {
    const size_t count =
        pm_tool_gizmos(scene.client().host(), scene.instances()[index].id, read.data(), most_gizmos - gizmos.size());
    for (const pm_gizmo& one : std::span(read).first(count)) gizmos.emplace_back(one, scene, index);
  }
  return gizmos;
}

Gizmo::Gizmo(const pm_gizmo& read, const Scene& scene, size_t instance)
    : read_(read),
      id_(instance, read.kind, read.name, read.index),
      effect_(scene.instances()[instance].effect),
      type_(read.type),
      title_(title_of(read, scene.instances()[instance])),
      frame_{std::bit_cast<Pose>(read.transform), read.scale, read.mirror} {
  read_.name = nullptr;
  const Attachment* const attachment = scene.instances()[instance].attachment;
  if (attachment == nullptr) return;
  const std::vector<SceneParam>& params = scene.description().effects[effect_].params;
  for (size_t index = 0; index < read.key_count; ++index) {
    for (size_t number = 0; number < 3; ++number) {
      const int32_t param = key(index).params[number];
      fixed_[index][number] = param >= 0 && attachment->params.contains(params[static_cast<size_t>(param)].name);
    }
  }
}

std::optional<size_t> Gizmo::key_named(std::string_view name) const {
  for (size_t index = 0; index < read_.key_count; ++index) {
    if (key(index).name == name) return index;
  }
  return std::nullopt;
}

Vector Gizmo::numbers_of(std::string_view name) const {
  const auto index = key_named(name);
  return index ? std::to_array(key(*index).numbers) : Vector{};
}

Vector Gizmo::centre() const { return numbers_of("position") + std::bit_cast<Vector>(read_.offset); }

Vector Gizmo::circle_normal() const {
  if (is_flat()) return {0, 0, 1};
  return type_ == "vortex" ? numbers_of("axis") : Vector{0, 1, 0};
}

double Gizmo::pixel_length(const Projection& projection) const {
  return projection.pixel_length(to_world(centre())) / frame_.scale;
}

bool Gizmo::is_fixed(const Handle& handle) const {
  const auto& fixed = fixed_[handle.key];
  return handle.kind == Handle::Kind::move ? fixed[0] && fixed[1] && (fixed[2] || is_flat()) : fixed[handle.number];
}

bool Gizmo::coincides_with(const Gizmo& other) const {
  const auto same = [](const pm_gizmo_key& a, const pm_gizmo_key& b) {
    return std::ranges::equal(a.numbers, b.numbers);
  };
  return kind() == other.kind() && type_ == other.type_ && frame_ == other.frame_ && centre() == other.centre() &&
         std::ranges::equal(read_.keys, other.read_.keys, same);
}

std::vector<Handle> Gizmo::handles(const Projection& projection, double reach) const {
  using enum Handle::Kind;
  const Vector middle = centre();
  const double arrow_length = reach * pixel_length(projection);
  const Vector forward = own_direction(projection.forward());
  // A drag along a line that points at the camera could not be controlled.
  const auto is_across_view = [&](size_t axis) { return std::abs(forward[axis]) < 0.97 && !(is_flat() && axis == 2); };
  const auto unit = [](size_t axis) { return each_axis([&](size_t other) { return other == axis ? 1.0 : 0.0; }); };

  Vector side = own_direction(projection.right());
  if (type_ == "disc" || type_ == "ring" || type_ == "vortex") {
    const Vector normal = circle_normal();
    const Vector in_plane = side - normal * dot(side, normal);
    side = normalised(length_of(in_plane) > 0.1 ? in_plane : cross(normal, forward));
  }

  std::vector<Handle> all{{move, 0, middle}};
  for (size_t index = 1; index < read_.key_count; ++index) {
    const std::string_view name = key(index).name;
    const Vector numbers = std::to_array(key(index).numbers);
    if (name == "from" || name == "to") all.push_back({move, index, middle + numbers});
    if (name == "radius") all.push_back({size, index, middle - side * numbers[0], side * -1.0});
    if (name == "scale") all.push_back({size, index, middle - side * (numbers[0] / 2), side * -0.5});
    if (name == "width")
      all.push_back({size, index, middle + side * (numbers_of("radius")[0] + numbers[0] / 2), side * 0.5});
    if (name == "normal" || (name == "axis" && !is_flat()))
      all.push_back({turn, index, middle + numbers * (1.5 * arrow_length)});
    for (size_t axis = 0; name == "size" && axis < key(index).count; ++axis) {
      // On the side without an arrow, except that a height field only rises.
      const Vector along = unit(axis) * (type_ == "heightfield" && axis == 1 ? 1 : -0.5);
      if (is_across_view(axis)) all.push_back({size, index, middle + along * numbers[axis], along, axis});
    }
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    if (is_across_view(axis)) all.push_back({arrow, 0, middle + unit(axis) * arrow_length, unit(axis), axis});
  }
  return all;
}

/// A ring is no wider than its diameter. Only a shape may have no size.
double Gizmo::limited_size(size_t key_index, double size, double step) const {
  const std::string_view name = key(key_index).name;
  if (name == "width") return std::clamp(size, 0.0, 2 * numbers_of("radius")[0]);
  return std::max(size, kind() == PM_GIZMO_EMITTER ? numbers_of("width")[0] / 2 : step);
}

Vector Gizmo::dragged(const Handle& handle, const Projection& projection, Pixel from, Pixel to, bool one_axis) const {
  const Vector before = std::to_array(key(handle.key).numbers);
  const Vector grip = to_world(handle.at);
  const double power = std::floor(std::log10(3 * projection.pixel_length(grip) / frame_.scale));
  const std::array rays{projection.ray_through(from), projection.ray_through(to)};
  Vector after = before;

  if (handle.kind == Handle::Kind::arrow || handle.kind == Handle::Kind::size) {
    const Vector along = frame_.vector_to_outer(handle.along);
    const auto start = rays[0].nearest_on_line(grip, along);
    const auto end = rays[1].nearest_on_line(grip, along);
    if (!start || !end || from == to) return before;
    double& number = after[handle.number];
    number = rounded_to_power(number + *end - *start, power);
    if (handle.kind == Handle::Kind::size) number = limited_size(handle.key, number, std::pow(10.0, power));
    return after;
  }

  const auto start = rays[0].on_plane(grip, projection.forward());
  const auto end = rays[1].on_plane(grip, projection.forward());
  if (!start || !end || from == to) return before;
  Vector move = frame_.vector_to_inner(*end - *start);
  if (is_flat()) move[2] = 0;
  if (handle.kind == Handle::Kind::turn) {
    const Vector direction = normalised(handle.at + move - centre());
    after = each_axis([&](size_t axis) { return rounded_to_power(direction[axis], -2); });
    return after != Vector{} ? after : before;
  }
  const double longest = std::max({std::abs(move[0]), std::abs(move[1]), std::abs(move[2])});
  for (size_t axis = 0; axis < 3; ++axis) {
    const double least = one_axis ? longest : std::pow(10.0, power) / 2;
    if (std::abs(move[axis]) >= least && !fixed_[handle.key][axis])
      after[axis] = rounded_to_power(before[axis] + move[axis], power);
  }
  return after;
}

}  // namespace polymote::viewer

#include "runtime/sim/kernels/spawn.hpp"

#include <numbers>
#include <optional>

#include "runtime/asset/read_physics.hpp"
#include "runtime/sim/kernels/data_shapes.hpp"
#include "runtime/sim/kernels/forces.hpp"

namespace polymote::kernels {
namespace {

// A field's random draw has the field's number, and these follow, so changing one setting leaves the others' values
// alone.
enum : uint8_t { rotation_draw = 120, tumble_draw = 123, speed_draw = 128, tilt_draw, heading_draw, first_shape_draw };

/// `varies` is false where the two ends are known to be equal.
Expression between(LaneWriter& lane, Expression min, Expression max, bool varies, size_t draw) {
  return varies ? min + (max - min) * lane.draw(draw) : min;
}

/// `first` and `last` say which of the key's numbers are the range's ends.
Expression within(LaneWriter& lane, BoundKey key, Range range, size_t draw, size_t first = 0, size_t last = 1) {
  const Binding* const min = lane.emitter().bindings.find(key, first);
  const Binding* const max = lane.emitter().bindings.find(key, last);
  const bool is_one_param = min != nullptr && max != nullptr && min->param == max->param;
  const bool varies = min != nullptr || max != nullptr ? !is_one_param : range.min != range.max;
  return between(lane, lane.setting(key, range.min, first), lane.setting(key, range.max, last), varies, draw);
}

IrVector within(LaneWriter& lane, BoundKey key, const VectorRange& range, size_t first_draw) {
  return each_axis([&](size_t axis) {
    return within(lane, key, Range{range.from[axis], range.to[axis]}, first_draw + axis, axis, 3 + axis);
  });
}

/// A point on the horizontal circle of this radius and height, `fraction` of the way round.
IrVector on_circle(Expression radius, Expression height, Expression fraction) {
  const Expression angle = fraction * (2 * std::numbers::pi);
  return {radius * compute(Maths::cos, angle), height, radius * compute(Maths::sin, angle)};
}

/// A uniform height gives a uniform direction, since equally thick slices of a sphere have equal areas.
IrVector direction(LaneWriter& lane, Expression least_height, size_t tilt, size_t heading) {
  const Expression height = 1 - (1 - least_height) * lane.draw(tilt);
  return on_circle(sqrt(1 - height * height), height, lane.draw(heading));
}

IrVector in_ring(LaneWriter& lane, Expression inner, Expression outer) {
  const Expression low = inner * inner;
  const Expression high = outer * outer;
  const IrVector level =
      on_circle(sqrt(between(lane, low, high, low.id != high.id, field::x)), lane.number(0), lane.draw(field::z));
  return lane.emitter().in_pixels ? IrVector{level[0], level[2], level[1]} : level;
}

IrVector in_plain_shape(LaneWriter& lane, const Shape& shape) {
  const Expression radius = lane.setting(BoundKey::shape_radius, shape.radius);
  switch (shape.type) {
    case Shape::Type::point:
    case Shape::Type::mesh:
    case Shape::Type::image: break;
    case Shape::Type::sphere: {
      if (lane.emitter().in_pixels) return in_ring(lane, shape.surface ? radius : lane.number(0), radius);
      const Expression fraction = shape.surface ? lane.number(1) : compute(Maths::cbrt, lane.draw(field::x));
      return direction(lane, lane.number(-1), field::y, field::z) * (fraction * radius);
    }
    case Shape::Type::box: {
      const IrVector size = lane.setting(BoundKey::shape_size, shape.size);
      return each_axis([&](size_t axis) {
        return axis == 2 && lane.emitter().in_pixels ? lane.number(0) : (lane.draw(field::x + axis) - 0.5) * size[axis];
      });
    }
    case Shape::Type::disc: return in_ring(lane, lane.number(0), radius);
    case Shape::Type::ring: {
      const Expression half = min(lane.setting(BoundKey::shape_width, shape.width) / 2, radius);
      return in_ring(lane, radius - half, radius + half);
    }
    case Shape::Type::line: {
      const IrVector from = lane.setting(BoundKey::shape_from, shape.from);
      return from + (lane.setting(BoundKey::shape_to, shape.to) - from) * lane.draw(field::x);
    }
  }
  return lane.numbers({});
}

ShapePoint in_shape(LaneWriter& lane, const Shape& shape) {
  if (shape.type == Shape::Type::mesh) return on_mesh(lane, shape, first_shape_draw);
  if (shape.type == Shape::Type::image) return on_image(lane, shape, first_shape_draw);
  return {in_plain_shape(lane, shape)};
}

/// `heading`, turned as +Y would be to lie along the unit vector. This is the basis of Duff and others (2017).
IrVector about(LaneWriter& lane, const IrVector& normal, const IrVector& heading) {
  const auto& [x, y, z] = normal;
  const Expression sign = select(y < 0, lane.number(-1), lane.number(1));
  const Expression a = -1 / (sign + y);
  const Expression b = x * z * a;
  return IrVector{1 + sign * x * x * a, -sign * x, sign * b} * heading[0] + normal * heading[1] +
         IrVector{b, -z, sign + z * z * a} * heading[2];
}

/// The middle of the cone, of length 1. While its params make it zero, it is up.
IrVector cone_axis(LaneWriter& lane) {
  const EmitterDescription& emitter = lane.emitter();
  IrVector axis = lane.setting(BoundKey::direction, emitter.direction.value_or(up_for(emitter)));
  if (!lane.follows_param(BoundKey::direction)) return axis;
  if (emitter.in_pixels) axis[2] = lane.number(0);
  const Expression square = dot(axis, axis);
  return select(square > 1e-30, axis * (1 / sqrt(square)), lane.numbers(up_for(emitter)));
}

/// A direction in the XY plane, whose angle from the axis is uniform.
IrVector in_fan(LaneWriter& lane) {
  const IrVector axis = cone_axis(lane);
  const double cone = std::min(lane.emitter().cone, std::numbers::pi);
  if (cone == 0 && !lane.follows_param(BoundKey::cone)) return axis;
  const Expression angle = (2 * lane.draw(heading_draw) - 1) * lane.setting(BoundKey::cone, cone);
  const Expression cosine = compute(Maths::cos, angle);
  const Expression sine = compute(Maths::sin, angle);
  return {axis[0] * cosine - axis[1] * sine, axis[0] * sine + axis[1] * cosine, lane.number(0)};
}

/// About +Y.
IrVector in_cone(LaneWriter& lane) {
  const double cone = std::min(lane.emitter().cone, std::numbers::pi);
  if (lane.follows_param(BoundKey::cone))
    return direction(lane, max(compute(Maths::cos, lane.setting(BoundKey::cone, cone)), -1), tilt_draw, heading_draw);
  const double least_height = std::max(compute(Maths::cos, cone), -1.0);
  if (least_height == 1) return lane.numbers({0, 1, 0});
  return direction(lane, lane.number(least_height), tilt_draw, heading_draw);
}

IrVector start_heading(LaneWriter& lane, const std::optional<IrVector>& normal) {
  if (lane.emitter().in_pixels) return in_fan(lane);
  const IrVector heading = in_cone(lane);
  if (lane.emitter().direction) return about(lane, cone_axis(lane), heading);
  return normal ? about(lane, *normal, heading) : heading;
}

IrVector start_velocity(LaneWriter& lane, const std::optional<IrVector>& normal) {
  const EmitterDescription& emitter = lane.emitter();
  const IrVector spread = each_axis([&](size_t axis) {
    const Expression middle = lane.setting(BoundKey::velocity, emitter.velocity[axis], axis);
    const Expression reach = lane.setting(BoundKey::velocity_spread, emitter.velocity_spread[axis], axis) / 2;
    const bool varies =
        emitter.velocity_spread[axis] != 0 || emitter.bindings.find(BoundKey::velocity_spread, axis) != nullptr;
    return between(lane, middle - reach, middle + reach, varies, field::vx + axis);
  });
  if (emitter.speed.min == 0 && emitter.speed.max == 0 && !lane.follows_param(BoundKey::speed)) return spread;
  const IrVector heading = start_heading(lane, normal);
  return spread + heading * within(lane, BoundKey::speed, emitter.speed, speed_draw);
}

/// How far through the step the birth is.
Expression birth_fraction(LaneWriter& lane) { return (lane.birth() - lane.uniform(slot::start)) / lane.dt(); }

IrVector emitter_position(LaneWriter& lane, size_t start, size_t travel) {
  const Expression fraction = birth_fraction(lane);
  return each_axis(
      [&](size_t axis) { return lane.real(lane.uniform(start + axis) + lane.uniform(travel + axis) * fraction); });
}

IrVector with_inherited(LaneWriter& lane, const IrVector& velocity, const IrVector& inherited) {
  const double fraction = lane.emitter().inherit_velocity;
  if (fraction == 0 && !lane.follows_param(BoundKey::inherit_velocity)) return velocity;
  return velocity + inherited * lane.real(lane.setting(BoundKey::inherit_velocity, fraction));
}

}  // namespace

void set_start_values(LaneWriter& lane) {
  const EmitterDescription& emitter = lane.emitter();
  const auto start = [&](size_t field, BoundKey key, Range range) { lane.set(field, within(lane, key, range, field)); };
  const auto start_at = [&](size_t field, double value) { lane.set(field, lane.number(value)); };

  const ShapePoint point = in_shape(lane, emitter.shape);
  lane.set(field::x, point.position);
  lane.set(field::vx, start_velocity(lane, point.normal));
  for (size_t channel = 0; channel < 4; ++channel) {
    const Expression own = lane.setting(BoundKey::color, emitter.color.at(channel), channel);
    lane.set(field::r + channel, point.color && channel < 3 ? own * (*point.color)[channel] : own);
  }
  start(field::size, BoundKey::size, emitter.size);
  start_at(field::aspect, emitter.aspect);
  start(field::angle, BoundKey::angle, emitter.angle);
  start(field::spin, BoundKey::spin, emitter.spin);
  start_at(field::frame, 0);
  start(field::lifetime, BoundKey::lifetime, emitter.lifetime);
  for (size_t i = 0; i < emitter.first_rotation.value_or(emitter.attributes.size()); ++i) {
    lane.set(field::first_attribute + i, lane.setting(BoundKey::attribute, emitter.attributes[i].value, i));
  }
  if (const size_t first = rotation_column(emitter); first != 0) {
    lane.set(first, within(lane, BoundKey::rotation, emitter.rotation, rotation_draw));
    lane.set(first + 3, within(lane, BoundKey::tumble, emitter.tumble, tumble_draw));
  }
}

void finish_init(LaneWriter& lane) {
  lane.set(field::x, lane.position() + emitter_position(lane, slot::offset, slot::offset_travel));
  // A script may take a start angle from the clock.
  for (const auto [angle, rate] : turning_fields(lane.emitter()))
    wrap_angle(lane, angle, (abs(lane.stored(angle)) > wrapping::start_angle) & !equals(lane.stored(rate), 0));
}

void place_in_world(LaneWriter& lane) {
  const IrPose effect =
      IrPose(lane, slot::previous_frame).towards(IrPose(lane, slot::placing_frame), birth_fraction(lane));
  const IrVector in_effect = lane.position() + emitter_position(lane, slot::position, slot::travel);
  lane.set(field::x, effect.origin() + effect.outwards(in_effect));
  lane.set(field::vx, with_inherited(lane, effect.outwards(lane.velocity()), lane.uniforms(slot::velocity)));
}

void place_at_parent(LaneWriter& lane) {
  const IrPose axes(lane, slot::placing_frame);
  // Arithmetic would lose the sign of a zero.
  const auto outwards = [&](const IrVector& own) { return select(axes.is_turned(), axes.outwards(own), own); };
  IrVector position = outwards(lane.position()) + lane.internals(internal::from);
  IrVector velocity = with_inherited(lane, outwards(lane.velocity()), lane.internals(internal::from_velocity));
  if (lane.emitter().space == Space::local) {
    const IrPose emitter(lane, slot::frame);
    position = emitter.inwards(position - emitter.origin());
    velocity = emitter.inwards(velocity);
  }
  lane.set(field::x, position);
  lane.set(field::vx, velocity);
}

}  // namespace polymote::kernels

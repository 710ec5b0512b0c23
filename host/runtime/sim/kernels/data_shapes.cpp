#include "runtime/sim/kernels/data_shapes.hpp"

namespace polymote::kernels {
namespace {

using compiler::Type;

/// A triangle or a pixel, as an i32. One draw has too few bits to be fair to millions of items.
Expression pick_item(LaneWriter& lane, const IrData& data, size_t first_draw) {
  const Expression fraction = lane.draw(first_draw) + lane.draw(first_draw + 1) * draw_scale;
  const Expression item = to_index(floor(fraction * data.number(data_slot::shape_items)));
  const Expression is_kept =
      lane.draw(first_draw + 2).to(Type::f32) < data.fetch(data_slot::shape_keep, Type::f32, item);
  return select(is_kept, item, data.fetch(data_slot::shape_alias, Type::i32, item));
}

/// Of length 1, unless it is zero or nearly so.
IrVector normalised(const IrVector& vector) { return vector * (1 / sqrt(max(dot(vector, vector), 1e-36))); }

}  // namespace

ShapePoint on_mesh(LaneWriter& lane, const Shape& shape, size_t first_draw) {
  const IrData mesh = lane.data(shape.data);
  const Expression first_corner = pick_item(lane, mesh, first_draw) * 3;
  const auto vertices = each_axis([&](size_t corner) {
    return mesh.fetch(data_slot::shape_corners, Type::i32, first_corner + static_cast<double>(corner));
  });

  // The two draws make a point of a parallelogram, whose far half is folded onto the triangle.
  const Expression along = lane.draw(field::x);
  const Expression across = lane.draw(field::y);
  const Expression is_far = along > 1 - across;
  const Expression u = select(is_far, 1 - along, along);
  const Expression v = select(is_far, 1 - across, across);
  const auto blend = [&](const Triple<IrVector>& at) { return at[0] + (at[1] - at[0]) * u + (at[2] - at[0]) * v; };

  const auto corners = each_axis(
      [&](size_t corner) { return each_axis([&](size_t axis) { return mesh.channel(axis, vertices[corner]); }); });
  const IrVector flat = normalised(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const auto normals = each_axis([&](size_t corner) {
    const IrVector own = each_axis([&](size_t axis) {
      return lane.real(mesh.fetch(data_slot::shape_normal + axis, Type::f32, vertices[corner]));
    });
    return select(extent_of(own) > 0, own, flat);
  });
  return {.position = blend(corners), .normal = normalised(blend(normals))};
}

ShapePoint on_image(LaneWriter& lane, const Shape& shape, size_t first_draw) {
  const IrData image = lane.data(shape.data);
  const Expression pixel = pick_item(lane, image, first_draw);
  const Expression width = image.size(0);
  const Expression row = floor((lane.real(pixel) + 0.5) * (1 / width));
  const Expression column = lane.real(pixel) - row * width;

  const Expression right = (column + lane.draw(field::x)) / width - 0.5;
  const Expression up = 0.5 - (row + lane.draw(field::y)) / image.size(1);
  const IrVector size = lane.setting(BoundKey::shape_size, shape.size);
  return {.position = {right * size[0], (lane.emitter().in_pixels ? -up : up) * size[1], lane.number(0)},
          .color = each_axis([&](size_t channel) { return image.channel(channel, pixel); })};
}

}  // namespace polymote::kernels

// The lines that a Gizmo is drawn with.
#include <bit>
#include <cmath>
#include <numbers>

#include "tools/viewer/gizmos/gizmo.hpp"

namespace polymote::viewer {
namespace {

/// Two directions at right angles to this one and to each other.
std::array<Vector, 2> plane_axes(const Vector& normal) {
  const Vector first = normalised(cross(normal, std::abs(normal[2]) < 0.9 ? Vector{0, 0, 1} : Vector{0, 1, 0}));
  return {first, normalised(cross(normal, first))};
}

Polyline circle(const Vector& centre, const Vector& normal, double radius) {
  constexpr int sides = 64;
  const auto [u, v] = plane_axes(normal);
  Polyline points;
  for (int corner = 0; corner <= sides; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / sides;
    points.push_back(centre + u * (radius * std::cos(angle)) + v * (radius * std::sin(angle)));
  }
  return points;
}

void add_box(std::vector<Polyline>& lines, const Vector& low, const Vector& high) {
  const auto face = [&](double z) {
    return Polyline{
        {low[0], low[1], z}, {high[0], low[1], z}, {high[0], high[1], z}, {low[0], high[1], z}, {low[0], low[1], z}};
  };
  const Polyline back = face(low[2]);
  const Polyline front = face(high[2]);
  lines.push_back(back);
  if (low[2] == high[2]) return;
  lines.push_back(front);
  for (size_t corner = 0; corner < 4; ++corner) lines.push_back({back[corner], front[corner]});
}

}  // namespace

/// Its silhouette, and in detail its equator too.
void Gizmo::add_sphere(std::vector<Polyline>& lines, const Projection& projection, double radius, bool detailed) const {
  const auto eye = projection.eye();
  const Vector to_eye = eye ? frame_.to_inner(*eye) - centre() : own_direction(projection.forward());
  const double sine = eye ? radius / length_of(to_eye) : 0;
  const Vector normal = normalised(to_eye);
  if (sine < 1)
    lines.push_back(circle(centre() + normal * (radius * sine), normal, radius * std::sqrt(1 - sine * sine)));
  if ((detailed || sine >= 1) && !is_flat()) lines.push_back(circle(centre(), {0, 1, 0}, radius));
}

/// It has no edge, so the patch that stands for it has the same size at any zoom.
void Gizmo::add_plane(std::vector<Polyline>& lines, double pixel, bool detailed) const {
  const auto [u, v] = plane_axes(numbers_of("normal"));
  if (is_flat()) return lines.push_back({centre() - u * (8000 * pixel), centre() + u * (8000 * pixel)});
  const int cells = detailed ? 6 : 1;
  const double half = (detailed ? 150 : 50) * pixel;
  for (int line = 0; line <= cells; ++line) {
    const double offset = half * (2.0 * line / cells - 1);
    lines.push_back({centre() + u * offset - v * half, centre() + u * offset + v * half});
    lines.push_back({centre() + v * offset - u * half, centre() + v * offset + u * half});
  }
}

void Gizmo::add_height_field(std::vector<Polyline>& lines, bool detailed) const {
  constexpr size_t last = PM_GIZMO_HEIGHTS_A_SIDE - 1;
  const Vector size = numbers_of("size");
  const auto point = [&](size_t x, size_t z) {
    return centre() + Vector{(static_cast<double>(x) / last - 0.5) * size[0], read_.heights[z][x] * size[1],
                             (static_cast<double>(z) / last - 0.5) * size[2]};
  };
  for (size_t line = 0; line <= last; line += detailed ? 1 : last) {
    Polyline row;
    Polyline column;
    for (size_t along = 0; along <= last; ++along) {
      row.push_back(point(along, line));
      column.push_back(point(line, along));
    }
    lines.insert(lines.end(), {row, column});
  }
}

std::vector<Polyline> Gizmo::outline(const Projection& projection, bool detailed) const {
  const Vector middle = centre();
  const double radius = numbers_of("radius")[0];
  std::vector<Polyline> lines;
  if (kind() == PM_GIZMO_PARAM) {
    if (detailed) lines.push_back({Vector{}, middle});
  } else if (type_ == "sphere" || (type_ == "point" && kind() == PM_GIZMO_ATTRACTOR)) {
    add_sphere(lines, projection, radius, detailed);
  } else if (type_ == "turbulence") {
    if (detailed) add_sphere(lines, projection, numbers_of("scale")[0] / 2, false);
  } else if (type_ == "disc" || type_ == "ring" || type_ == "vortex") {
    const double half_width = numbers_of("width")[0] / 2;
    lines.push_back(circle(middle, circle_normal(), radius + half_width));
    if (half_width > 0) lines.push_back(circle(middle, circle_normal(), radius - half_width));
    if (type_ == "vortex") lines.push_back({middle - circle_normal() * radius, middle + circle_normal() * radius});
  } else if (type_ == "box" || type_ == "image") {
    Vector half = numbers_of("size") * 0.5;
    if (is_flat()) half[2] = 0;
    add_box(lines, middle - half, middle + half);
  } else if (type_ == "line") {
    lines.push_back({middle + numbers_of("from"), middle + numbers_of("to")});
  } else if (type_ == "mesh") {
    add_box(lines, middle + std::bit_cast<Vector>(read_.bounds.min), middle + std::bit_cast<Vector>(read_.bounds.max));
  } else if (type_ == "plane") {
    add_plane(lines, pixel_length(projection), detailed);
  } else if (type_ == "heightfield") {
    add_height_field(lines, detailed);
  }
  for (Polyline& line : lines) {
    for (Vector& point : line) point = to_world(point);
  }
  return lines;
}

}  // namespace polymote::viewer

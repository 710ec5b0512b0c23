// The character controller: how an upright box walks and falls among solids.
#pragma once

#include <optional>
#include <vector>

#include "tools/scene/physics/solids.hpp"

namespace polymote {

/// One motion of a controller's box. Every move is swept, so no speed takes it through a wall.
class Controller {
 public:
  /// `self` is its own index among the solids, if it is one.
  Controller(const Box& box, double step_height, const Solids& solids, std::optional<size_t> self);

  /// How far it has gone.
  const Vector& moved() const { return moved_; }

  /// Goes up first, then along, then down. Along the ground it slides along walls and follows stairs and slopes.
  void move(const Vector& move);

  /// Goes down, and slides off what is too steep to stand on. True if it ends at rest on something.
  bool fall(double distance);

  /// Goes to where `wanted`, which has the same centre, overlaps no solid, and rises by `max_rise` at most for any one.
  /// False if there is no such place near by.
  bool depenetrate(Box wanted, double max_rise);

 private:
  void gather_nearby(const Vector& move);
  std::optional<Contact> probe(const Vector& move);
  std::optional<Contact> advance(const Vector& move);
  void shift(const Vector& move);
  bool stands();
  void walk(const Vector& move);
  bool stride(const Vector& move, bool on_ground);
  bool climb(Vector& rest);
  bool snap_to_ground();

  Box box_;
  double step_height_;
  const Solids& solids_;
  std::optional<size_t> self_;
  Extent start_;
  Vector moved_{};
  std::optional<Extent> seen_;  // the values of `moved_` for which `nearby_` is complete
  std::vector<const Box*> nearby_;
};

}  // namespace polymote

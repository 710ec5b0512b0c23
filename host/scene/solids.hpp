// The boxes of a scene that block controllers and particles.
#pragma once

#include <optional>
#include <vector>

#include "particles/obstacles.hpp"
#include "scene/box.hpp"

namespace polymote {

class Solids final : public Obstacles {
 public:
  /// Returns its index.
  size_t add(const Box& box, double bounce, double friction);
  void move(size_t index, const Box& box);

  bool empty() const { return solids_.empty(); }

  /// Those that may reach into `extent`, in the order that they were added.
  std::vector<const Box*> near(const Extent& extent, std::optional<size_t> except) const;

  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override;

 private:
  struct Solid {
    Box box;
    double bounce;
    double friction;
  };

  void sweep_group(std::span<const Move> moves, std::span<Contact> contacts) const;

  std::vector<Solid> solids_;
  std::vector<Extent> extents_;  // apart, since searches read nothing else
};

}  // namespace polymote

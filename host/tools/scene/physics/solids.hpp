// The boxes of a scene that block controllers and particles.
#pragma once

#include <optional>
#include <vector>

#include "tools/scene/physics/extent_grid.hpp"
#include "tools/scene/physics/moving_box.hpp"

namespace polymote {

class Solids final : public Obstacles {
 public:
  /// Returns its index.
  size_t add(const Box& box, double bounce, double friction);
  /// Particles collide with it along its whole path since the last `reset_motion`.
  void move(size_t index, const Box& box);
  /// Call it at the start of a step, and after a teleport.
  void reset_motion(size_t index);

  /// Those that may reach into `extent`, in the order that they were added.
  std::vector<const Box*> near(const Extent& extent, std::optional<size_t> except) const;

  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override;

 private:
  struct Solid {
    MovingBox box;
    double bounce;
    double friction;
  };

  void sweep_group(std::span<const Move> moves, std::span<Contact> contacts) const;
  void sweep_one(const Move& move, const Extent& path, Contact& contact) const;

  std::vector<Solid> solids_;
  ExtentGrid grid_;                    // of all that each has passed through in this step
  mutable std::vector<size_t> found_;  // by the last search
};

}  // namespace polymote

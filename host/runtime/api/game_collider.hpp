// The game's ray casts, as obstacles that particles can rest and slide on.
#pragma once

#include <polymote/polymote.hpp>

#include <vector>

#include "common/maths/obstacles.hpp"

namespace polymote::api {

class GameCollider final : public Obstacles {
 public:
  explicit GameCollider(decltype(HostOptions::collide) collide) : collide_(std::move(collide)) {}

  /// Throws Error if the game's callback throws, or gives a hit that makes no sense.
  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override;

 private:
  void cast() const;

  decltype(HostOptions::collide) collide_;
  mutable std::vector<Sweep> sweeps_;
  mutable std::vector<Hit> hits_;
};

}  // namespace polymote::api

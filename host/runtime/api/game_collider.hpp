// The game's ray casts, as obstacles that particles can rest and slide on.
#pragma once

#include <vector>

#include "common/maths/obstacles.hpp"
#include "runtime/api/api_guard.hpp"

namespace polymote::api {

class GameCollider final : public Obstacles {
 public:
  /// Both outlive it.
  GameCollider(const pm_host_desc& host, const ApiGuard& guard) : host_(host), guard_(guard) {}

  /// Throws Error if the game's callback fails, or gives a hit that makes no sense.
  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override;

 private:
  const pm_host_desc& host_;
  const ApiGuard& guard_;
  mutable std::vector<pm_sweep> sweeps_;
  mutable std::vector<pm_hit> hits_;
};

}  // namespace polymote::api

// Plays one Lua script on a burst of particles.
#pragma once

#include <memory>
#include <string>

#include "support/playground.hpp"

namespace polymote::test {

inline constexpr size_t particle_count = 37;

/// The script is "main.lua". It has the attribute `heat` and the param `gain`, which is 1.5.
inline std::unique_ptr<Playground> play_lua(const std::string& script, Tier tier, Playground::Files files = {}) {
  files["main.lua"] = script;
  files["effect.toml"] =
      burst_effect("main.lua", particle_count, "attributes = { heat = 0.5 }\n[params]\ngain = 1.5\n");
  return std::make_unique<Playground>(files, tier);
}

}  // namespace polymote::test

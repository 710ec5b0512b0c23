// Short ways to play a Lua script in a test.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/playground.hpp"

namespace polymote::test {

/// One emitter with these settings, and the script if there is one.
inline Playground::Files emitter(const std::string& settings, const std::string& script = "") {
  const std::string head = "[[emitter]]\nname = \"test\"\n";
  if (script.empty()) return {{"effect.toml", head + settings}};
  return {{"effect.toml", head + "script = \"test.lua\"\n" + settings}, {"test.lua", script}};
}

/// `count` long-lived particles, born at 0 and moved only by the script.
inline Playground::Files burst(size_t count, const std::string& script, const std::string& more = "") {
  return {{"effect.toml", burst_effect("test.lua", count, more)}, {"test.lua", script}};
}

inline std::vector<Tier> all_tiers() {
  std::vector<Tier> tiers = compiled_tiers();
  tiers.push_back(Tier::interpreted);
  return tiers;
}

inline std::string tier_name(const testing::TestParamInfo<Tier>& tier) { return std::string(name_of(tier.param)); }

}  // namespace polymote::test

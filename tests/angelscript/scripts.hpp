// Plays AngelScript text for the tests.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "support/playground.hpp"

namespace polymote::test {

/// An effect of `count` particles whose script is "main.as". They have the attribute `heat`, and `params.k` is 0.75.
inline Playground::Files effect_of(const std::string& script, size_t count = 1, Playground::Files more = {}) {
  more["main.as"] = script;
  more["effect.toml"] = burst_effect("main.as", count, "attributes = { heat = 1.0 }\n") + "\n[params]\nk = 0.75\n";
  return more;
}

/// A script of one line.
inline std::string update_with(const std::string& body) {
  return "void update(Particle& p, double dt) { " + body + " }\n";
}

inline std::string error_text(const Playground& playground) {
  return playground.error() ? to_string(*playground.error()) : "";
}

/// Names a parameterised test by its row.
inline const auto row_name = [](const auto& row) { return std::string(row.param.name); };

}  // namespace polymote::test

// Plays AngelScript text for the tests.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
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

/// A row of a table of tests. With testing::PrintToStringParamName it names its test.
struct Row {
  const char* name;

  friend std::ostream& operator<<(std::ostream& out, const Row& row) { return out << row.name; }
};

}  // namespace polymote::test

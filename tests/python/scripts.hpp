// What the Python plugin's tests share: an effect round one script, and tables of named cases.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/playground.hpp"

namespace polymote::test {

/// An effect whose particles are born at 0 and run "main.py", with `params.gain` at 1.5 and the attribute `heat`.
inline Playground::Files python_effect(std::string_view script, size_t count = 1, Playground::Files files = {}) {
  files["effect.toml"] = "[params]\ngain = 1.5\n" + burst_effect("main.py", count, "attributes = { heat = 1.0 }\n");
  files["main.py"] = script;
  return files;
}

inline std::string error_text(const Playground& playground) {
  const auto error = playground.error();
  return error ? to_string(*error) : "";
}

/// NumPy leaks a few kilobytes as it loads. If the script uses it, this imports it first, with LeakSanitizer looking
/// away for that one step.
void excuse_numpy_leaks(std::string_view script);

/// Names a test after its case.
struct CaseName {
  template <class Case>
  std::string operator()(const testing::TestParamInfo<Case>& info) const {
    return info.param.name;
  }
};

}  // namespace polymote::test

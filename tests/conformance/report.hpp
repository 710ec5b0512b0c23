// Runs `polymote plugins test --json`, and reads its report.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "cli/support/program.hpp"

namespace polymote::test {

using Words = std::vector<std::string>;

inline const std::string lua_scripts = SOURCE_FOLDER "/plugins/lua/conformance";

// Child processes are slow under a sanitizer, so there the tests start fewer.
#if defined(POLYMOTE_SANITIZE) || defined(__SANITIZE_THREAD__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

struct Report {
  int status = 0;
  Words passed;
  Words failed;
  Words skipped;
  /// For each check, the members of its entry that are not null.
  std::map<std::string, std::map<std::string, std::string>> checks;
};

Report test_plugin(const std::string& language, Words options = {}, const Launch& launch = {});

/// The same for the Lua plugin with one of the mistakes in faulty/plugin.cpp.
Report test_fault(const std::string& fault, Words options = {});

/// "--check NAME" for each.
Words only(const Words& checks);

}  // namespace polymote::test

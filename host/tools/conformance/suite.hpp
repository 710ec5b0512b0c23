// The conformance suite's interface: the list of checks, and how to run one in this process.
#pragma once

#include <polymote/plugin_abi.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

namespace polymote::conformance {

class TestContext;

struct Check {
  std::string_view name;  // "group.word"
  std::string_view rule;  // what a plugin must do to pass, addressed to its author
  void (*run)(TestContext& test);
};

std::span<const Check> all_checks();

inline constexpr const char* passed = "passed";
inline constexpr const char* failed = "failed";
inline constexpr const char* skipped = "skipped";

/// What a check logs as it goes. A later text replaces an earlier one.
enum class Entry : uint8_t {
  activity,  // "loading sum.lua", for the report of a crash or a hang
  script,    // the last one that the check asked for
  expected,
  found,  // what happened instead, why it was skipped, or a remark on a pass
  advice,
  verdict  // it comes last
};

using TestLog = std::function<void(Entry entry, std::string_view text)>;

/// `scratch` is an empty folder for edited scripts.
void run_check(const Check& check, const pm_plugin& plugin, const std::filesystem::path& scripts,
               const std::filesystem::path& scratch, const TestLog& log);

}  // namespace polymote::conformance

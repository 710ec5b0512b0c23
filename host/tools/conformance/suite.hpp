// The conformance suite's interface: the list of checks, and how to run one against a plugin.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "runtime/script/plugins.hpp"

namespace polymote::conformance {

class Trial;

struct Check {
  std::string_view name;  // "group.word"
  std::string_view rule;  // what a plugin must do to pass, addressed to its author
  void (*run)(Trial& trial);
};

std::span<const Check> all_checks();

enum class Verdict : uint8_t { passed, failed, skipped };

struct Outcome {
  Verdict verdict = Verdict::passed;
  std::string expected;  // of a failure
  std::string found;     // what happened instead; why it was skipped; or a remark on a pass
  std::string advice;    // for a failure
  std::string script;    // the last one that the check asked for, if any
  std::string output;    // what a failed child process wrote
};

struct Result {
  Check check;
  Outcome outcome;
};

struct Options {
  std::filesystem::path scripts;
  double time_limit = 20;   // seconds for one check
  bool in_process = false;  // then there is no time limit, and a crash is the caller's
};

/// Where a plugin's scripts are, unless the user says otherwise.
std::filesystem::path scripts_of(const Plugin& plugin);

// These fork, so call them before the process has started a thread or an engine. They throw Error if the system
// refuses them a process or a temporary folder.

/// Throws Error if merely opening the plugins of these folders would crash or hang.
void try_opening(std::span<const std::filesystem::path> folders);

Outcome run_check(const Check& check, const Plugin& plugin, const Options& options);

}  // namespace polymote::conformance

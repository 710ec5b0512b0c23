// Runs the built `polymote` program, as a user would.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace polymote::test {

std::filesystem::path program_path();

struct Launch {
  std::filesystem::path folder;                    // the working directory; the test's own if empty
  std::map<std::string, std::string> environment;  // changes to the test's; an empty value removes the variable
  std::filesystem::path output;                    // a file for standard output, in place of Outcome::out
  std::filesystem::path program = program_path();
};

struct Outcome {
  int status = 0;  // 128 plus the signal's number if one ended it
  std::string out;
  std::string err;
};

/// Waits for it to end. A sanitizer's report fails the current test, whatever the exit status.
Outcome run_polymote(const std::vector<std::string>& arguments, const Launch& launch = {});

}  // namespace polymote::test

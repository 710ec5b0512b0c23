// A folder in which the program runs with one example plugin.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote::test {

struct Fault {
  std::string source;
  int line;
  std::string message;
};

class Example : public testing::Test {
 protected:
  Example(std::string plugins, std::string script) : plugins_(std::move(plugins)), script_(std::move(script)) {}

  Outcome run(const std::string& line) const {
    std::istringstream words(line);
    return run_polymote({std::istream_iterator<std::string>(words), {}},
                        {folder.path(), {{"POLYMOTE_PLUGIN_PATH", plugins_}}});
  }

  std::string output_of(const std::string& line) const {
    const Outcome outcome = run(line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.out << outcome.err;
    return outcome.out;
  }

  /// Copies the files of one of the repository's folders.
  void copy(const std::string& from) const {
    std::filesystem::copy(std::filesystem::path(POLYMOTE_SOURCE_DIR) / from, folder.path());
  }

  /// Plays a bare script for one step, in which two particles are born.
  Outcome play(const std::string& source, const std::string& options = "") const {
    folder.write(script_, source);
    return run("simulate " + script_ + " --steps 1 --tier interpreted " + options);
  }

  void expect_faults(const std::vector<Fault>& faults, const std::string& options = "") const {
    for (const auto& [source, line, message] : faults) {
      const Outcome outcome = play(source, options);
      const std::string expected = script_ + ":" + std::to_string(line) + ": error: " + message;
      EXPECT_EQ(outcome.status, 1) << source;
      EXPECT_THAT(outcome.err, testing::StartsWith(expected)) << source;
    }
  }

  /// Runs the conformance suite, which must pass, and gives its report.
  nlohmann::json conform(const std::string& arguments) const {
    return nlohmann::json::parse(output_of("plugins test " + arguments + " --json"));
  }

  Folder folder;

 private:
  std::string plugins_;
  std::string script_;
};

}  // namespace polymote::test

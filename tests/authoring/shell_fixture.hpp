// A folder in which a test types commands, with the built program first on the PATH.
#pragma once

#include <cstdlib>
#include <string>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote::test {

struct ShellFixture : Folder {
  Outcome type(const std::string& command) const {
    const std::string search = program_path().parent_path().string() + ":" + std::getenv("PATH");
    return run_polymote({"-ec", command}, {.folder = path(), .environment = {{"PATH", search}}, .program = "/bin/sh"});
  }
};

}  // namespace polymote::test

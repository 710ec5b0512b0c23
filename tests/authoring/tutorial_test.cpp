// Follows docs/guide/tutorial.md: saves each snippet, types each command, and looks for the output that it shows.
// The reader keeps the viewer open, so the effect must play without an error or a warning after every single save.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "authoring/shell_fixture.hpp"
#include "common/files/files.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

using testing::HasSubstr;

class Tutorial : public testing::Test {
 protected:
  /// The snippet's first line is a comment: "NAME" for a whole file, or "add to NAME".
  void save(std::string_view snippet) {
    const std::string_view heading = take_line(snippet);
    const std::string file = folder + "/" + std::string(heading.substr(heading.rfind(' ') + 1));
    ASSERT_NE(heading.find('.'), std::string_view::npos) << "this snippet names no file: " << heading;
    const bool adds = heading.find("add to ") != std::string_view::npos;
    shell.write(file,
                (adds ? read_text(shell.path() / file) : "") + std::string(heading) + "\n" + std::string(snippet));

    SCOPED_TRACE("after the snippet '" + std::string(heading) + "'");
    // Two seconds are long enough for a rocket to die, so every callback runs.
    type("polymote simulate firework.toml --steps 120");
  }

  void type(std::string command) {
    if (command.starts_with("cd ")) {
      folder += "/" + command.substr(3);
      return;
    }
    if (const std::string_view run = "polymote run"; command.starts_with(run)) {
      command.replace(0, run.size(), std::getenv("DISPLAY") != nullptr ? "polymote run --frames 1" : "polymote check");
    }
    const test::Outcome outcome = shell.type("cd " + folder + "\n" + command);
    ASSERT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    EXPECT_EQ(outcome.err, "") << command;
    output = outcome.out;
  }

  void follow(std::string_view language, std::string_view block) {
    if (language == "text") {
      while (!block.empty()) {
        const std::string line(take_line(block));
        EXPECT_THAT(output, HasSubstr(line));
      }
    } else if (language == "sh") {
      while (!block.empty()) type(std::string(take_line(block)));
    } else {
      save(block);
    }
  }

  test::ShellFixture shell;
  std::string folder = ".";
  std::string output;  // of the last command
};

TEST_F(Tutorial, LeadsToAFireworkAndEverySavePlays) {
  const std::string page = read_text(POLYMOTE_SOURCE_DIR "/docs/guide/tutorial.md");
  for (std::string_view rest = page; !rest.empty() && !HasFatalFailure();) {
    const std::string_view line = take_line(rest);
    if (!line.starts_with("```")) continue;
    const std::string_view block = rest.substr(0, rest.find("```"));
    rest.remove_prefix(block.size());
    take_line(rest);
    follow(line.substr(3), block);
  }
  if (HasFatalFailure()) return;

  type("polymote simulate firework.toml --steps 120 --set stars=77 --lang python --json");
  const auto emitters = nlohmann::json::parse(output)["emitters"];
  ASSERT_EQ(emitters.size(), 2);
  EXPECT_EQ(emitters[1]["born"], 77);
  EXPECT_EQ(emitters[1]["language"], "python");
  EXPECT_TRUE(exists(shell.path() / folder / "firework.png"));
}

}  // namespace
}  // namespace polymote

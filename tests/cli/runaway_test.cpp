#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

using test::Outcome;
using testing::AllOf;
using testing::HasSubstr;

struct Source {
  std::string file;
  std::string text;
};

/// For behaviours, whose `update` takes one argument.
const std::vector<Source> endless_behaviours{
    {"b.lua", "function update(dt) while true do end end"},
    {"b.as", "void update(double dt) { while (true) {} }"},
    {"b.py", "import signal\ndef update(dt):\n while True: pass"},
};

class CliRunaway : public testing::Test {
 protected:
  std::string scene_with(const Source& behaviour) const {
    folder.write(behaviour.file, behaviour.text);
    return folder.write("scene.toml", "[[object]]\nname = 'a'\nbehaviour = '" + behaviour.file + "'\n");
  }

  /// Standard error of a run that must fail.
  static std::string failure_of(const std::string& effect, const std::string& option = "--time-limit=0.2") {
    const Outcome outcome = test::run_polymote({"simulate", effect, "--steps", "9", option});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    return outcome.err;
  }

  test::Folder folder;
};

TEST_F(CliRunaway, TimeLimitStopsBehaviours) {
  for (const Source& behaviour : endless_behaviours) {
    EXPECT_THAT(failure_of(scene_with(behaviour)), AllOf(HasSubstr(behaviour.file), HasSubstr("time limit of 0.2 s")));
  }
}

TEST_F(CliRunaway, TimeLimitMustBePositive) {
  for (const char* value : {"0", "-1", "nan", "soon"}) {
    const Outcome outcome = test::run_polymote({"check", "fountain", std::string("--time-limit=") + value});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--time-limit"));
  }
}

TEST_F(CliRunaway, CtrlCEndsAnEndlessLoop) {
  for (const Source& behaviour : endless_behaviours) {
    const Outcome outcome =
        test::run_polymote({"--preserve-status", "--signal=INT", "0.3", test::program_path(), "simulate",
                            scene_with(behaviour), "--steps", "9", "--time-limit", "60"},
                           {.program = "/usr/bin/timeout"});
    EXPECT_EQ(outcome.status, 128 + SIGINT) << outcome.err;
  }
}

TEST_F(CliRunaway, NamesNativeCodeThatCannotBeStopped) {
  EXPECT_THAT(failure_of(ENDLESS_LIBRARY),
              AllOf(HasSubstr("test_native_endless.so: error: "), HasSubstr("time limit of 0.2 s")));
}

TEST_F(CliRunaway, NamesPythonThatCannotBeStopped) {
  EXPECT_THAT(failure_of(folder.write("s.py", "sum(range(10**12))")),
              AllOf(HasSubstr("s.py"), HasSubstr("time limit of 0.2 s")));
}

TEST_F(CliRunaway, NoTrustedRefusesABehaviourBeforeItRuns) {
  EXPECT_THAT(failure_of(scene_with({"b.py", "print('it ran')"}), "--no-trusted"),
              AllOf(HasSubstr("scene.toml:3: error: 'b.py' is python code"), testing::Not(HasSubstr("it ran"))));
}

}  // namespace
}  // namespace polymote

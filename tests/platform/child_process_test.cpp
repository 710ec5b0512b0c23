#include "tools/platform/child_process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

using testing::HasSubstr;

/// The answer, or how the process ended.
std::string ask(ChildProcess& child, std::string_view message, double time_limit = 60) {
  child.send(message, time_limit);
  try {
    return child.receive();
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(ChildProcess, KeepsItsOwnStateFromMessageToMessage) {
  ChildProcess child({WORKER});
  const std::string large(3'000'000, '\0');
  EXPECT_EQ(ask(child, "a"), "1a");
  EXPECT_EQ(ask(child, ""), "2");
  EXPECT_TRUE(ask(child, large) == "3" + large);
}

TEST(ChildProcess, SaysHowItEndedAtEveryLaterMessage) {
  ChildProcess child({WORKER});
  EXPECT_EQ(ask(child, "exit"), "the process exited with status 7");
  EXPECT_EQ(ask(child, "a"), "the process exited with status 7");
  EXPECT_EQ(child.log(), "farewell");
}

TEST(ChildProcess, IsKilledAtTheTimeLimit) {
  ChildProcess child({WORKER});
  const pid_t pid = std::stoi(ask(child, "hang"));
  EXPECT_THAT(ask(child, "a", 0.05), HasSubstr("time limit of 0.05 s"));
  EXPECT_EQ(kill(pid, 0), -1);
}

TEST(ChildProcess, MayWriteMoreThanAPipeHolds) {
  ChildProcess child({WORKER});
  EXPECT_EQ(ask(child, "flood"), "1flood");
  EXPECT_EQ(child.log(), std::string(8192, 'x'));
}

TEST(ChildProcess, HasAnEmptyStandardInput) {
  ChildProcess child({WORKER});
  EXPECT_EQ(ask(child, "read"), "1-1");
}

TEST(ChildProcess, EndsWithItsOwnerAndWithItsParent) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t grandchild = 0;
  {
    ChildProcess child({WORKER});
    grandchild = std::stoi(ask(child, "nest"));
  }
  int status = 0;
  ASSERT_EQ(waitpid(grandchild, &status, 0), grandchild);
  EXPECT_EQ(WTERMSIG(status), SIGKILL);
}

TEST(ChildProcess, SurvivesAHangUpThatItsParentIgnores) {
  const auto old_handler = std::signal(SIGHUP, SIG_IGN);
  ChildProcess child({WORKER});
  std::signal(SIGHUP, old_handler);
  EXPECT_NE(getsid(std::stoi(ask(child, "hang"))), getsid(0));
}

TEST(ChildProcess, AFilterGivesItsOutputAndTheEndOfItsErrors) {
  ChildProcess child({"sh", "-c", "cat; seq 9999 >&2; exit 3"}, ChildProcess::Role::filter);
  const std::string bytes(1'000'000, 'x');
  EXPECT_TRUE(child.write(bytes));
  EXPECT_EQ(child.wait().status, 3);
  EXPECT_TRUE(child.output() == bytes);
  EXPECT_THAT(child.log(), testing::EndsWith("9999\n"));
}

TEST(ChildProcess, AWriteToAFilterThatHasGoneFails) {
  ChildProcess child({"true"}, ChildProcess::Role::filter);
  EXPECT_FALSE(child.write(std::string(10'000'000, 'x')));
  EXPECT_THROW(ChildProcess({"/no/such/program"}), std::system_error);
}

}  // namespace
}  // namespace polymote

#include "tools/platform/child_process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace polymote {
namespace {

using testing::HasSubstr;

TEST(ChildProcess, KeepsItsOwnStateFromCallToCall) {
  const auto shared = share_with_children<int>();
  int own = 0;
  ChildProcess child([&] { *shared = ++own; });
  for (const int expected : {1, 2, 3}) {
    EXPECT_EQ(child.call(60), "");
    EXPECT_EQ(*shared, expected);
  }
  EXPECT_EQ(own, 0);
}

TEST(ChildProcess, SaysHowItEndedAtEveryLaterCall) {
  ChildProcess child([] {
    std::fputs("farewell", stderr);
    _exit(7);
  });
  EXPECT_EQ(child.call(60), "the process exited with status 7");
  EXPECT_EQ(child.call(60), "the process exited with status 7");
  EXPECT_EQ(child.output(), "farewell");
}

TEST(ChildProcess, IsKilledAtTheTimeLimit) {
  ChildProcess child([] { pause(); });
  EXPECT_THAT(child.call(0.05), HasSubstr("time limit of 0.05 s"));
}

TEST(ChildProcess, MayWriteMoreThanAPipeHolds) {
  ChildProcess child([] { std::fputs(std::string(1'000'000, 'x').c_str(), stdout); });
  EXPECT_EQ(child.call(60), "");
  EXPECT_EQ(child.output(), std::string(8192, 'x'));
}

TEST(ChildProcess, EndsWithItsOwner) {
  const auto pid = share_with_children<pid_t>();
  EXPECT_EQ(ChildProcess([&] { *pid = getpid(); }).call(60), "");
  EXPECT_EQ(kill(*pid, 0), -1);
}

}  // namespace
}  // namespace polymote

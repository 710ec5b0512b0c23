#include "base/watchdog.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <thread>

namespace polymote {
namespace {

using namespace std::chrono_literals;

constexpr Watchdog::Limits tight{.seconds = 0.02, .grace = 0.05};

void wait_for(const std::atomic<int>& counter, int least) {
  while (counter < least) std::this_thread::sleep_for(1ms);
}

class WatchdogTest : public testing::Test {
 protected:
  WatchdogTest() {
    subject_.set_interrupt([](void* self) { ++*static_cast<std::atomic<int>*>(self); }, &interrupts_);
  }

  std::atomic<int> interrupts_ = 0;
  std::atomic<int> stuck_ = 0;
  Diagnostic told_;
  size_t row_ = 0;
  Watchdog watchdog_{tight, [this](const Diagnostic& diagnostic) {
                       told_ = diagnostic;
                       ++stuck_;
                     }};
  Watchdog::Subject subject_{watchdog_, "a.lua", row_};
};

TEST_F(WatchdogTest, InterruptsAgainAndAgainButGivesUpOnce) {
  const Watchdog::Call call(subject_);
  wait_for(stuck_, 1);
  wait_for(interrupts_, interrupts_ + 3);
  EXPECT_TRUE(subject_.overran());
  EXPECT_EQ(stuck_, 1);
  EXPECT_EQ(told_.where.file, "a.lua");
  EXPECT_THAT(told_.message, testing::HasSubstr("time limit of 0.02 s"));
}

TEST_F(WatchdogTest, TimeBetweenCallsDoesNotCount) {
  watchdog_.set_limits({.seconds = 200});
  { const Watchdog::Call call(subject_); }
  watchdog_.set_limits(tight);
  std::this_thread::sleep_for(100ms);
  EXPECT_FALSE(subject_.overran());
}

TEST_F(WatchdogTest, WaitIsExcusedForAsLongAsItAsked) {
  subject_.begin_wait(INFINITY);
  const Watchdog::Call call(subject_);
  std::this_thread::sleep_for(100ms);
  EXPECT_FALSE(subject_.overran());
  subject_.begin_wait(0.02);
  wait_for(interrupts_, 1);
  EXPECT_TRUE(subject_.overran());
}

TEST_F(WatchdogTest, WithdrawnInterruptIsNotCalled) {
  const Watchdog::Call call(subject_);
  wait_for(interrupts_, 1);
  subject_.set_interrupt(nullptr, nullptr);
  const int before = interrupts_;
  wait_for(stuck_, 1);
  EXPECT_EQ(interrupts_, before);
}

TEST_F(WatchdogTest, OuterCallIsWatchedAgainAfterInnerOnes) {
  watchdog_.set_limits({.seconds = 0.001});
  const Watchdog::Call outer(subject_);
  // Subjects come and go under the patrol's eyes.
  for (int i = 0; i < 200; ++i) {
    const auto row = std::make_unique<size_t>();
    const auto inner = std::make_unique<Watchdog::Subject>(watchdog_, "b.lua", *row);
    const Watchdog::Call call(*inner);
    std::this_thread::sleep_for(200us);
  }
  wait_for(interrupts_, interrupts_ + 1);
  EXPECT_TRUE(subject_.overran());
}

bool overruns_when_suspended() {
  size_t row = 0;
  Watchdog watchdog({.seconds = 1}, [](const Diagnostic&) {});
  Watchdog::Subject subject(watchdog, "a.lua", row);
  const Watchdog::Call call(subject);
  std::this_thread::sleep_for(75ms);
  std::raise(SIGSTOP);
  std::this_thread::sleep_for(25ms);
  return subject.overran();
}

TEST(Suspension, DoesNotCount) {
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) _exit(overruns_when_suspended() ? 1 : 0);
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  ASSERT_TRUE(WIFSTOPPED(status));
  std::this_thread::sleep_for(1100ms);
  kill(child, SIGCONT);
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace polymote

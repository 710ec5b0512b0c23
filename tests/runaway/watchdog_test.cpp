#include "runtime/core/watchdog.hpp"

#include <gmock/gmock.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <mutex>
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

/// Keeps the calling thread to one processor. Threads that it starts inherit that.
void pin_to_current_processor() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
}

TEST_F(WatchdogTest, WaitingForAProcessorDoesNotCount) {
  watchdog_.set_limits({.seconds = 0.1});
  std::thread([&] {
    pin_to_current_processor();
    const std::jthread rival([](const std::stop_token& done) {
      while (!done.stop_requested()) {
      }
    });
    // Each yield gives the rival a whole time slice.
    const Watchdog::Call call(subject_);
    const auto end = std::chrono::steady_clock::now() + 400ms;
    const double start = usage_of(this_thread_clock()).cpu_seconds;
    while (std::chrono::steady_clock::now() < end && usage_of(this_thread_clock()).cpu_seconds < start + 0.05) {
      sched_yield();
    }
  }).join();
  EXPECT_FALSE(subject_.overran());
}

TEST_F(WatchdogTest, ComputingCountsOnWhicheverThreadCalls) {
  { const Watchdog::Call call(subject_); }
  std::thread([&] {
    const Watchdog::Call call(subject_);
    while (stuck_ == 0) {
    }
  }).join();
  EXPECT_TRUE(subject_.overran());
}

/// Blocks a watched thread on the mutex, while `meanwhile` runs on this one.
template <class Work>
void block_on(std::mutex& mutex, Watchdog::Subject& subject, Work meanwhile) {
  std::jthread waiter;
  const std::scoped_lock held(mutex);
  waiter = std::jthread([&] {
    const Watchdog::Call call(subject);
    const std::scoped_lock wanted(mutex);
  });
  meanwhile();
}

TEST_F(WatchdogTest, BlockingCountsExceptOnASharedLock) {
  static std::mutex shared;
  Watchdog::add_shared_lock(std::as_bytes(std::span(&shared, 1)));
  block_on(shared, subject_, [] { std::this_thread::sleep_for(200ms); });
  EXPECT_FALSE(subject_.overran());

  std::mutex own;
  block_on(own, subject_, [&] { wait_for(stuck_, 1); });
  EXPECT_TRUE(subject_.overran());
}

class GrowthTest : public WatchdogTest, public testing::WithParamInterface<int> {
 protected:
  static constexpr size_t bytes = size_t{64} << 20U;

  GrowthTest() {
    watchdog_.set_limits({.seconds = 200, .growth_mib = 16, .grace = 200});
    madvise(memory_, bytes, GetParam());
  }
  ~GrowthTest() override { munmap(memory_, bytes); }

  /// The pauses give the watchdog a reading before and one after.
  void grow() {
    std::this_thread::sleep_for(200ms);
    std::memset(memory_, 1, bytes);
    std::this_thread::sleep_for(100ms);
  }

 private:
  void* memory_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

TEST_P(GrowthTest, AnotherThreadsMemoryDoesNotCount) {
  const Watchdog::Call call(subject_);
  std::thread([&] { grow(); }).join();
  EXPECT_FALSE(subject_.overran());
}

INSTANTIATE_TEST_SUITE_P(, GrowthTest, testing::Values(MADV_NOHUGEPAGE, MADV_HUGEPAGE));

TEST(BytesTaken, AreTheThreadsShareOfTheGrowth) {
  constexpr int64_t mib = 1 << 20;
  const int64_t small = mib / sysconf(_SC_PAGESIZE);  // faults for one MiB; a huge page brings two
  const auto taken_mib = [](int64_t own, int64_t others, int64_t growth_mib) {
    return bytes_taken({}, {.page_faults = own, .other_page_faults = others, .process_bytes = growth_mib * mib}) / mib;
  };
  EXPECT_EQ(taken_mib(100 * small, 0, 100), 100);
  EXPECT_EQ(taken_mib(50, 0, 100), 100);
  EXPECT_EQ(taken_mib(100 * small, 900 * small, 1000), 100);
  EXPECT_EQ(taken_mib(100 * small, 450, 1000), 100);
  EXPECT_EQ(taken_mib(5000 * small, 1000 * small, 1000), 0);  // it freed all that it took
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

// Starts a background thread, and reads a thread's state, CPU time and memory from the system.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <ctime>
#include <functional>
#include <thread>

namespace polymote {

/// Starts a thread that receives none of the program's signals.
std::thread thread_without_signals(std::function<void()> work);

/// Names a thread by its CPU clock. Unlike a pthread_t, it is safe to use after the thread has ended.
using ThreadClock = clockid_t;

/// It makes no system call.
inline ThreadClock this_thread_clock() {
  ThreadClock clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  return clock;
}

struct ThreadUsage {
  double cpu_seconds = 0;
  /// It sleeps or waits for input or a lock. A thread that waits for a processor, or is suspended, is not blocked.
  bool blocked = true;
  int64_t page_faults = 0;
  int64_t other_page_faults = 0;  // of the process's other threads
  int64_t process_bytes = 0;      // resident, without mapped files
};

/// Without /proc, the thread counts as blocked and its memory as constant.
ThreadUsage usage_of(ThreadClock thread);

/// How much of the process's growth between two readings the thread caused. It errs on the low side.
int64_t bytes_taken(const ThreadUsage& before, const ThreadUsage& after);

/// Where a thread that was blocked a moment ago is now.
struct BlockedAt {
  bool woken = false;
  const void* futex = nullptr;  // if it waits on a mutex, a condition variable or a semaphore
};

BlockedAt where_blocked(ThreadClock thread);

}  // namespace polymote

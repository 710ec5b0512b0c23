#include "runtime/platform/thread.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <polymote/draft/plugin_support.hpp>

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>

namespace polymote {
namespace {

constexpr int64_t huge_page_bytes = int64_t{2} << 20U;

int64_t page_bytes() { return sysconf(_SC_PAGESIZE); }

/// Empty if it cannot be read.
std::string read_proc(const std::string& name) {
  std::string text;
  std::getline(std::ifstream("/proc/self/" + name), text, '\0');
  return text;
}

// Linux makes a thread's clock from the complement of its id, and three bits for the kind of clock.
std::string read_proc(ThreadClock thread, const char* name) {
  return read_proc(fmt::format("task/{}/{}", ~(thread >> 3), name));
}

}  // namespace

// A new thread inherits the signal mask of the thread that starts it.
std::thread thread_without_signals(std::function<void()> work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const ScopeExit restore([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  return std::thread(std::move(work));
}

ThreadUsage usage_of(ThreadClock thread) {
  ThreadUsage usage;
  timespec time{};
  clock_gettime(thread, &time);
  usage.cpu_seconds = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;

  // The thread's name comes first, in brackets, and may hold anything.
  const std::string stat = read_proc(thread, "stat");
  const char* const fields = stat.c_str() + (stat.rfind(')') + 1);
  char state = 0;
  if (std::sscanf(fields, " %c %*d %*d %*d %*d %*d %*u %" SCNd64, &state, &usage.page_faults) != 2) return usage;
  usage.blocked = state == 'S' || state == 'D';

  rusage process{};
  getrusage(RUSAGE_SELF, &process);
  usage.other_page_faults = process.ru_minflt - usage.page_faults;

  int64_t resident = 0;
  int64_t mapped = 0;
  std::sscanf(read_proc("statm").c_str(), "%*d %" SCNd64 " %" SCNd64, &resident, &mapped);
  usage.process_bytes = (resident - mapped) * page_bytes();
  return usage;
}

// The system counts memory by process, but page faults by thread. A fault brings in one page, small or huge.
int64_t bytes_taken(const ThreadUsage& before, const ThreadUsage& after) {
  const int64_t growth = after.process_bytes - before.process_bytes;
  const int64_t own = after.page_faults - before.page_faults;
  const int64_t others = std::max<int64_t>(after.other_page_faults - before.other_page_faults, 0);
  const int64_t in_small_pages = std::min(own * page_bytes(), growth - others * page_bytes());
  const int64_t beyond_the_others = std::min(own * huge_page_bytes, growth - others * huge_page_bytes);
  return std::max(in_small_pages, beyond_the_others);
}

BlockedAt where_blocked(ThreadClock thread) {
  const std::string call = read_proc(thread, "syscall");
  int number = 0;
  uintptr_t address = 0;
  const bool on_futex = std::sscanf(call.c_str(), "%d %" SCNxPTR, &number, &address) == 2 && number == SYS_futex;
  return {.woken = call.starts_with("running"), .futex = on_futex ? std::bit_cast<const void*>(address) : nullptr};
}

}  // namespace polymote

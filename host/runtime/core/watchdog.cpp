#include "runtime/core/watchdog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace polymote {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double shortest_round = 0.005;
constexpr double longest_round = 0.05;
constexpr double rounds_a_limit = 8;
/// For a shared lock that no watched call holds. A thread that the script started may keep it for ever.
constexpr double longest_lock_wait = 60;

/// Counts the looks, by all watchdogs, that found a call which was not waiting for a shared lock.
std::atomic<uint64_t> looks_at_lock_holders = 0;

class SharedLocks {
 public:
  static SharedLocks& all() {
    static auto* const locks = new SharedLocks;  // never destroyed, since a watchdog may still run at exit
    return *locks;
  }

  void add(std::span<const std::byte> memory) {
    const std::scoped_lock lock(mutex_);
    ends_[memory.data()] = memory.data() + memory.size();
  }

  bool contain(const void* address) {
    const std::scoped_lock lock(mutex_);
    const auto after = ends_.upper_bound(address);
    return after != ends_.begin() && std::less()(address, std::prev(after)->second);
  }

 private:
  std::mutex mutex_;
  std::map<const void*, const void*> ends_;  // by start
};

/// A thread starts with its maker's mask, and the program's signals are not for this one.
template <class Work>
std::thread thread_without_signals(Work work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> while_starting(&before, restore);
  return std::thread(std::move(work));
}

}  // namespace

class Watchdog::Monitor {
 public:
  Monitor(Watchdog& watchdog, Limits limits, DiagnosticSink stuck)
      : watchdog_(watchdog), limits_(limits), stuck_(std::move(stuck)) {}

  ~Monitor() {
    change([&] { ending_ = true; });
    if (thread_.joinable()) thread_.join();
  }

  void start() {
    if (!thread_.joinable()) thread_ = thread_without_signals([this] { run(); });
  }

  void set_limits(Limits limits) {
    change([&] { limits_ = limits; });
  }

  /// While it is held, the patrol is not looking at any subject.
  std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

 private:
  /// What is known of the call in progress.
  struct Sample {
    const Subject* subject = nullptr;
    uint64_t call = 0;
    size_t progress = 0;
    uint64_t wait = 0;
    double stalled = 0;
    double waited = 0;
    double waited_for_lock = 0;
    uint64_t looks_at_holders = 0;
    std::optional<ThreadUsage> first;
    ThreadUsage latest;
    std::optional<double> overdue;  // since the first interrupt
    bool given_up = false;
  };

  template <class Change>
  void change(Change apply) {
    const auto held = lock();
    apply();
    wake_.notify_one();
  }

  void run() {
    auto held = lock();
    for (Clock::time_point last = Clock::now(); !ending_;) {
      const double round =
          seen_.overdue ? shortest_round : std::clamp(limits_.seconds / rounds_a_limit, shortest_round, longest_round);
      wake_.wait_for(held, Seconds(round));
      const Clock::time_point now = Clock::now();
      // After a long gap the whole process was suspended or starved, and the script had no more time than we had.
      const double elapsed = std::min(Seconds(now - last).count(), 2 * (seen_.overdue ? longest_round : round));
      last = now;
      if (const std::optional<Diagnostic> stuck = look(elapsed)) {
        held.unlock();
        stuck_(*stuck);
        held.lock();
      }
    }
  }

  std::optional<Diagnostic> look(double round) {
    Subject* const subject = watchdog_.running_.load(std::memory_order_acquire);
    const uint64_t call = watchdog_.calls_.load(std::memory_order_relaxed);
    if (subject == nullptr || subject != seen_.subject || call != seen_.call) {
      seen_ = {subject, call};
      return std::nullopt;
    }
    const double elapsed = own_time(round);
    if (!excused(*subject, elapsed)) {
      if (seen_.overdue) {
        *seen_.overdue += elapsed;
      } else {
        judge(*subject, elapsed);
      }
    }
    if (!seen_.overdue) return std::nullopt;

    if (subject->interrupt_ != nullptr) subject->interrupt_(subject->self_);
    if (*seen_.overdue < limits_.grace || std::exchange(seen_.given_up, true)) return std::nullopt;
    return Diagnostic{Severity::error,
                      {subject->file_},
                      subject->message_,
                      "It is in native code or in one long library call, where nothing can stop it."};
  }

  /// The part of a round that was the call's own. One look stands for the whole round where the thread is blocked.
  double own_time(double round) {
    const ThreadClock thread = watchdog_.thread_.load(std::memory_order_relaxed);
    const ThreadUsage before = std::exchange(seen_.latest, usage_of(thread));
    if (!seen_.first) {
      seen_.first = seen_.latest;
      return 0;
    }
    const double computed = std::clamp(seen_.latest.cpu_seconds - before.cpu_seconds, 0.0, round);
    const BlockedAt place = seen_.latest.blocked ? where_blocked(thread) : BlockedAt{.woken = true};
    if (SharedLocks::all().contain(place.futex)) return excused_for_lock(round) ? computed : round;
    // A thread that waits for a lock may wake often, only to look at it.
    if (!place.woken || computed > round / 10) ++looks_at_lock_holders;
    return place.woken ? computed : round;
  }

  /// The holder's own watchdog deals with a call that keeps the lock too long.
  bool excused_for_lock(double round) {
    const uint64_t looks = looks_at_lock_holders;
    seen_.waited_for_lock = std::exchange(seen_.looks_at_holders, looks) == looks ? seen_.waited_for_lock + round : 0;
    return seen_.waited_for_lock < longest_lock_wait;
  }

  /// Only a wait that fills the round counts, so a loop round short ones is caught like any other.
  bool excused(const Subject& subject, double elapsed) {
    const uint64_t wait = subject.wait_.load(std::memory_order_acquire);
    if (std::exchange(seen_.wait, wait) != wait || wait == 0) {
      seen_.waited = 0;
      return false;
    }
    seen_.waited += elapsed;
    return seen_.waited < subject.longest_wait_.load(std::memory_order_relaxed);
  }

  void judge(Subject& subject, double elapsed) {
    const size_t progress = std::atomic_ref(subject.progress_).load(std::memory_order_relaxed);
    seen_.stalled = std::exchange(seen_.progress, progress) == progress ? seen_.stalled + elapsed : 0;

    if (bytes_taken(*seen_.first, seen_.latest) > static_cast<int64_t>(limits_.growth_mib << 20U)) {
      subject.message_ = fmt::format(
          "the script took more than {} MiB of memory in one call; look for something that grows without end",
          limits_.growth_mib);
    } else if (seen_.stalled > limits_.seconds) {
      subject.message_ =
          fmt::format("the script ran past the time limit of {} s; look for an endless loop, or raise --time-limit",
                      limits_.seconds);
    } else {
      return;
    }
    subject.overran_ = true;
    seen_.overdue = 0;
  }

  Watchdog& watchdog_;
  Limits limits_;
  DiagnosticSink stuck_;
  Sample seen_;
  bool ending_ = false;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::thread thread_;
};

Watchdog::Watchdog(Limits limits, DiagnosticSink stuck)
    : monitor_(std::make_unique<Monitor>(*this, limits, std::move(stuck))) {}

Watchdog::~Watchdog() = default;

void Watchdog::set_limits(Limits limits) { monitor_->set_limits(limits); }

void Watchdog::add_shared_lock(std::span<const std::byte> memory) { SharedLocks::all().add(memory); }

Watchdog::Subject::Subject(Watchdog& watchdog, std::string file, size_t& progress)
    : watchdog_(watchdog), progress_(progress), file_(std::move(file)) {
  watchdog.monitor_->start();
}

// The patrol may have picked this subject up just before its last call ended.
Watchdog::Subject::~Subject() { set_interrupt(nullptr, nullptr); }

void Watchdog::Subject::set_interrupt(Interrupt interrupt, void* self) {
  const auto held = watchdog_.monitor_->lock();
  interrupt_ = interrupt;
  self_ = self;
}

void Watchdog::Subject::begin_wait(double most_seconds) {
  longest_wait_.store(most_seconds, std::memory_order_relaxed);
  wait_.store(++waits_, std::memory_order_release);
}

std::string Watchdog::Subject::message() const {
  const auto held = watchdog_.monitor_->lock();
  return message_;
}

}  // namespace polymote

#include "runtime/core/watchdog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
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
constexpr double rounds_per_limit = 8;
/// For a shared lock that no watched call holds. A thread that the script started may keep it for ever.
constexpr double longest_lock_wait = 60;

/// Counts the samples, by all watchdogs, that found a call which was not waiting for a shared lock.
std::atomic<uint64_t> lock_holder_samples = 0;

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

  /// While it is held, the monitor is not sampling any subject.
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
    uint64_t holder_samples = 0;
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
      const double round = sample_.overdue
                               ? shortest_round
                               : std::clamp(limits_.seconds / rounds_per_limit, shortest_round, longest_round);
      wake_.wait_for(held, Seconds(round));
      const Clock::time_point now = Clock::now();
      // After a long gap the whole process was suspended or starved, so the script did not run either.
      const double elapsed = std::min(Seconds(now - last).count(), 2 * (sample_.overdue ? longest_round : round));
      last = now;
      if (const std::optional<Diagnostic> stuck = take_sample(elapsed)) {
        held.unlock();
        stuck_(*stuck);
        held.lock();
      }
    }
  }

  std::optional<Diagnostic> take_sample(double round) {
    Subject* const subject = watchdog_.running_.load(std::memory_order_acquire);
    const uint64_t call = watchdog_.calls_.load(std::memory_order_relaxed);
    if (subject == nullptr || subject != sample_.subject || call != sample_.call) {
      sample_ = {subject, call};
      return std::nullopt;
    }
    const double elapsed = own_time(round);
    if (!is_in_allowed_wait(*subject, elapsed)) {
      if (sample_.overdue) {
        *sample_.overdue += elapsed;
      } else {
        check_limits(*subject, elapsed);
      }
    }
    if (!sample_.overdue) return std::nullopt;

    if (subject->interrupt_ != nullptr) subject->interrupt_(subject->self_);
    if (*sample_.overdue < limits_.grace || std::exchange(sample_.given_up, true)) return std::nullopt;
    return Diagnostic{Severity::error,
                      {subject->file_},
                      subject->message_,
                      "It is in native code or in one long library call, where nothing can stop it."};
  }

  /// The part of a round that was the call's own. One sample stands for the whole round where the thread is blocked.
  double own_time(double round) {
    const ThreadClock thread = watchdog_.thread_.load(std::memory_order_relaxed);
    const ThreadUsage before = std::exchange(sample_.latest, usage_of(thread));
    if (!sample_.first) {
      sample_.first = sample_.latest;
      return 0;
    }
    const double computed = std::clamp(sample_.latest.cpu_seconds - before.cpu_seconds, 0.0, round);
    const BlockedAt place = sample_.latest.blocked ? where_blocked(thread) : BlockedAt{.woken = true};
    if (SharedLocks::all().contain(place.futex)) return may_wait_for_lock(round) ? computed : round;
    // A thread that waits for a lock may wake often, only to test the lock.
    if (!place.woken || computed > round / 10) ++lock_holder_samples;
    return place.woken ? computed : round;
  }

  /// The holder's own watchdog deals with a call that keeps the lock too long.
  bool may_wait_for_lock(double round) {
    const uint64_t samples = lock_holder_samples;
    sample_.waited_for_lock =
        std::exchange(sample_.holder_samples, samples) == samples ? sample_.waited_for_lock + round : 0;
    return sample_.waited_for_lock < longest_lock_wait;
  }

  /// Only a wait that fills the round counts, so a loop of short waits is caught like any other loop.
  bool is_in_allowed_wait(const Subject& subject, double elapsed) {
    const uint64_t wait = subject.wait_.load(std::memory_order_acquire);
    if (std::exchange(sample_.wait, wait) != wait || wait == 0) {
      sample_.waited = 0;
      return false;
    }
    sample_.waited += elapsed;
    return sample_.waited < subject.longest_wait_.load(std::memory_order_relaxed);
  }

  void check_limits(Subject& subject, double elapsed) {
    const size_t progress = std::atomic_ref(subject.progress_).load(std::memory_order_relaxed);
    sample_.stalled = std::exchange(sample_.progress, progress) == progress ? sample_.stalled + elapsed : 0;

    if (bytes_taken(*sample_.first, sample_.latest) > static_cast<int64_t>(limits_.growth_mib << 20U)) {
      subject.message_ = fmt::format(
          "the script took more than {} MiB of memory in one call; look for something that grows without end",
          limits_.growth_mib);
    } else if (sample_.stalled > limits_.seconds) {
      subject.message_ =
          fmt::format("the script ran past the time limit of {} s; look for an endless loop, or raise --time-limit",
                      limits_.seconds);
    } else {
      return;
    }
    subject.overran_ = true;
    sample_.overdue = 0;
  }

  Watchdog& watchdog_;
  Limits limits_;
  DiagnosticSink stuck_;
  Sample sample_;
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

// This waits for the monitor, which may have read the subject's address just before its last call ended.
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

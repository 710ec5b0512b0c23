// A thread that notices a call which does not return, and has it interrupted.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "common/diagnostic.hpp"
#include "runtime/platform/thread.hpp"

namespace polymote {

/// It watches the calls of one thread at a time. A call costs that thread a few plain stores: the watchdog's own thread
/// samples them and counts the time. Time counts while the watched thread computes or is blocked, and
/// not while it waits for a processor or for a shared lock.
class Watchdog {
 public:
  struct Limits {
    double seconds = 2;        // without progress
    size_t growth_mib = 1024;  // of memory that the thread takes during one call
    double grace = 2;          // seconds from the first interrupt until the call counts as stuck
  };

  class Subject;
  class Call;

  /// `stuck` runs on the watchdog's thread, once for each call that outlasts its grace.
  Watchdog(Limits limits, DiagnosticSink stuck);
  ~Watchdog();

  /// From any thread. They hold for the call in progress too.
  void set_limits(Limits limits);

  /// Tells every watchdog, for good, that this memory holds a lock which the subjects of all of them take in turn.
  static void add_shared_lock(std::span<const std::byte> memory);

 private:
  class Monitor;

  std::atomic<Subject*> running_ = nullptr;
  std::atomic<uint64_t> calls_ = 0;
  std::atomic<ThreadClock> thread_{};
  std::unique_ptr<Monitor> monitor_;
};

/// Something whose calls are watched: a script.
class Watchdog::Subject {
 public:
  using Interrupt = void (*)(void* self);

  /// Any change of `progress` starts the clock afresh. The first subject starts the watchdog's thread.
  Subject(Watchdog& watchdog, std::string file, size_t& progress);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject();

  /// What the watchdog's thread calls, again and again, while a call is past a limit. When this returns, the one that
  /// it replaces is not running.
  void set_interrupt(Interrupt interrupt, void* self);

  /// The time until `end_wait` is not the subject's own, up to `most_seconds`.
  void begin_wait(double most_seconds);
  void end_wait() { wait_.store(0, std::memory_order_relaxed); }

  /// Whether any call has gone past a limit, and if so, what to tell the user.
  bool overran() const { return overran_.load(std::memory_order_relaxed); }
  std::string message() const;

 private:
  friend class Call;
  friend class Monitor;

  Watchdog& watchdog_;
  std::atomic<bool> overran_ = false;
  std::atomic<uint64_t> wait_ = 0;  // its number, from 1
  std::atomic<double> longest_wait_ = 0;
  uint64_t waits_ = 0;
  size_t& progress_;
  std::string file_;

  // Under the monitor's lock.
  Interrupt interrupt_ = nullptr;
  void* self_ = nullptr;
  std::string message_;
};

/// The subject is running for as long as this lives. Calls may nest, and then the innermost is watched.
class Watchdog::Call {
 public:
  explicit Call(Subject& subject)
      : watchdog_(subject.watchdog_), outer_(watchdog_.running_.load(std::memory_order_relaxed)) {
    watchdog_.calls_.store(watchdog_.calls_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    watchdog_.thread_.store(this_thread_clock(), std::memory_order_relaxed);
    watchdog_.running_.store(&subject, std::memory_order_release);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { watchdog_.running_.store(outer_, std::memory_order_release); }

 private:
  Watchdog& watchdog_;
  Subject* outer_;
};

}  // namespace polymote

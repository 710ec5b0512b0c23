// Stops a script that runs too long or holds too much memory.
#pragma once

#include <polymote/plugin_abi.h>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>
#include <polymote/script_engine.hpp>
#include <vector>

#include "runtime.hpp"

namespace polymote::angelscript {

/// It owns every context that runs the engine's code, since the engine and its add-ons would otherwise make their own
/// for initialisers, comparisons and destructors. The engine outlives it.
class Guard {
 public:
  /// While this lives, what AngelScript allocates on this thread counts against the script.
  class Charge {
   public:
    explicit Charge(Guard& guard);
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge();

   private:
    Guard* before_;
  };

  /// Once for the process, before the first engine is made.
  static void install_allocator();

  Guard(asIScriptEngine& engine, pm_context& host);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  /// Runs the destructors of the script's objects, and tells the host if it had to stop one.
  ~Guard();

  /// Lets the host interrupt. Until then its clock stands still.
  void start_watch();

  /// A context of the caller's own, for as long as this lives.
  asIScriptContext& take_context();

  /// Throws ScriptError if the script has been stopped. Ask even after a success, which a stopped destructor reports.
  void check() const {
    if (stopped_.load(std::memory_order_relaxed)) throw error();
  }

 private:
  static void* allocate(size_t size);
  static void* allocate_array(size_t size);
  static void release(void* block);
  static void on_line(asIScriptContext* context, void* self);

  void unlink_objects();
  void run_out_of_memory();
  void stop();
  void arm(asIScriptContext& context);
  ScriptError error() const;

  std::atomic<bool> stopped_ = false;
  ptrdiff_t used_ = 0;
  asIScriptEngine& engine_;
  pm_context& host_;
  std::vector<asIScriptContext*> idle_;
  bool out_of_memory_ = false;
  std::optional<ScriptError> stopped_at_;

  std::mutex mutex_;  // for the two below, which the host's watchdog reaches
  std::vector<Owned<asIScriptContext>> contexts_;
  size_t armed_ = 0;  // the first ones
};

}  // namespace polymote::angelscript

// Stops a script that runs too long or holds too much memory.
#pragma once

#include <polymote/plugin_abi.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <polymote/script_engine.hpp>
#include <string>
#include <vector>

#include "collector.hpp"
#include "internals.hpp"
#include "runtime.hpp"

namespace polymote::angelscript {

/// It owns every context that runs the engine's code, since the engine and its add-ons would otherwise make their own
/// for initialisers, comparisons and destructors. The engine outlives it.
class Guard {
 public:
  /// An array's block is never refused if it is smaller than this.
  static constexpr size_t small_block = size_t{1} << 20U;

  /// While this lives, the script is the one that runs on this thread, and what AngelScript allocates counts against
  /// it.
  class Charge {
   public:
    explicit Charge(Guard& guard);
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge();

   private:
    Guard& guard_;
    Guard* before_;
    asCThreadLocalData* thread_;
  };

  /// Once for the process, before the first engine is made.
  static void install_allocator();

  /// That of the innermost Charge, which there is whenever a script's code runs.
  static Guard& running();

  Guard(asIScriptEngine& engine, pm_context& host);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  /// Runs the destructors of the script's objects, and tells the host if it had to stop one.
  ~Guard();

  /// Lets the host interrupt.
  void start_watch();

  /// A context of the caller's own, for as long as this lives.
  asIScriptContext& take_context();

  /// Throws ScriptError if the script has been stopped. Ask even after a success, which a stopped destructor reports.
  void check() const {
    if (is_stopped()) throw error();
  }
  bool is_stopped() const { return stopped_.load(std::memory_order_relaxed); }

  // For native code that a script calls. These give false if the script has been stopped, by them or before.
  /// Collects garbage if it is time to, and checks that this many more bytes would be under the cap.
  bool make_room(size_t bytes);
  /// Checks that a copy has not recursed too far.
  bool check_stack();

  Collector& collector() { return collector_; }

 private:
  static void* allocate(size_t size);
  static void* allocate_array(size_t size);
  static void release(void* block);
  static void on_line(asIScriptContext* context, void* self);

  void stop_for(std::string complaint);
  void stop();
  void arm(asIScriptContext& context);
  ScriptError error() const;

  std::atomic<bool> stopped_ = false;
  ptrdiff_t used_ = 0;
  ptrdiff_t collect_at_ = 0;
  uintptr_t stack_start_ = 0;
  Collector collector_;
  asIScriptEngine& engine_;
  pm_context& host_;
  std::vector<asIScriptContext*> idle_;
  std::string complaint_;  // empty if the host stopped it
  std::optional<ScriptError> stopped_at_;

  std::mutex mutex_;  // for the two below, which the host's watchdog reaches
  std::vector<Owned<asIScriptContext>> contexts_;
  size_t armed_ = 0;  // the first ones

  // The active context while none is running, since the add-ons find the engine through it.
  asIScriptContext& resting_context_;
};

}  // namespace polymote::angelscript

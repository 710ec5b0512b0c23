// Stops a script that runs too long or holds too much memory.
#pragma once

#include <polymote/script_engine.hpp>

#include <atomic>
#include <mutex>
#include <optional>

#include "arena.hpp"
#include "sources.hpp"
#include "state.hpp"
#include "weak_tables.hpp"

namespace polymote::lua {

/// It is its state's allocator, and so outlives the state. A hook slows Lua by half, so none is set until it is needed.
class Guard {
 public:
  /// While this lives, a coroutine is the one to stop.
  class Switch {
   public:
    Switch(Guard& guard, lua_State* coroutine) : guard_(guard), before_(guard.running_.load()) {
      guard.running_.store(coroutine, std::memory_order_release);
    }
    Switch(const Switch&) = delete;
    Switch& operator=(const Switch&) = delete;
    ~Switch() { guard_.running_.store(before_, std::memory_order_release); }

   private:
    Guard& guard_;
    lua_State* before_;
  };

  /// Lets the host interrupt the state, which outlives this.
  class Watch {
   public:
    Watch(Guard& guard, pm_context& context);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { set_interrupt(context_, nullptr, nullptr); }

   private:
    pm_context& context_;
  };

  Guard(const Sources& sources, Arena& arena);
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  static Guard& of(lua_State* state);

  /// Call it once.
  State new_state();

  /// Of a block that a guard allocated. A later block has a higher one.
  static int64_t serial_number(const void* block) { return static_cast<const int64_t*>(block)[-1]; }

  WeakTables& weak_tables() { return weak_tables_; }
  /// As `WeakTables::note_metatable`. If that stops Lua's collector, the guard takes over.
  void note_metatable(lua_State* state, int index);

  /// Once it is, it stays so.
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  /// For C functions that take long, or come back from a coroutine. Raises an error that no script can outlast.
  void check(lua_State* state) {
    if (stopped()) halt(state);
  }

  /// What to report when the script has been stopped, or an allocation has failed.
  ScriptError error() const;

 private:
  static void* allocate(void* self, void* block, size_t old_size, size_t size);
  static void hook(lua_State* state, lua_Debug* event);
  static void arm(lua_State* state);

  bool grant_past_threshold(size_t total, size_t size);
  void* reallocate_numbered(void* block, size_t old_size, size_t size);
  void* reallocate_after_stop(void* block, size_t old_size, size_t size);
  void collect(lua_State* state);
  void set_threshold();
  void interrupt();
  void halt(lua_State* state);

  Arena& arena_;
  size_t used_ = 0;
  size_t threshold_;  // past this, the hook collects
  int64_t blocks_ = 0;
  std::atomic<bool> stopped_ = false;
  std::atomic<lua_State*> running_ = nullptr;
  WeakTables weak_tables_;
  const Sources& sources_;
  std::mutex arming_;  // held while another thread follows the state's pointers
  std::optional<ScriptError> stopped_at_;
  std::optional<ScriptError> refused_at_;
};

}  // namespace polymote::lua

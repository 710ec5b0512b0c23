// Stops a script that runs too long or holds too much memory.
#pragma once

#include <polymote/script_engine.hpp>

#include <atomic>
#include <mutex>
#include <optional>

#include "arena.hpp"
#include "sources.hpp"
#include "state.hpp"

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

  Guard(const Sources& sources, Arena& arena) : arena_(arena), sources_(sources) {}
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  static Guard& of(lua_State* state);

  /// Call it once.
  State new_state();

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

  bool grant_past_cap(size_t size);
  void* reallocate_after_stop(void* block, size_t old_size, size_t size);
  void collect(lua_State* state);
  void interrupt();
  void halt(lua_State* state);

  Arena& arena_;
  size_t used_ = 0;
  std::atomic<bool> stopped_ = false;
  std::atomic<lua_State*> running_ = nullptr;
  const Sources& sources_;
  std::mutex arming_;  // held while another thread follows the state's pointers
  std::optional<ScriptError> stopped_at_;
  std::optional<ScriptError> refused_at_;
};

}  // namespace polymote::lua

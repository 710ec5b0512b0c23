// Clears a script's weak tables at moments that are the same on every tier and in every run.
//
// Lua clears them whenever it collects garbage, and compiled code makes none. So once a script may have a weak table,
// Lua's collector is stopped. The limiter then collects as memory grows, with all tables strong, and weak entries go
// only at fixed steps and when the script asks.
#pragma once

#include "vm/sources.hpp"
#include "vm/state.hpp"

namespace polymote::lua {

class WeakTables {
 public:
  explicit WeakTables(const Sources& sources) : sources_(sources) {}

  /// Whether the script may have weak tables, so that Lua's collector has been stopped.
  bool in_use() const { return in_use_; }

  /// Call it for each metatable that the script sets. It may become weak at any later time.
  void note_metatable(lua_State* state, int index);

  /// A full collection in which the script's tables keep all their entries.
  static void collect_keeping_entries(lua_State* state);

  /// Clears the weak tables if this is one of the fixed steps, and returns whether it did.
  bool begin_step(lua_State* state) { return ++steps_ % steps_between_clearings == 0 && clear(state); }
  /// Call it before the script's code runs. Without a call in between, a second clearing is skipped.
  void note_call() { called_ = true; }

  /// The script's `collectgarbage`, which hides the collector's progress. It wraps Lua's own.
  int collect_garbage(lua_State* state);

 private:
  static constexpr unsigned steps_between_clearings = 32;

  bool clear(lua_State* state);

  bool in_use_ = false;
  bool called_ = true;
  bool stopped_by_script_ = false;
  unsigned steps_ = 0;
  const Sources& sources_;
};

}  // namespace polymote::lua

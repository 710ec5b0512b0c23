#include "guard.hpp"

#include <algorithm>

namespace polymote::lua {
namespace {

constexpr size_t mib = size_t{1} << 20U;
constexpr size_t memory_cap = 256 * mib;
/// More than this after a collection is too much, or the script would do little but collect.
constexpr size_t most_kept = memory_cap - memory_cap / 8;
/// No stack is this large.
constexpr size_t large_block = 32 * mib;

std::string out_of_memory() {
  return "the script needs more than " + std::to_string(memory_cap / mib) +
         " MiB of memory; look for a table or a string that grows without end";
}

}  // namespace

Guard::Watch::Watch(Guard& guard, pm_context& context) : context_(context) {
  set_interrupt(
      context, [](void* self) { static_cast<Guard*>(self)->interrupt(); }, &guard);
}

Guard::Guard(const Sources& sources, Arena& arena)
    : arena_(arena), threshold_(memory_cap), weak_tables_(sources), sources_(sources) {}

Guard& Guard::of(lua_State* state) {
  void* self = nullptr;
  lua_getallocf(state, &self);
  return *static_cast<Guard*>(self);
}

State Guard::new_state() {
  State state(lua_newstate(allocate, this), lua_close);
  if (!state) throw std::bad_alloc();
  running_ = state.get();
  return state;
}

ScriptError Guard::error() const {
  if (stopped_at_) return *stopped_at_;
  return refused_at_.value_or(ScriptError(out_of_memory()));
}

void* Guard::allocate(void* self, void* block, size_t old_size, size_t size) {
  Guard& guard = *static_cast<Guard*>(self);
  if (block == nullptr) old_size = 0;  // Lua passes the new object's type there
  const size_t total = guard.used_ - old_size + size;
  if (total > guard.threshold_ && total > guard.used_ && !guard.grant_past_threshold(total, size)) return nullptr;
  void* const moved = guard.reallocate_numbered(block, old_size, size);
  if (moved != nullptr || size == 0) guard.used_ = total;
  return moved;
}

// A block's serial number lies just before it.
void* Guard::reallocate_numbered(void* block, size_t old_size, size_t size) {
  const auto with_number = [](size_t bytes) { return bytes == 0 ? 0 : bytes + sizeof(int64_t); };
  void* const start = block == nullptr ? nullptr : static_cast<int64_t*>(block) - 1;
  auto* const moved =
      static_cast<int64_t*>(stopped() ? reallocate_after_stop(start, with_number(old_size), with_number(size))
                                      : arena_.reallocate(start, with_number(old_size), with_number(size)));
  if (moved == nullptr) return nullptr;
  *moved = ++blocks_;
  return moved + 1;
}

// A failed allocation runs no message handler, so it has no line. A small one is therefore granted, and the hook
// judges the script before its next instruction.
bool Guard::grant_past_threshold(size_t total, size_t size) {
  lua_State* const state = running_;
  if (size < large_block || total <= memory_cap) {
    arm(state);
    return used_ < 2 * memory_cap;
  }
  // The stack can be read, as it is not what is being moved.
  refused_at_ = sources_.locate(state, out_of_memory());
  return false;
}

[[gnu::cold]] void* Guard::reallocate_after_stop(void* block, size_t old_size, size_t size) {
  const std::scoped_lock lock(arming_);
  return arena_.reallocate(block, old_size, size);
}

void Guard::arm(lua_State* state) { lua_sethook(state, hook, LUA_MASKCOUNT, 1); }

// Lua allows setting a hook from a signal handler, but from another thread it could walk into frames that the collector
// is freeing. So the first interrupt only makes the allocator take turns with the later ones.
void Guard::interrupt() {
  if (!stopped_.exchange(true)) return;
  const std::scoped_lock lock(arming_);
  arm(running_);
}

void Guard::hook(lua_State* state, lua_Debug* /*event*/) {
  Guard& guard = of(state);
  if (!guard.stopped()) guard.collect(state);
  guard.check(state);
}

void Guard::collect(lua_State* state) {
  lua_sethook(state, nullptr, 0, 0);
  if (used_ <= std::min(threshold_, most_kept)) return;
  if (weak_tables_.in_use()) WeakTables::collect_keeping_entries(state);
  if (used_ > most_kept) lua_gc(state, LUA_GCCOLLECT);
  set_threshold();
  if (used_ <= most_kept) return;
  stopped_at_ = sources_.describe_running(state, out_of_memory());
  stopped_ = true;
}

// As Lua's own collector does, it waits for the memory to double.
void Guard::set_threshold() {
  if (weak_tables_.in_use()) threshold_ = std::min(2 * used_, memory_cap);
}

void Guard::note_metatable(lua_State* state, int index) {
  const bool was_in_use = weak_tables_.in_use();
  weak_tables_.note_metatable(state, index);
  if (!was_in_use) set_threshold();
}

void Guard::halt(lua_State* state) {
  if (!stopped_at_ || stopped_at_->line() == 0) {
    stopped_at_ = sources_.describe_running(state, stopped_at_ ? stopped_at_->what() : "the script was interrupted");
  }
  // The hook stays, so whatever catches this fails at its next instruction.
  {
    const std::scoped_lock lock(arming_);
    arm(state);
  }
  // Lua takes this text for a memory error, and so skips xpcall's handler, which would run with hooks turned off.
  lua_pushliteral(state, "not enough memory");
  lua_error(state);
}

}  // namespace polymote::lua

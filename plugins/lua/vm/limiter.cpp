#include "vm/limiter.hpp"

#include <algorithm>
#include <cstdlib>

namespace polymote::lua {
namespace {

constexpr size_t mib = size_t{1} << 20U;
constexpr size_t memory_cap = 256 * mib;
/// A script that keeps more than this after a collection is stopped, since it would collect all the time.
constexpr size_t most_kept = memory_cap - memory_cap / 8;
/// Larger than any Lua stack.
constexpr size_t large_block = 32 * mib;

std::string out_of_memory() {
  return "the script needs more than " + std::to_string(memory_cap / mib) +
         " MiB of memory; look for a table or a string that grows without end";
}

}  // namespace

Limiter::Limiter(const Sources& sources, pm_context& context)
    : context_(context), threshold_(memory_cap), weak_tables_(sources), sources_(sources) {}

Limiter& Limiter::of(lua_State* state) {
  void* self = nullptr;
  lua_getallocf(state, &self);
  return *static_cast<Limiter*>(self);
}

State Limiter::new_state() {
  State state(lua_newstate(allocate, this), [](lua_State* closing) {
    set_interrupt(of(closing).context_, nullptr, nullptr);
    lua_close(closing);
  });
  if (!state) throw std::bad_alloc();
  running_ = state.get();
  set_interrupt(
      context_, [](void* self) { static_cast<Limiter*>(self)->interrupt(); }, this);
  return state;
}

ScriptError Limiter::error() const {
  if (stopped_at_) return *stopped_at_;
  return refused_at_.value_or(ScriptError(out_of_memory()));
}

void* Limiter::allocate(void* self, void* block, size_t old_size, size_t size) {
  Limiter& limiter = *static_cast<Limiter*>(self);
  if (block == nullptr) old_size = 0;  // Lua passes the new object's type there
  const size_t total = limiter.used_ - old_size + size;
  if (total > limiter.threshold_ && total > limiter.used_ && !limiter.grant_past_threshold(total, size)) return nullptr;
  void* const moved = limiter.reallocate_numbered(block, size);
  if (moved != nullptr || size == 0) limiter.used_ = total;
  return moved;
}

// A block's serial number lies just before it.
void* Limiter::reallocate_numbered(void* block, size_t size) {
  std::unique_lock lock(arming_, std::defer_lock);
  if (stopped()) lock.lock();
  void* const start = block == nullptr ? nullptr : static_cast<int64_t*>(block) - 1;
  if (size == 0) return std::free(start), nullptr;
  const size_t total = size + sizeof(int64_t);
  auto* const moved = static_cast<int64_t*>(start == nullptr ? std::malloc(total) : std::realloc(start, total));
  if (moved == nullptr) return nullptr;
  *moved = ++blocks_;
  return moved + 1;
}

// A failed allocation runs no message handler, so it has no line. A small allocation is therefore granted, and the hook
// checks the cap before the next instruction.
bool Limiter::grant_past_threshold(size_t total, size_t size) {
  lua_State* const state = running_;
  if (size < large_block || total <= memory_cap) {
    arm(state);
    return used_ < 2 * memory_cap;
  }
  // The stack is safe to read, since a block of this size is not the stack.
  refused_at_ = sources_.locate(state, out_of_memory());
  return false;
}

void Limiter::arm(lua_State* state) { lua_sethook(state, hook, LUA_MASKCOUNT, 1); }

// Lua allows setting a hook from a signal handler, but from another thread it could walk into frames that the collector
// is freeing. So the first interrupt only makes the allocator take the lock, and later ones set the hook under it.
void Limiter::interrupt() {
  if (!stopped_.exchange(true)) return;
  const std::scoped_lock lock(arming_);
  arm(running_);
}

void Limiter::hook(lua_State* state, lua_Debug* /*event*/) {
  Limiter& limiter = of(state);
  if (!limiter.stopped()) limiter.collect(state);
  limiter.check(state);
}

void Limiter::collect(lua_State* state) {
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
void Limiter::set_threshold() {
  if (weak_tables_.in_use()) threshold_ = std::min(2 * used_, memory_cap);
}

void Limiter::note_metatable(lua_State* state, int index) {
  const bool was_in_use = weak_tables_.in_use();
  weak_tables_.note_metatable(state, index);
  if (!was_in_use) set_threshold();
}

void Limiter::halt(lua_State* state) {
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

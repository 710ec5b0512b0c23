#include "guard.hpp"

#include <angelscript/scriptarray.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "compiler_trap.hpp"
#include "errors.hpp"

namespace polymote::angelscript {
namespace {

constexpr ptrdiff_t mib = ptrdiff_t{1} << 20U;
constexpr ptrdiff_t memory_cap = 256 * mib;
constexpr ptrdiff_t stack_cap = mib;

thread_local Guard* charged = nullptr;

std::string memory_complaint() {
  return "the script needs more than " + std::to_string(memory_cap / mib) +
         " MiB of memory; look for an array or a chain of objects that grows without end";
}

}  // namespace

Guard::Charge::Charge(Guard& guard)
    : guard_(guard), before_(charged), thread_(asPushActiveContext(&guard.resting_context_)) {
  charged = &guard;  // only now, since allocate asks for the thread's data, which the push may have had to allocate
  guard.stack_start_ = stack_position();
}

Guard::Charge::~Charge() {
  asPopActiveContext(thread_, &guard_.resting_context_);
  charged = before_;
}

Guard& Guard::running() { return *charged; }

void Guard::install_allocator() {
  asSetGlobalMemoryFunctions(allocate, release);
  CScriptArray::SetMemoryFunctions(allocate_array, release);
}

Guard::Guard(asIScriptEngine& engine, pm_context& host)
    : engine_(engine), host_(host), resting_context_(take_context()) {
  engine.SetContextCallbacks([](asIScriptEngine*, void* self) { return &static_cast<Guard*>(self)->take_context(); },
                             [](asIScriptEngine*, asIScriptContext* context, void* self) {
                               context->Unprepare();
                               static_cast<Guard*>(self)->idle_.push_back(context);
                             },
                             this);
}

// The engine forgets the context callbacks before it shuts down, so the script's objects must go first.
Guard::~Guard() {
  const bool told = stopped_;
  if (told) set_interrupt(host_, nullptr, nullptr);  // its code can run no more
  {
    const Charge charge(*this);
    collector_.finalise_all();
    for (size_t i = 0; i < contexts_.size(); ++i) contexts_[i]->Unprepare();  // NOLINT(*-loop-convert): it may grow
    while (engine_.GetModuleCount() > 0) engine_.GetModuleByIndex(0)->Discard();
    collector_.destroy_all();
  }
  set_interrupt(host_, nullptr, nullptr);
  engine_.SetContextCallbacks(nullptr, nullptr);
  if (stopped_ && !told) report(host_, PM_ERROR, error());
}

void Guard::start_watch() {
  set_interrupt(
      host_, [](void* self) { static_cast<Guard*>(self)->stop(); }, this);
}

asIScriptContext& Guard::take_context() {
  if (!idle_.empty()) {
    asIScriptContext* const context = idle_.back();
    idle_.pop_back();
    return *context;
  }
  Owned<asIScriptContext> context(engine_.CreateContext());
  const std::scoped_lock lock(mutex_);
  if (stopped_) {
    arm(*context);
    ++armed_;
  }
  return *contexts_.emplace_back(std::move(context));
}

// From any thread. An abort is forgotten with the next Prepare, so a line callback repeats it.
void Guard::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  while (armed_ < contexts_.size()) arm(*contexts_[armed_++]);
  for (const auto& context : contexts_) context->Abort();
}

void Guard::arm(asIScriptContext& context) { context.SetLineCallback(asFUNCTION(on_line), this, asCALL_CDECL); }

void Guard::on_line(asIScriptContext* context, void* self) {
  Guard& guard = *static_cast<Guard*>(self);
  if (guard.make_room(0)) {
    const std::scoped_lock lock(guard.mutex_);
    if (!guard.stopped_) return context->ClearLineCallback();
  }
  std::optional<ScriptError>& place = guard.stopped_at_;
  if (!place || place->line() == 0) place = error_in(*context, "");
  context->Abort();
}

ScriptError Guard::error() const {
  const ScriptError place = stopped_at_.value_or(ScriptError(""));
  return ScriptError(complaint_.empty() ? "the script was interrupted" : complaint_, place.file(), place.line(),
                     place.stack());
}

void Guard::stop_for(std::string complaint) {
  complaint_ = std::move(complaint);
  stop();
}

bool Guard::make_room(size_t bytes) {
  const auto needed = [&] { return used_ + static_cast<ptrdiff_t>(bytes); };
  if (is_stopped() || needed() <= collect_at_) return !is_stopped();
  if (collector_.is_busy()) {  // the garbage has yet to be freed
    if (needed() > 2 * memory_cap) stop_for(memory_complaint());
    return !is_stopped();
  }

  // Bytes differ between tiers, so they decide when a destructor runs only as a last resort.
  if (!collector_.has_destructors() || needed() > memory_cap) collector_.collect_all();
  if (needed() > memory_cap) stop_for(memory_complaint());
  // Going a little over the cap keeps a script that lives just under it from collecting all the time.
  const ptrdiff_t ceiling = std::max(memory_cap, collector_.is_empty() ? 0 : needed() + memory_cap / 16);
  collect_at_ = std::min(2 * std::max<ptrdiff_t>(needed(), 0) + mib / 4, ceiling);
  return !is_stopped();
}

bool Guard::check_stack() {
  if (static_cast<ptrdiff_t>(stack_start_ - stack_position()) > stack_cap && !is_stopped()) {
    stop_for("objects nest too deep to be copied; look for one that is copied into itself, or hold them by handle");
  }
  return !is_stopped();
}

// The engine crashes if it is refused, and cannot run a destructor here. So it gets the block, and the cap is checked
// at the script's next call or loop.
void* Guard::allocate(size_t size) {
  Guard* const guard = charged;
  if (guard == nullptr) return CompilerTrap::allocate(size);

  void* const block = std::malloc(size);  // NOLINT(*-no-malloc)
  guard->used_ += static_cast<ptrdiff_t>(malloc_usable_size(block));
  asIScriptContext* const context = guard->used_ > guard->collect_at_ ? asGetActiveContext() : nullptr;
  if (context != nullptr && context->GetEngine() == &guard->engine_) {
    const std::scoped_lock lock(guard->mutex_);
    guard->arm(*context);
  }
  return block;
}

// One array may ask for 4 GiB, and would fill them before it could be stopped.
void* Guard::allocate_array(size_t size) {
  return size < small_block || running().make_room(size) ? allocate(size) : nullptr;
}

void Guard::release(void* block) {
  Guard* const guard = charged;
  if (guard == nullptr) return CompilerTrap::release(block);

  guard->used_ -= static_cast<ptrdiff_t>(malloc_usable_size(block));
  std::free(block);  // NOLINT(*-no-malloc)
}

}  // namespace polymote::angelscript

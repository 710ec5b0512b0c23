#include "guard.hpp"

#include <angelscript/scriptarray.h>
#include <malloc.h>

#include <cstdlib>
#include <new>
#include <string>
#include <utility>

#include "errors.hpp"

namespace polymote::angelscript {
namespace {

constexpr ptrdiff_t mib = ptrdiff_t{1} << 20U;
constexpr ptrdiff_t memory_cap = 256 * mib;
constexpr size_t large_block = 32 * mib;

thread_local Guard* charged = nullptr;

std::string memory_complaint() {
  return "the script needs more than " + std::to_string(memory_cap / mib) +
         " MiB of memory; look for an array or a chain of objects that grows without end";
}

}  // namespace

Guard::Charge::Charge(Guard& guard) : before_(std::exchange(charged, &guard)) {}
Guard::Charge::~Charge() { charged = before_; }

// They add nothing to a block, so they agree with AngelScript's default ones about blocks that are older.
void Guard::install_allocator() {
  asSetGlobalMemoryFunctions(allocate, release);
  CScriptArray::SetMemoryFunctions(allocate_array, asFreeMem);
}

Guard::Guard(asIScriptEngine& engine, pm_context& host) : engine_(engine), host_(host) {
  set_interrupt(host, nullptr, nullptr);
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
  if (told) {
    set_interrupt(host_, nullptr, nullptr);  // its code can run no more
    unlink_objects();
  }
  for (size_t i = 0; i < contexts_.size(); ++i) contexts_[i]->Unprepare();  // NOLINT(*-loop-convert): it may grow
  while (engine_.GetModuleCount() > 0) engine_.GetModuleByIndex(0)->Discard();
  engine_.GarbageCollect();
  set_interrupt(host_, nullptr, nullptr);
  engine_.SetContextCallbacks(nullptr, nullptr);
  if (stopped_ && !told) report(host_, PM_ERROR, error());
}

// The collector takes a pass over all objects for each link of a chain, and a runaway chain has millions.
void Guard::unlink_objects() {
  asIScriptContext& context = take_context();
  void* object = nullptr;
  asITypeInfo* type = nullptr;
  for (asUINT i = 0; engine_.GetObjectInGC(i, nullptr, &object, &type) >= 0; ++i) {
    for (asUINT index = 0; index < type->GetBehaviourCount(); ++index) {
      asEBehaviours behaviour{};
      asIScriptFunction* const function = type->GetBehaviourByIndex(index, &behaviour);
      if (behaviour != asBEHAVE_RELEASEREFS || context.Prepare(function) < 0) continue;
      context.SetObject(object);
      context.SetArgAddress(0, &engine_);
      context.Execute();
      context.Unprepare();
    }
  }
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
  std::optional<ScriptError>& place = static_cast<Guard*>(self)->stopped_at_;
  if (!place || place->line() == 0) place = error_in(*context, "");
  context->Abort();
}

ScriptError Guard::error() const {
  const ScriptError place = stopped_at_.value_or(ScriptError(""));
  return ScriptError(out_of_memory_ ? memory_complaint() : "the script was interrupted", place.file(), place.line(),
                     place.stack());
}

void Guard::run_out_of_memory() {
  if (!std::exchange(out_of_memory_, true)) stop();
}

// The engine crashes if it is refused, so it gets the block, and the script goes no further.
void* Guard::allocate(size_t size) {
  void* const block = std::malloc(size);  // NOLINT(*-no-malloc)
  if (Guard* const guard = charged) {
    guard->used_ += static_cast<ptrdiff_t>(malloc_usable_size(block));
    if (guard->used_ > memory_cap) guard->run_out_of_memory();
  }
  return block;
}

// One array may ask for 4 GiB, and would fill them before it could be stopped.
void* Guard::allocate_array(size_t size) {
  Guard* const guard = charged;
  if (size < large_block || guard == nullptr || guard->used_ + static_cast<ptrdiff_t>(size) <= memory_cap) {
    return asAllocMem(size);
  }
  guard->run_out_of_memory();
  // The constructor that takes a value for the elements is the one caller that does not look for a refusal. An
  // exception leaks its half-made array, which is a few bytes.
  asIScriptContext* const context = asGetActiveContext();
  const asIScriptFunction* caller = context == nullptr ? nullptr : context->GetSystemFunction();
  if (caller != nullptr && caller->GetParamCount() == 3) throw std::bad_alloc();
  return nullptr;
}

void Guard::release(void* block) {
  if (Guard* const guard = charged) guard->used_ -= static_cast<ptrdiff_t>(malloc_usable_size(block));
  std::free(block);  // NOLINT(*-no-malloc)
}

}  // namespace polymote::angelscript

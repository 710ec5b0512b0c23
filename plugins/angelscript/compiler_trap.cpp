#include "compiler_trap.hpp"

#include <cstdlib>
#include <unordered_set>

namespace polymote::angelscript {
namespace {

constexpr ptrdiff_t stack_cap = ptrdiff_t{3} << 20U;

thread_local CompilerTrap* logging = nullptr;

}  // namespace

CompilerTrap::CompilerTrap() : outer_(logging) {
  asGetActiveContext();  // allocates the thread's own data, which outlasts the engine
  logging = this;
}

CompilerTrap::~CompilerTrap() {
  if (logging == this) logging = outer_;
  if (!fired_) return;
  std::unordered_set<void*> left;
  for (const auto& [block, allocated] : log_) {
    if (allocated) {
      left.insert(block);
    } else {
      left.erase(block);
    }
  }
  for (void* block : left) std::free(block);  // NOLINT(*-no-malloc)
}

bool CompilerTrap::build(asIScriptModule& module) {
  stack_start_ = stack_position();
  if (setjmp(exit_) != 0) {
    // The engine first sends a message that says what it was compiling.
    module.GetEngine()->WriteMessage("", 0, 0, asMSGTYPE_ERROR,
                                     "AngelScript's compiler cannot handle this declaration; look for an anonymous "
                                     "function that has no funcdef, or a default argument that calls its own function");
    return false;
  }
  const bool built = module.Build() >= 0;
  stack_start_ = 0;
  return built;
}

void CompilerTrap::disarm() {
  logging = outer_;
  log_ = decltype(log_)();
}

void* CompilerTrap::allocate(size_t size) {
  if (logging != nullptr && static_cast<ptrdiff_t>(logging->stack_start_ - stack_position()) > stack_cap) escape();
  void* const block = std::malloc(size);  // NOLINT(*-no-malloc)
  if (logging != nullptr) logging->log_.emplace_back(block, true);
  return block;
}

void CompilerTrap::release(void* block) {
  if (logging != nullptr) logging->log_.emplace_back(block, false);
  std::free(block);  // NOLINT(*-no-malloc)
}

void CompilerTrap::escape() {
  if (logging == nullptr || std::exchange(logging->stack_start_, 0) == 0) return;
  logging->fired_ = true;
  std::longjmp(logging->exit_, 1);
}

}  // namespace polymote::angelscript

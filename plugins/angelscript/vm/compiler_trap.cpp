#include "vm/compiler_trap.hpp"

#include <cstdlib>
#include <unordered_set>

namespace polymote::angelscript {
namespace {

constexpr ptrdiff_t compiler_stack_cap = ptrdiff_t{3} << 20U;

thread_local CompilerTrap* current_trap = nullptr;

}  // namespace

CompilerTrap::CompilerTrap() : outer_(current_trap) {
  asGetActiveContext();  // allocates the thread's own data, which outlasts the engine
  current_trap = this;
}

CompilerTrap::~CompilerTrap() {
  if (current_trap == this) current_trap = outer_;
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
  current_trap = outer_;
  log_ = decltype(log_)();
}

void* CompilerTrap::allocate(size_t size) {
  if (current_trap != nullptr &&
      static_cast<ptrdiff_t>(current_trap->stack_start_ - stack_position()) > compiler_stack_cap)
    escape();
  void* const block = std::malloc(size);  // NOLINT(*-no-malloc)
  if (current_trap != nullptr) current_trap->log_.emplace_back(block, true);
  return block;
}

void CompilerTrap::release(void* block) {
  if (current_trap != nullptr) current_trap->log_.emplace_back(block, false);
  std::free(block);  // NOLINT(*-no-malloc)
}

void CompilerTrap::escape() {
  if (current_trap == nullptr || std::exchange(current_trap->stack_start_, 0) == 0) return;
  current_trap->fired_ = true;
  std::longjmp(current_trap->exit_, 1);
}

}  // namespace polymote::angelscript

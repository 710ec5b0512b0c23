#include "compiler_trap.hpp"

#include <cstdlib>
#include <unordered_set>

namespace polymote::angelscript {
namespace {

constexpr ptrdiff_t stack_cap = ptrdiff_t{3} << 20U;

thread_local CompilerTrap* logging = nullptr;  // during a build, and from one that fired to the trap's end

}  // namespace

CompilerTrap::~CompilerTrap() {
  if (!fired_) return;
  logging = nullptr;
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
  asGetActiveContext();  // allocates the thread's own data, which outlasts the engine
  stack_start_ = stack_position();
  logging = this;
  if (setjmp(exit_) != 0) {
    // The engine first sends a message that says what it was compiling.
    module.GetEngine()->WriteMessage("", 0, 0, asMSGTYPE_ERROR,
                                     "AngelScript's compiler cannot handle this declaration; look for an anonymous "
                                     "function that has no funcdef, or a default argument that calls its own function");
    return false;
  }
  const bool built = module.Build() >= 0;
  logging = nullptr;
  log_ = decltype(log_)();
  return built;
}

void CompilerTrap::before_allocation() {
  if (logging != nullptr && static_cast<ptrdiff_t>(logging->stack_start_ - stack_position()) > stack_cap) escape();
}

void CompilerTrap::note(void* block, bool allocated) {
  if (logging != nullptr) logging->log_.emplace_back(block, allocated);
}

void CompilerTrap::escape() {
  if (logging != nullptr && !std::exchange(logging->fired_, true)) std::longjmp(logging->exit_, 1);
}

}  // namespace polymote::angelscript

// Finds the source line of a bytecode instruction.
#pragma once

#include <cstdint>

#include "vm/bytecode.hpp"
#include "vm/runtime.hpp"

namespace polymote::angelscript {

/// AngelScript has no public line table, but a context reports the line that its program pointer is at, and the
/// interface for JIT compilers hands out a context's registers.
class LineFinder {
 public:
  explicit LineFinder(asIScriptEngine& engine);

  /// 0 if it is unknown.
  uint32_t line_of(asIScriptFunction& function, const Instruction& instruction);

 private:
  Owned<asIScriptContext> context_;
  asSVMRegisters* registers_ = nullptr;
  const asIScriptFunction* prepared_ = nullptr;
};

}  // namespace polymote::angelscript

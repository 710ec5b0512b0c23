// Survives the scripts for which AngelScript's compiler fails an assertion, or recurses without end.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <utility>
#include <vector>

#include "vm/runtime.hpp"

namespace polymote::angelscript {

inline uintptr_t stack_position() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

/// The trap jumps out of the compiler, which then cannot free its memory. So the trap logs the blocks that AngelScript
/// allocates on this thread, and frees those that outlast the engine. Construct it before the engine.
class CompilerTrap {
 public:
  CompilerTrap();
  CompilerTrap(const CompilerTrap&) = delete;
  CompilerTrap& operator=(const CompilerTrap&) = delete;
  ~CompilerTrap();

  /// As the module's Build. If the compiler fails, that is an error among its messages, and the engine must be
  /// destroyed next.
  bool build(asIScriptModule& module);
  /// After the last build.
  void disarm();
  bool has_fired() const { return fired_; }

  // AngelScript's allocator, while no script is running.
  static void* allocate(size_t size);
  static void release(void* block);
  /// Returns if no build is running on this thread.
  static void escape();

 private:
  std::jmp_buf exit_{};
  CompilerTrap* outer_;
  uintptr_t stack_start_ = 0;  // 0 outside a build
  bool fired_ = false;
  std::vector<std::pair<void*, bool>> log_;  // each block, and whether it was allocated or freed
};

}  // namespace polymote::angelscript

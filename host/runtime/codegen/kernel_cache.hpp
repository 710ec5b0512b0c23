// Caches executables by the content of their kernels, so that equal kernels compile once.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "runtime/codegen/executable.hpp"

namespace polymote::codegen {

enum class Backend : uint8_t { vector, jit };

class KernelCache {
 public:
  /// Compiles the kernel, unless someone still holds an executable for an equal one.
  std::shared_ptr<const Executable> get(const compiler::Kernel& kernel, Backend backend);

  /// How many times a back end has run.
  size_t compiles() const { return compiles_; }

 private:
  using Key = std::pair<Backend, std::vector<compiler::Instruction>>;

  std::map<Key, std::weak_ptr<const Executable>> executables_;
  size_t compiles_ = 0;
};

}  // namespace polymote::codegen

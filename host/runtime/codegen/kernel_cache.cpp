#include "runtime/codegen/kernel_cache.hpp"

namespace polymote::codegen {

std::shared_ptr<const Executable> KernelCache::get(const compiler::Kernel& kernel, Backend backend) {
  Key key{backend, kernel.code};
  if (const auto found = executables_.find(key); found != executables_.end()) {
    if (auto executable = found->second.lock()) return executable;
  }
  std::erase_if(executables_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Executable> executable = backend == Backend::jit ? compile_jit(kernel) : compile_vector(kernel);
  executables_.emplace(std::move(key), executable);
  ++compiles_;
  return executable;
}

}  // namespace polymote::codegen

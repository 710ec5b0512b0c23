// Takes the place of jit/ on other processors.
#include "runtime/codegen/executable.hpp"

#ifndef __x86_64__
#include <stdexcept>

namespace polymote::codegen {

bool jit_available() { return false; }

std::unique_ptr<Executable> compile_jit(const compiler::Kernel& /*kernel*/) {
  throw std::logic_error("the jit tier needs an x86-64 processor");
}

}  // namespace polymote::codegen
#endif

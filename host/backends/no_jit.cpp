// Takes the place of x86/ on other processors.
#include "backends/executable.hpp"

#ifndef __x86_64__
#include <stdexcept>

namespace polymote::backends {

bool jit_available() { return false; }

std::unique_ptr<Executable> compile_jit(const kernel::Kernel& /*kernel*/) {
  throw std::logic_error("the jit tier needs an x86-64 processor");
}

}  // namespace polymote::backends
#endif

#include "backends/executable.hpp"

#include <stdexcept>

namespace polymote::backends {

bool jit_available() { return false; }

std::unique_ptr<Executable> compile_jit(const kernel::Kernel& /*kernel*/) {
  throw std::logic_error("the jit tier is not available");
}

}  // namespace polymote::backends

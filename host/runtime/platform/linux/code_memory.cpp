#include "runtime/platform/code_memory.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

[[noreturn]] void refuse(int reason) {
  throw Error({}, "the system refused memory for machine code (" + std::generic_category().message(reason) +
                      "); use --tier vector");
}

}  // namespace

CodeMemory::CodeMemory(std::span<const uint8_t> code)
    : start_(mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      size_(code.size()) {
  if (start_ == MAP_FAILED) refuse(errno);
  std::memcpy(start_, code.data(), size_);
  if (mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0) {
    const int reason = errno;
    munmap(start_, size_);
    refuse(reason);
  }
}

CodeMemory::~CodeMemory() { munmap(start_, size_); }

}  // namespace polymote

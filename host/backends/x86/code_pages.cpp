#include "backends/x86/code_pages.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace polymote::backends::x86 {

CodePages::CodePages(std::span<const uint8_t> code)
    : start_(mmap(nullptr, code.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      size_(code.size()) {
  if (start_ == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map memory for machine code");
  std::memcpy(start_, code.data(), size_);
  if (mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0) {
    const int reason = errno;
    munmap(start_, size_);
    throw std::system_error(reason, std::generic_category(), "cannot make machine code executable");
  }
}

CodePages::~CodePages() { munmap(start_, size_); }

}  // namespace polymote::backends::x86

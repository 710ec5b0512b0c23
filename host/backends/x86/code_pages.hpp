// Memory that holds machine code. It is writable, then executable, and never both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace polymote::backends::x86 {

class CodePages {
 public:
  /// Throws Error if the system refuses.
  explicit CodePages(std::span<const uint8_t> code);
  CodePages(const CodePages&) = delete;
  CodePages& operator=(const CodePages&) = delete;
  ~CodePages();

  void* start() const { return start_; }

 private:
  void* start_;
  size_t size_;
};

}  // namespace polymote::backends::x86

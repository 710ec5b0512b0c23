// Memory that holds machine code. It is writable, then executable, and never both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace polymote {

class CodeMemory {
 public:
  /// Throws Error if the system refuses.
  explicit CodeMemory(std::span<const uint8_t> code);
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  ~CodeMemory();

  void* start() const { return start_; }

 private:
  void* start_;
  size_t size_;
};

}  // namespace polymote

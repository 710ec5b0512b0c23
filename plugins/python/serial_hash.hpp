// Hashes that do not depend on addresses, so that a set of a script's objects has the same order in every run.
#pragma once

#include <cstdint>

namespace polymote::python {

/// From now on, a script's functions and the instances of its classes are numbered as they are first hashed, and the
/// number is their hash. Call it once, after `cap_heap` and before initialising.
void install_serial_hash();

/// While one lives, the objects that this thread is first to hash take their numbers from this counter.
class SerialScope {
 public:
  explicit SerialScope(uint32_t& counter);
  SerialScope(const SerialScope&) = delete;
  SerialScope& operator=(const SerialScope&) = delete;
  ~SerialScope();

 private:
  uint32_t* outer_;
};

}  // namespace polymote::python

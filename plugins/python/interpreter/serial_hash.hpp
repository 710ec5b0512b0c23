// Hashes that do not depend on addresses, so that a set of a script's objects has the same order in every run.
#pragma once

#include <cstdint>

namespace polymote::python {

/// From now on, a script's functions and the instances of its classes are numbered as they are first hashed, and the
/// number is their hash. Call it once, after `cap_heap` and before initialising.
void install_serial_hash();

/// The counter that numbers the objects which this thread is first to hash. Null outside a script's calls.
inline thread_local uint32_t* serial_counter = nullptr;

}  // namespace polymote::python

// The test that every compilable script goes through. Files of cases instantiate it.
#pragma once

#include "python/scripts.hpp"

namespace polymote::test {

struct Compilable {
  const char* name;
  /// Unless it has an `init` of its own, particles start scattered: x, y and z within 2 of 0, and vx within 1.
  const char* script;
  const char* helper = "";  // "aid.py"
};

class Compiles : public testing::TestWithParam<Compilable> {};

}  // namespace polymote::test

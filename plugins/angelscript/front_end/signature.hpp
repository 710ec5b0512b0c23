// How a function's arguments and results travel, on AngelScript's stack and between graphs.
//
// A graph takes its object, if it has one, and then one value for each parameter. It returns its result, and then the
// final values of its `&out` parameters; as a pack, unless that makes one value. AngelScript passes a number by
// reference only through a variable that nothing else can reach during the call, so copying in and out is exact.
#pragma once

#include <cstdint>
#include <vector>

#include "front_end/index.hpp"

namespace polymote::angelscript {

struct Signature {
  enum class Passing : uint8_t {
    value,       // a number, a handle, or an object by value or by reference
    input,       // the address of a number or handle to read
    any_input,   // the same, and then a type id, which a graph does not take
    output,      // the address of one to write
    any_output,  // the same as output, and then a type id, which is the value that a graph takes
  };
  struct Argument {
    int type;
    Passing passing;
    int words;  // on the stack
    bool never_null;

    bool is_output() const { return passing == Passing::output || passing == Passing::any_output; }
  };
  enum class Result : uint8_t {
    none,
    value,   // in the value register: a number, or a reference to an object
    place,   // in the value register: the address of a number or handle. A graph returns an object and a key
    object,  // in the object register
    text,    // a string, built at an address that comes between the object and the arguments
  };

  /// Throws Unsupported.
  Signature(const asIScriptFunction& function, const Index& index);

  /// How many values a graph returns for the result alone, and in all.
  int result_values() const { return result == Result::none ? 0 : result == Result::place ? 2 : 1; }
  int returned_values() const;

  bool has_object;
  std::vector<Argument> arguments;
  Result result = Result::none;
  int result_type = asTYPEID_VOID;
};

/// Whether this is the engine's assignment of one script class instance to another.
bool is_instance_assignment(const asIScriptFunction& function);

}  // namespace polymote::angelscript

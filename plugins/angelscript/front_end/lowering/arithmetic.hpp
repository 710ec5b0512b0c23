// The meaning of the instructions that compute a number from numbers.
#pragma once

#include <cstdint>
#include <optional>

#include "front_end/writer.hpp"

namespace polymote::angelscript {

/// An instruction's operands are given by its format: one variable changed in place, or a result variable followed by
/// one variable, two, or a variable and a constant. With no operand, it changes what the register points at.
struct Arithmetic {
  enum class Kind : uint8_t {
    convert,
    negate,
    increment,
    decrement,
    bit_not,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    power,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    shift_right_signed,
  };
  Kind kind;
  int type;         // of the first operand
  int result_type;  // differs in conversions only
};

std::optional<Arithmetic> arithmetic_of(asEBCInstr op);

/// The operands have their types already. `right` is ignored by operations on one number.
Operand compute(Writer& writer, Arithmetic arithmetic, Operand left, Operand right);

}  // namespace polymote::angelscript

#include "front_end/lowering/arithmetic.hpp"

#include <limits>

namespace polymote::angelscript {
namespace {

using Kind = Arithmetic::Kind;

constexpr int i8 = asTYPEID_INT8;
constexpr int i16 = asTYPEID_INT16;
constexpr int i32 = asTYPEID_INT32;
constexpr int i64 = asTYPEID_INT64;
constexpr int u8 = asTYPEID_UINT8;
constexpr int u16 = asTYPEID_UINT16;
constexpr int u32 = asTYPEID_UINT32;
constexpr int u64 = asTYPEID_UINT64;
constexpr int f32 = asTYPEID_FLOAT;
constexpr int f64 = asTYPEID_DOUBLE;

constexpr double infinity = std::numeric_limits<double>::infinity();

Arithmetic on(int type, Kind kind) { return {kind, type, type}; }
Arithmetic conversion(int from, int to) { return {Kind::convert, from, to}; }
bool is_float(int type) { return type == f32 || type == f64; }
bool is_wide(int type) { return type == i64 || type == u64; }

// ---- Conversions ---------------------------------------------------------------------------------------------------

Operand float_to_integer(Writer& w, Operand value, int to) {
  const Operand whole = w.op(PM_OP_TO_INTEGER, {value});
  if (is_wide(to)) return whole;
  // AngelScript goes through `int` even for `uint`, and what does not fit is up to the processor.
  const Operand narrow = w.widened(whole, i32);
  w.bail_unless(w.op(PM_OP_EQUAL, {whole, narrow}));
  return narrow;
}

/// Going through a double would round twice. So low bits that a double cannot hold become one sticky bit.
Operand sticky(Writer& w, Operand value, int type) {
  constexpr int64_t low_bits = 0x7ff;
  constexpr int64_t exact = int64_t{1} << 53;
  const Operand carry = w.plus(w.op(PM_OP_BIT_AND, {value, w.integer(low_bits)}), low_bits);
  const Operand folded = w.op(PM_OP_BIT_AND, {w.op(PM_OP_BIT_OR, {value, carry}), w.integer(~low_bits)});
  const Operand fits = w.both(w.op(PM_OP_LESS_EQUAL, {w.integer(type == u64 ? 0 : -exact), value}),
                              w.op(PM_OP_LESS_EQUAL, {value, w.integer(exact)}));
  return w.op(PM_OP_SELECT, {fits, value, folded});
}

Operand integer_to_double(Writer& w, Operand value, int from) {
  if (from != u64) return w.op(PM_OP_TO_FLOAT, {w.widened(value, from)});
  const Operand high = w.op(PM_OP_TO_FLOAT, {w.op(PM_OP_SHIFT_RIGHT_LOGICAL, {value, w.integer(32)})});
  const Operand low = w.op(PM_OP_TO_FLOAT, {w.widened(value, u32)});
  return w.op(PM_OP_ADD_WRAP, {w.op(PM_OP_MUL_WRAP, {high, w.number(0x1p32)}), low});
}

Operand convert(Writer& w, Operand value, int from, int to) {
  if (!is_float(to)) return is_float(from) ? float_to_integer(w, value, to) : w.widened(value, from);
  if (!is_float(from)) value = integer_to_double(w, to == f32 && is_wide(from) ? sticky(w, value, from) : value, from);
  return to == f32 ? w.op(PM_OP_TO_FLOAT32, {value}) : value;
}

// ---- Division ------------------------------------------------------------------------------------------------------

/// Halving the dividend brings it into the signed range, and leaves at most one more divisor to take away.
Operand divide_unsigned64(Writer& w, Kind kind, Operand left, Operand right) {
  const Operand half = w.op(PM_OP_SHIFT_RIGHT_LOGICAL, {left, w.integer(1)});
  const Operand doubled = w.op(PM_OP_SHIFT_LEFT_WRAP, {w.op(PM_OP_DIV_TRUNC, {half, right}), w.integer(1)});
  const Operand quotient = w.op(PM_OP_SELECT, {w.op(PM_OP_LESS, {right, w.integer(0)}), w.integer(0), doubled});
  const Operand rest = w.op(PM_OP_SUB_WRAP, {left, w.op(PM_OP_MUL_WRAP, {quotient, right})});
  const Operand done = w.less_unsigned64(rest, right);
  return kind == Kind::divide ? w.op(PM_OP_SELECT, {done, quotient, w.plus(quotient, 1)})
                              : w.op(PM_OP_SELECT, {done, rest, w.op(PM_OP_SUB_WRAP, {rest, right})});
}

Operand divide_integers(Writer& w, Kind kind, int type, Operand left, Operand right) {
  if (type == u64) return divide_unsigned64(w, kind, left, right);
  left = w.widened(left, type);
  right = w.widened(right, type);
  if (type != u32) {
    const int64_t lowest = type == i32 ? std::numeric_limits<int32_t>::min() : std::numeric_limits<int64_t>::min();
    w.bail_if(w.both(w.op(PM_OP_EQUAL, {right, w.integer(-1)}), w.op(PM_OP_EQUAL, {left, w.integer(lowest)})));
  }
  return w.op(kind == Kind::divide ? PM_OP_DIV_TRUNC : PM_OP_MOD_TRUNC, {left, right});
}

Operand divide_floats(Writer& w, Kind kind, Operand left, Operand right) {
  if (kind == Kind::divide) return w.op(PM_OP_DIV_CHECKED, {left, right});
  w.fault_if(w.op(PM_OP_EQUAL, {right, w.number(0)}));
  return w.op(PM_OP_MOD_TRUNC, {left, right});
}

// ---- Powers --------------------------------------------------------------------------------------------------------

/// Bails well short of where AngelScript raises an overflow, and on its special cases.
Operand power_of_integers(Writer& w, int type, Operand base, Operand exponent) {
  constexpr int64_t max_exponent = 30;
  const Operand times = w.widened(exponent, type);
  const Operand factor = integer_to_double(w, base, type);
  w.bail_if(w.either(w.op(PM_OP_LESS, {times, w.integer(0)}), w.op(PM_OP_LESS, {w.integer(max_exponent), times})));
  w.bail_if(w.both(w.op(PM_OP_EQUAL, {times, w.integer(0)}), w.op(PM_OP_EQUAL, {factor, w.number(0)})));

  // The float cannot wrap round, and the integer stays exact where the host computes in float32.
  const Operand estimate = w.op(PM_OP_MOVE, {w.number(1)});
  const Operand product = w.op(PM_OP_MOVE, {w.integer(1)});
  w.count(w.integer(0), times, [&](Operand) {
    w.emit(PM_OP_MUL_WRAP, estimate, {estimate, factor});
    w.emit(PM_OP_MUL_WRAP, product, {product, base});
  });
  w.bail_unless(w.op(PM_OP_LESS, {w.op(PM_OP_ABS_WRAP, {estimate}), w.number(is_wide(type) ? 0x1p62 : 0x1p30)}));
  // The host counts on the interpreter to raise after a bail, or to give what the graph gives.
  return w.op(PM_OP_SELECT, {w.op(PM_OP_LESS, {times, w.integer(0)}), w.integer(0), product});
}

/// The C library's powf rounds a result whose relative error is under 2^-32 (1 + |ln result|). Where all of that
/// interval rounds to one float, pow gives the same; the rare particle that comes closer to a tie bails.
void bail_near_tie(Writer& w, Operand power) {
  const Operand size = w.op(PM_OP_ABS_WRAP, {power});
  // With r the eighth root of the size, |ln size| is at most 4 |r - 1/r|, which costs less than a logarithm.
  Operand root = size;
  for (int i = 0; i < 3; ++i) root = w.op(PM_OP_POW, {root, w.number(0.5)});
  const Operand spread = w.op(PM_OP_SUB_WRAP, {root, w.op(PM_OP_DIV_IEEE, {w.number(1), root})});
  const Operand logarithm = w.op(PM_OP_MUL_WRAP, {w.op(PM_OP_ABS_WRAP, {spread}), w.number(4)});
  const Operand error = w.op(PM_OP_MUL_WRAP, {w.op(PM_OP_MUL_WRAP, {size, w.number(0x1p-32)}),
                                              w.op(PM_OP_ADD_WRAP, {logarithm, w.number(1)})});
  const Operand below = w.op(PM_OP_TO_FLOAT32, {w.op(PM_OP_SUB_WRAP, {size, error})});
  const Operand above = w.op(PM_OP_TO_FLOAT32, {w.op(PM_OP_ADD_WRAP, {size, error})});
  w.fault_if(w.negation(w.either(w.op(PM_OP_EQUAL, {below, above}), w.op(PM_OP_EQUAL, {size, w.number(0)}))));
}

Operand power_of_floats(Writer& w, int type, Operand base, Operand exponent) {
  Operand power = w.op(PM_OP_POW, {base, exponent});
  if (type == f32) {
    bail_near_tie(w, power);
    power = w.op(PM_OP_TO_FLOAT32, {power});
  }
  w.fault_if(w.op(PM_OP_EQUAL, {power, w.number(infinity)}));
  return power;
}

// ---- The rest ------------------------------------------------------------------------------------------------------

/// The count is taken modulo the width, as the processor does for the interpreter.
Operand shift(Writer& w, uint32_t op, int type, Operand value, Operand count) {
  const Operand amount = w.op(PM_OP_BIT_AND, {count, w.integer(is_wide(type) ? 63 : 31)});
  return w.op(op, {op == PM_OP_SHIFT_LEFT_WRAP ? value : w.widened(value, type), amount});
}

Operand unrounded(Writer& w, Kind kind, int type, Operand left, Operand right) {
  const auto one = [&] { return is_float(type) ? w.number(1) : w.integer(1); };
  switch (kind) {
    case Kind::increment: return w.op(PM_OP_ADD_WRAP, {left, one()});
    case Kind::decrement: return w.op(PM_OP_SUB_WRAP, {left, one()});
    case Kind::bit_not: return w.op(PM_OP_BIT_NOT, {left});
    case Kind::add: return w.op(PM_OP_ADD_WRAP, {left, right});
    case Kind::subtract: return w.op(PM_OP_SUB_WRAP, {left, right});
    case Kind::multiply: return w.op(PM_OP_MUL_WRAP, {left, right});
    case Kind::bit_and: return w.op(PM_OP_BIT_AND, {left, right});
    case Kind::bit_or: return w.op(PM_OP_BIT_OR, {left, right});
    case Kind::bit_xor: return w.op(PM_OP_BIT_XOR, {left, right});
    case Kind::shift_left: return shift(w, PM_OP_SHIFT_LEFT_WRAP, type, left, right);
    case Kind::shift_right: return shift(w, PM_OP_SHIFT_RIGHT_LOGICAL, type, left, right);
    case Kind::shift_right_signed: return shift(w, PM_OP_SHIFT_RIGHT_ARITHMETIC, type, left, right);
    default:
      w.check_divisor(w.widened(right, type));
      return is_float(type) ? divide_floats(w, kind, left, right) : divide_integers(w, kind, type, left, right);
  }
}

}  // namespace

Operand compute(Writer& writer, Arithmetic arithmetic, Operand left, Operand right) {
  const auto [kind, type, result_type] = arithmetic;
  if (kind == Kind::convert) return convert(writer, left, type, result_type);
  if (kind == Kind::negate) return writer.op(PM_OP_NEG_WRAP, {left});
  if (kind == Kind::power) {
    return is_float(type) ? power_of_floats(writer, type, left, right) : power_of_integers(writer, type, left, right);
  }
  const Operand result = unrounded(writer, kind, type, left, right);
  return type == f32 ? writer.op(PM_OP_TO_FLOAT32, {result}) : result;
}

std::optional<Arithmetic> arithmetic_of(asEBCInstr op) {
  struct Row {
    asEBCInstr op;
    Arithmetic arithmetic;
  };
  // clang-format off
  static const std::initializer_list<Row> rows{
      {asBC_INCi8, on(i8, Kind::increment)}, {asBC_DECi8, on(i8, Kind::decrement)},
      {asBC_INCi16, on(i16, Kind::increment)}, {asBC_DECi16, on(i16, Kind::decrement)},
      {asBC_INCi, on(i32, Kind::increment)}, {asBC_DECi, on(i32, Kind::decrement)},
      {asBC_INCi64, on(i64, Kind::increment)}, {asBC_DECi64, on(i64, Kind::decrement)},
      {asBC_INCf, on(f32, Kind::increment)}, {asBC_DECf, on(f32, Kind::decrement)},
      {asBC_INCd, on(f64, Kind::increment)}, {asBC_DECd, on(f64, Kind::decrement)},
      {asBC_IncVi, on(i32, Kind::increment)}, {asBC_DecVi, on(i32, Kind::decrement)},
      {asBC_NEGi, on(i32, Kind::negate)}, {asBC_NEGi64, on(i64, Kind::negate)},
      {asBC_NEGf, on(f32, Kind::negate)}, {asBC_NEGd, on(f64, Kind::negate)},

      {asBC_ADDi, on(i32, Kind::add)}, {asBC_ADDIi, on(i32, Kind::add)}, {asBC_ADDi64, on(i64, Kind::add)},
      {asBC_ADDf, on(f32, Kind::add)}, {asBC_ADDIf, on(f32, Kind::add)}, {asBC_ADDd, on(f64, Kind::add)},
      {asBC_SUBi, on(i32, Kind::subtract)}, {asBC_SUBIi, on(i32, Kind::subtract)},
      {asBC_SUBi64, on(i64, Kind::subtract)}, {asBC_SUBf, on(f32, Kind::subtract)},
      {asBC_SUBIf, on(f32, Kind::subtract)}, {asBC_SUBd, on(f64, Kind::subtract)},
      {asBC_MULi, on(i32, Kind::multiply)}, {asBC_MULIi, on(i32, Kind::multiply)},
      {asBC_MULi64, on(i64, Kind::multiply)}, {asBC_MULf, on(f32, Kind::multiply)},
      {asBC_MULIf, on(f32, Kind::multiply)}, {asBC_MULd, on(f64, Kind::multiply)},
      {asBC_DIVi, on(i32, Kind::divide)}, {asBC_DIVu, on(u32, Kind::divide)}, {asBC_DIVf, on(f32, Kind::divide)},
      {asBC_DIVi64, on(i64, Kind::divide)}, {asBC_DIVu64, on(u64, Kind::divide)}, {asBC_DIVd, on(f64, Kind::divide)},
      {asBC_MODi, on(i32, Kind::remainder)}, {asBC_MODu, on(u32, Kind::remainder)},
      {asBC_MODi64, on(i64, Kind::remainder)}, {asBC_MODu64, on(u64, Kind::remainder)},
      {asBC_MODf, on(f32, Kind::remainder)}, {asBC_MODd, on(f64, Kind::remainder)},
      {asBC_POWi, on(i32, Kind::power)}, {asBC_POWu, on(u32, Kind::power)}, {asBC_POWf, on(f32, Kind::power)},
      {asBC_POWi64, on(i64, Kind::power)}, {asBC_POWu64, on(u64, Kind::power)},
      {asBC_POWd, on(f64, Kind::power)}, {asBC_POWdi, on(f64, Kind::power)},

      {asBC_BNOT, on(i32, Kind::bit_not)}, {asBC_BNOT64, on(i64, Kind::bit_not)},
      {asBC_BAND, on(i32, Kind::bit_and)}, {asBC_BAND64, on(i64, Kind::bit_and)},
      {asBC_BOR, on(i32, Kind::bit_or)}, {asBC_BOR64, on(i64, Kind::bit_or)},
      {asBC_BXOR, on(i32, Kind::bit_xor)}, {asBC_BXOR64, on(i64, Kind::bit_xor)},
      {asBC_BSLL, on(i32, Kind::shift_left)}, {asBC_BSLL64, on(i64, Kind::shift_left)},
      {asBC_BSRL, on(u32, Kind::shift_right)}, {asBC_BSRL64, on(u64, Kind::shift_right)},
      {asBC_BSRA, on(i32, Kind::shift_right_signed)}, {asBC_BSRA64, on(i64, Kind::shift_right_signed)},

      // Between integers, the first type says which bits are kept.
      {asBC_sbTOi, conversion(i8, i32)}, {asBC_swTOi, conversion(i16, i32)}, {asBC_ubTOi, conversion(u8, i32)},
      {asBC_uwTOi, conversion(u16, i32)}, {asBC_iTOb, conversion(u8, i32)}, {asBC_iTOw, conversion(u16, i32)},
      {asBC_iTOi64, conversion(i32, i64)}, {asBC_uTOi64, conversion(u32, i64)}, {asBC_i64TOi, conversion(i64, i32)},
      {asBC_iTOf, conversion(i32, f32)}, {asBC_uTOf, conversion(u32, f32)},
      {asBC_i64TOf, conversion(i64, f32)}, {asBC_u64TOf, conversion(u64, f32)},
      {asBC_iTOd, conversion(i32, f64)}, {asBC_uTOd, conversion(u32, f64)},
      {asBC_i64TOd, conversion(i64, f64)}, {asBC_u64TOd, conversion(u64, f64)},
      {asBC_fTOi, conversion(f32, i32)}, {asBC_fTOu, conversion(f32, u32)},
      {asBC_fTOi64, conversion(f32, i64)}, {asBC_fTOu64, conversion(f32, u64)},
      {asBC_dTOi, conversion(f64, i32)}, {asBC_dTOu, conversion(f64, u32)},
      {asBC_dTOi64, conversion(f64, i64)}, {asBC_dTOu64, conversion(f64, u64)},
      {asBC_fTOd, conversion(f32, f64)}, {asBC_dTOf, conversion(f64, f32)},
  };
  // clang-format on
  for (const Row& row : rows) {
    if (row.op == op) return row.arithmetic;
  }
  return std::nullopt;
}

}  // namespace polymote::angelscript

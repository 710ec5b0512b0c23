// Gradient noise and curl noise, for `double` and compiler::Expression. The values are part of users' results.
//
// Space is cut into tetrahedra, as in simplex noise, and each of the four corners round a point adds a term that fades
// to nothing before the next tetrahedron begins. Only finding the tetrahedron needs the caller's precision. The rest is
// float32 in any case, which is as repeatable and fills a SIMD register with twice as many lanes.
#pragma once

#include <cstdint>

#include "common/maths/vector.hpp"
#include "runtime/compiler/ir/expression.hpp"
#include "runtime/script/random.hpp"

namespace polymote {
namespace lattice {

using compiler::Expression;
using compiler::Op;
using compiler::Type;

// ---- What numbers and IR spell differently -------------------------------------------------------------------------

inline float narrowed(double x) { return static_cast<float>(x); }
inline Expression narrowed(Expression x) { return x.to(Type::f32); }

inline double widened(float x, double /*like*/) { return x; }
inline Expression widened(Expression x, Expression like) { return x.to(like.type()); }

/// Beyond this, a coordinate has too few bits left for a place within its cell.
inline constexpr double farthest = 0x1p50;

/// The low 32 bits of a whole number, or anything if it is not within `farthest` of zero.
inline uint32_t low_word(double whole) {
  return std::abs(whole) <= farthest ? static_cast<uint32_t>(static_cast<int64_t>(whole)) : 0;
}
inline Expression low_word(Expression whole) {
  return whole.with(whole.code->emit(Op::convert_small, Type::i64, whole.to(Type::f64).id)).to(Type::i32);
}

/// A word's bits below the highest `skipped`, as a number within 2^31 of zero.
inline float signed_part(uint32_t word, uint32_t skipped) {
  return static_cast<float>(static_cast<int32_t>(word << skipped));
}
inline Expression signed_part(Expression word, uint32_t skipped) {
  return word.with(word.code->apply(Op::shift_left, word.id, constant_like(word, skipped).id)).to(Type::f32);
}

/// `yes` or `no`, with the type of `like`.
template <class Number>
Number pick(bool test, double yes, double no, Number /*like*/) {
  return static_cast<Number>(test ? yes : no);
}
inline Expression pick(Expression test, double yes, double no, Expression like) {
  return select(test, constant_like(like, yes), constant_like(like, no));
}

template <class Number>
Number or_zero(bool test, Number x) {
  return test ? x : 0;
}
inline Expression or_zero(Expression test, Expression x) { return select(test, x, constant_like(x, 0)); }

inline bool both(bool a, bool b) { return a && b; }
inline Expression both(Expression a, Expression b) { return a & b; }

// ---- The lattice ---------------------------------------------------------------------------------------------------

/// A rotation to the lattice's frame, by no special angle, so that no axis or plane of the world follows its rows.
inline constexpr std::array<Triple<double>, 3> turn{{{5880.0 / 9980, -8020.0 / 9980, -840.0 / 9980},
                                                     {4616.0 / 9980, 4200.0 / 9980, -7788.0 / 9980},
                                                     {6612.0 / 9980, 4200.0 / 9980, 6184.0 / 9980}}};
/// Cells to the unit: with this many, noise changes its sign about once a unit.
inline constexpr double density = 0.8;
/// Keeps the world's origin off the corners, where noise is zero, and where the curl is strong.
inline constexpr Triple<double> origin{0.71, 0.19, 0.43};
/// What a step along each axis adds to a corner's key.
inline constexpr Triple<uint32_t> strides{0x9e3779b1U, 0x85ebca77U, 0xc2b2ae3dU};

/// A row of the matrix that turns, scales, and shears six tetrahedra into a cube.
constexpr Triple<double> to_cells(size_t axis) {
  Triple<double> row{};
  for (size_t i = 0; i < row.size(); ++i)
    row[i] = density * (turn[axis][i] + (turn[0][i] + turn[1][i] + turn[2][i]) / 3);
  return row;
}

/// The tetrahedron round a point.
template <class Number>
class Tetrahedron {
 public:
  using Single = decltype(narrowed(Number{}));
  using Word = decltype(low_word(Number{}));
  using Test = decltype(Number{} < Number{});

  struct Corner {
    Word hash;
    Triple<Single> offset;  // of the point from it, in the lattice's frame
    Single reach;           // 1/2 less the offset's square, or 0
  };

  Tetrahedron(const Triple<Number>& point, uint32_t salt) : like_(point[0]) {
    constexpr std::array matrix{to_cells(0), to_cells(1), to_cells(2)};
    const Triple<Number> place = each_axis([&](size_t axis) { return dot(point, matrix[axis]) + origin[axis]; });
    const Triple<Number> cube = each_axis([&](size_t axis) { return compiler::floor(place[axis]); });
    in_range_ = extent_of(place) < farthest;
    const Word key = dot(each_axis([&](size_t axis) { return low_word(cube[axis]); }), strides) + salt;
    const Triple<Single> part = each_axis([&](size_t axis) { return narrowed(place[axis] - cube[axis]); });
    const Single shear = (part[0] + part[1] + part[2]) * sixth;
    const Triple<Single> offset = each_axis([&](size_t axis) { return part[axis] - shear; });

    // The corners lead from the cube's first to its last, along the axes in the order of the point's parts.
    const Test xy = part[1] < part[0];
    const Test xz = part[2] < part[0];
    const Test yz = part[2] < part[1];
    const Triple<Test> largest{both(xy, xz), both(!xy, yz), both(!xz, !yz)};
    const Triple<Test> smallest{both(!xy, !xz), both(xy, !yz), both(xz, yz)};
    const auto stride = [&](const Triple<Test>& axes) {
      const Triple<Word> each = each_axis([&](size_t axis) { return pick(axes[axis], strides[axis], 0, key); });
      return each[0] | each[1] | each[2];
    };
    const auto moved = [&](const Triple<Test>& axes, double on_axis, double off_axis) {
      return each_axis([&](size_t axis) { return offset[axis] + pick(axes[axis], on_axis, off_axis, shear); });
    };
    const Word last_key = key + (strides[0] + strides[1] + strides[2]);
    corners_ = {corner(key, offset), corner(key + stride(largest), moved(largest, -5.0 / 6, 1.0 / 6)),
                corner(last_key - stride(smallest), moved(smallest, 1.0 / 3, -2.0 / 3)),
                corner(last_key, each_axis([&](size_t axis) { return offset[axis] - 0.5F; }))};
  }

  /// The sum of `term(corner)`.
  template <class Term>
  auto sum(Term term) const {
    auto total = term(corners_[0]);
    for (size_t i = 1; i < corners_.size(); ++i) total = total + term(corners_[i]);
    return total;
  }

  /// A result in the caller's precision. It is 0 for a point that is too far out, or is not a number.
  Number result(Single value) const { return widened(or_zero(in_range_, value), like_); }

 private:
  static constexpr float sixth = 1.0F / 6;

  static Corner corner(Word key, const Triple<Single>& offset) {
    const Single reach = 0.5F - dot(offset, offset);
    return {scramble(key), offset, or_zero(0.0F < reach, reach)};
  }

  Number like_;
  Test in_range_;
  std::array<Corner, 4> corners_;
};

/// One of the two random vectors in a hash, each of whose parts is within 2^31 of zero.
template <class Word>
auto vector_in(Word hash, uint32_t which) {
  return each_axis([&](size_t axis) { return signed_part(hash, 10 * static_cast<uint32_t>(axis) + 5 * which); });
}

}  // namespace lattice

/// From -1 to 1, with two continuous derivatives.
template <class Number>
Number noise(const Triple<Number>& point) {
  constexpr float to_unit = 0x1p-31F / 0.0458F;  // the sum is largest halfway along an edge
  const lattice::Tetrahedron<Number> cell(point, 0x27d4eb2fU);
  const auto raw = to_unit * cell.sum([](const auto& corner) {
    return corner.reach * corner.reach * corner.reach * dot(lattice::vector_in(corner.hash, 0), corner.offset);
  });
  // The sum is seldom near its bounds. This spreads it out, and keeps them.
  return cell.result(raw * (1.5F - 0.5F * raw * raw));
}

/// A flow without sources or sinks, whose mean speed is 1.
///
/// It is the curl of a sum of reach^3 (bias + slope . offset) axis, with a random slope and axis for each corner. The
/// bias makes the flow as fast between the corners as at them, which hides the lattice.
template <class Number>
Triple<Number> curl(const Triple<Number>& point) {
  constexpr float bias = 0x1p31F / 3;
  constexpr double to_unit = 0x1p-62 / 0.0862;
  const lattice::Tetrahedron<Number> cell(point, 0x165667b1U);
  const auto flow = cell.sum([&](const auto& corner) {
    const auto slope = lattice::vector_in(corner.hash, 0);
    const auto gradient = slope * corner.reach - corner.offset * (6.0F * (bias + dot(slope, corner.offset)));
    return cross(gradient, lattice::vector_in(corner.hash, 1)) * (corner.reach * corner.reach);
  });
  return each_axis([&](size_t axis) {
    const auto back = each_axis([&](size_t row) { return static_cast<float>(lattice::turn[row][axis] * to_unit); });
    return cell.result(dot(flow, back));
  });
}

/// The X and Y of a flow that has no sources or sinks within each plane of constant Z, and whose mean speed is 1. It is
/// `curl` with every axis along Z. Leaving out the Z of `curl` itself would gather particles into clumps.
template <class Number>
std::array<Number, 2> planar_curl(const Triple<Number>& point) {
  constexpr float bias = 0x1p31F / 3;
  constexpr double to_unit = 0x1p-62 / 0.046;
  const lattice::Tetrahedron<Number> cell(point, 0x165667b1U);
  const auto gradient = cell.sum([&](const auto& corner) {
    const auto slope = lattice::vector_in(corner.hash, 0);
    const auto own = slope * corner.reach - corner.offset * (6.0F * (bias + dot(slope, corner.offset)));
    return own * (corner.reach * corner.reach * lattice::vector_in(corner.hash, 1)[2]);
  });
  const auto along = [&](size_t axis, double scale) {
    const auto back = each_axis([&](size_t row) { return static_cast<float>(lattice::turn[row][axis] * scale); });
    return cell.result(dot(gradient, back));
  };
  return {along(1, to_unit), along(0, -to_unit)};
}

}  // namespace polymote

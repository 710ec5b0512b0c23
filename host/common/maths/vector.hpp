// Vector arithmetic on three numbers, which may be `double` or compiler::Expression.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace polymote {

template <class Number>
using Triple = std::array<Number, 3>;

using Vector = Triple<double>;

/// With their overloads for compiler::Expression, these let one formula serve numbers and IR.
inline double select(bool test, double yes, double no) { return test ? yes : no; }
inline double constant_like(double /*like*/, double value) { return value; }

/// The triple of `part(0)`, `part(1)` and `part(2)`, called in that order.
template <class Part>
auto each_axis(Part part) {
  return std::array{part(size_t{0}), part(size_t{1}), part(size_t{2})};
}

template <class A, class B>
auto operator+(const Triple<A>& a, const Triple<B>& b) {
  return each_axis([&](size_t axis) { return a[axis] + b[axis]; });
}

template <class A, class B>
auto operator-(const Triple<A>& a, const Triple<B>& b) {
  return each_axis([&](size_t axis) { return a[axis] - b[axis]; });
}

template <class A, class Scalar>
auto operator*(const Triple<A>& a, Scalar scale) {
  return each_axis([&](size_t axis) { return a[axis] * scale; });
}

template <class A, class B>
auto dot(const Triple<A>& a, const Triple<B>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double length_of(const Vector& vector) { return std::sqrt(dot(vector, vector)); }

template <class A, class B>
auto cross(const Triple<A>& a, const Triple<B>& b) {
  return each_axis([&](size_t axis) {
    const size_t next = (axis + 1) % 3;
    const size_t last = (axis + 2) % 3;
    return a[next] * b[last] - a[last] * b[next];
  });
}

/// The sum of the coordinates' absolute values: the L1 norm.
template <class Number>
Number extent_of(const Triple<Number>& point) {
  using std::abs;
  return abs(point[0]) + abs(point[1]) + abs(point[2]);
}

/// `vector`, turned by the unit quaternion whose parts are `axis` and `w`.
template <class Number>
Triple<Number> turned(const Triple<Number>& axis, Number w, const Triple<Number>& vector) {
  const Triple<Number> twice = cross(axis, vector) * 2.0;
  return vector + twice * w + cross(axis, twice);
}

}  // namespace polymote

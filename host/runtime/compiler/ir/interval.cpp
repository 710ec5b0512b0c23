#include "runtime/compiler/ir/interval.hpp"

#include <algorithm>
#include <bit>

namespace polymote::compiler {
namespace {

__extension__ using Wide = __int128;

/// For an operation that is monotonic in each operand.
template <class Operation>
std::optional<Interval> corners(Interval a, Interval b, Operation operation) {
  const auto [low, high] = std::minmax({operation(Wide{a.low}, b.low), operation(Wide{a.low}, b.high),
                                        operation(Wide{a.high}, b.low), operation(Wide{a.high}, b.high)});
  if (low < INT64_MIN || high > INT64_MAX) return std::nullopt;
  return Interval{static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

/// All the numbers that need no more bits than those of `a`.
Interval same_width(Interval a) {
  const int64_t widest = std::max(a.high, ~a.low);
  const auto ones = static_cast<int64_t>((uint64_t{1} << std::bit_width(static_cast<uint64_t>(widest))) - 1);
  return {a.low < 0 ? ~ones : 0, ones};
}

Interval and_interval(Interval a, Interval b) {
  if (a.low >= 0 && b.low >= 0) return {0, std::min(a.high, b.high)};
  if (a.low >= 0 || b.low >= 0) return {0, a.low >= 0 ? a.high : b.high};
  return same_width(hull(a, b));
}

Interval remainder_interval(Interval a, Interval b) {
  const int64_t most = std::max({b.high - (b.high > 0 ? 1 : 0), ~b.low, int64_t{0}});
  return {std::max(std::min(a.low, int64_t{0}), -most), std::min(std::max(a.high, int64_t{0}), most)};
}

}  // namespace

Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

std::optional<Interval> result_interval(Op op, Interval a, Interval b) {
  const Interval count = b.within({0, 63}) ? b : Interval{0, 63};
  switch (op) {
    case Op::add: return corners(a, b, [](Wide x, int64_t y) { return x + y; });
    case Op::sub: return corners(a, b, [](Wide x, int64_t y) { return x - y; });
    case Op::mul: return corners(a, b, [](Wide x, int64_t y) { return x * y; });
    case Op::div:
      if (b.low > 0) return corners(a, b, [](Wide x, int64_t y) { return x / y; });
      return corners(a, {-1, 1}, [](Wide x, int64_t y) { return x * y; });
    case Op::rem: return remainder_interval(a, b);
    case Op::bit_and: return and_interval(a, b);
    case Op::bit_or:
    case Op::bit_xor: return same_width(hull(a, b));
    case Op::shift_left: return corners(a, count, [](Wide x, int64_t n) { return x * (Wide{1} << n); });
    case Op::shift_right:
      if (a.low < 0) return count.low > 0 ? Interval{0, static_cast<int64_t>(UINT64_MAX >> count.low)} : Interval{};
      [[fallthrough]];
    case Op::shift_right_signed: return corners(a, count, [](Wide x, int64_t n) { return x >> n; });
    default: return std::nullopt;
  }
}

}  // namespace polymote::compiler

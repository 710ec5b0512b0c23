#include "source/literals.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace polymote::angelscript {
namespace {

// AngelScript reads whole numbers of up to this many bits exactly.
constexpr int exact_bits = 53;

template <class Number>
std::optional<double> nearest(std::string_view digits) {
  Number value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

}  // namespace

bool is_decimal_literal(std::string_view token) {
  return token.find_first_of("0123456789") != std::string_view::npos &&
         token.find_first_of(".eE") != std::string_view::npos &&
         token.find_first_not_of("0123456789.eE+-fF") == std::string_view::npos && token.find_first_of("eEfF") != 0;
}

std::string exact_spelling(std::string_view literal) {
  const bool single = literal.ends_with('f') || literal.ends_with('F');
  const auto value = single ? nearest<float>(literal.substr(0, literal.size() - 1)) : nearest<double>(literal);
  if (!value) return std::string(literal);  // out of range, where AngelScript gives zero or infinity too

  const auto whole = [single](uint64_t number) { return std::to_string(number) + (single ? ".0f" : ".0"); };
  if (*value == std::floor(*value) && *value < std::ldexp(1, exact_bits)) return whole(static_cast<uint64_t>(*value));

  int exponent = 0;
  const auto mantissa = static_cast<uint64_t>(std::ldexp(std::frexp(*value, &exponent), exact_bits));
  const int zeros = std::countr_zero(mantissa);
  exponent += zeros - exact_bits;

  std::string text = "(" + whole(mantissa >> zeros);
  for (int left = std::abs(exponent); left > 0; left -= exact_bits - 1) {
    text += exponent < 0 ? '/' : '*';
    text += whole(uint64_t{1} << std::min(left, exact_bits - 1));
  }
  return text + ")";
}

}  // namespace polymote::angelscript

// The GLSL back end, against the IR's definition.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "codegen/kernels.hpp"
#include "common/maths/functions.hpp"
#include "gpu/support/shaders.hpp"
#include "runtime/codegen/glsl/translate.hpp"
#include "runtime/compiler/ir/scalar.hpp"

namespace polymote::test {
namespace {

using namespace compiler;

Outcome run_glsl(const Sample& sample) {
  Outcome outcome{sample.columns};
  outcome.flags = run_shader(sample.kernel, outcome.columns, sample.uniforms, sample.rows);
  for (uint8_t& flags : outcome.flags) outcome.raised |= std::exchange(flags, flags | earlier_flag);
  return outcome;
}

/// Columns 0 and 1 hold every pair of the values.
std::pair<Id, Id> load_pairs(Sample& sample, Type type, const std::vector<Bits>& values) {
  std::vector<Bits> left;
  for (const Bits value : values) left.insert(left.end(), values.size(), value);
  sample.rows = left.size();
  const Id a = sample.load(type, left);
  return {a, sample.load(type, values)};
}

std::vector<Bits> floats_to_try() {
  constexpr float inf = std::numeric_limits<float>::infinity();
  std::vector<Bits> values{bits_of(std::numeric_limits<float>::quiet_NaN())};
  for (const float value :
       {0.0F, 1e-20F, 0.5F, 1.0F, 2.0F, 3.0F, 10.0F, 33.0F, 88.0F, 100.0F, 1000.0F, 6e4F, 6e5F, 1e9F, 3e37F, inf}) {
    values.insert(values.end(), {bits_of(value), bits_of(-value)});
  }
  Random random(1);
  for (int i = 0; i < 120; ++i) {
    const float size = std::exp2(std::uniform_real_distribution<float>(-10, i % 4 == 0 ? 10 : 2)(random));
    values.push_back(bits_of(i % 2 == 0 ? size : -size));
  }
  return values;
}

TEST(Glsl, RandomKernelsMatchTheReference) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    Sample sample = random_sample(seed, 80);
    replace_maths(sample.kernel);
    ASSERT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample))) << "seed " << seed;
  }
}

TEST(Glsl, IntegersOf64BitsAreExact) {
  std::vector<Bits> values = special_values(Type::i64);
  Random random(2);
  for (int i = 0; i < 256; ++i) values.push_back(bits_of(static_cast<int64_t>(random()) >> (i % 64)));
  Sample sample;
  const auto [a, b] = load_pairs(sample, Type::i64, values);
  std::vector<Id> results;
  for (const Op op :
       {Op::add, Op::sub, Op::mul, Op::div, Op::rem, Op::shift_left, Op::shift_right, Op::shift_right_signed}) {
    results.push_back(sample.emit(op, Type::i64, {a, b}));
  }
  results.push_back(sample.emit(Op::convert, Type::f64, {a}));
  for (const Id result : results) sample.store(result);
  sample.emit(Op::flag, Type::none, {sample.emit(Op::less_equal, Type::mask, {a, b})}, 1);
  EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
}

TEST(Glsl, RemaindersAreExact) {
  std::vector<Bits> values = floats_to_try();
  std::erase_if(values, [](Bits bits) {
    const double size = std::abs(float_of(bits, Type::f32));
    return size == 1e-20F || size == 3e37F;
  });
  for (const float large : {16777216.0F, 3.3e9F, -7.7e14F}) values.push_back(bits_of(large));
  Sample sample;
  const auto [a, b] = load_pairs(sample, Type::f32, values);
  sample.store(sample.emit(Op::rem, Type::f32, {a, b}));
  EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
}

// The tolerance is the one that docs/reference/gpu.md states.
TEST(Glsl, MathsIsCloseAndHasTheSpecialValuesOfC) {
  for (size_t number = 0; number < static_cast<size_t>(Maths::c_pow); ++number) {
    const auto function = static_cast<Maths>(number);
    const bool two = function == Maths::atan2 || function == Maths::pow || function == Maths::hypot;
    Sample sample;
    const auto [a, b] = load_pairs(sample, Type::f32, floats_to_try());
    sample.store(sample.emit(Op::maths, Type::f32, {a, two ? b : no_id}, number));
    const Outcome expected = run_reference(sample);
    const Outcome outcome = run_glsl(sample);
    for (size_t row = 0; row < sample.rows; ++row) {
      const double want = float_of(expected.columns[2][row], Type::f32);
      const double got = float_of(outcome.columns[2][row], Type::f32);
      const bool close = std::isfinite(want) ? std::abs(got - want) <= 1e-4 * std::max(1.0, std::abs(want))
                                             : got == want || (std::isnan(got) && std::isnan(want));
      ASSERT_TRUE(close) << fmt::format("{}({}, {}) is {}, not {}", name_of(function),
                                        float_of(sample.columns[0][row], Type::f32),
                                        float_of(sample.columns[1][row], Type::f32), got, want);
    }
  }
}

TEST(Glsl, WholePowersAndTheirLogarithmsAreExact) {
  Sample sample{.rows = 8};
  std::vector<Bits> exponents;
  for (int exponent = 0; exponent < 8; ++exponent) exponents.push_back(bits_of(static_cast<float>(exponent)));
  const Id ten = sample.uniform(Type::f32, bits_of(10.0F));
  const Id power =
      sample.emit(Op::maths, Type::f32, {ten, sample.load(Type::f32, exponents)}, static_cast<uint64_t>(Maths::pow));
  const Id logarithm = sample.emit(Op::maths, Type::f32, {power}, static_cast<uint64_t>(Maths::log10));
  sample.store(power);
  sample.store(logarithm);
  EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
}

// The driver fault behind this shows only on a processor with AVX-512.
TEST(Glsl, BitsMergedOnAConditionAreRight) {
  constexpr Bits mask = 0x0ff00f0f00ff0ff0;
  std::vector<Bits> values(12);
  std::ranges::generate(values, Random(3));
  for (const bool keeps_first : {true, false}) {
    Sample sample;
    const auto [a, b] = load_pairs(sample, Type::i64, values);
    const Id from_a = sample.emit(Op::bit_and, Type::i64, {a, sample.constant(Type::i64, mask)});
    const Id from_b = sample.emit(Op::bit_and, Type::i64, {sample.constant(Type::i64, ~mask), b});
    const Id merged = sample.emit(Op::bit_or, Type::i64, {from_a, from_b});
    sample.store(
        sample.emit(Op::select, Type::i64, {sample.emit(Op::less, Type::mask, {a, b}), merged, keeps_first ? a : b}));
    EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
  }
}

TEST(Glsl, ArithmeticWithEitherZeroKeepsNansAndSigns) {
  const std::vector<Bits> values = floats_to_try();
  Sample sample{.rows = values.size()};
  const Id x = sample.load(Type::f32, values);
  std::vector<Id> results;
  for (const float number : {0.0F, -0.0F}) {
    const Id zero = sample.constant(Type::f32, bits_of(number));
    for (const Op op : {Op::add, Op::sub, Op::mul, Op::div}) {
      results.insert(results.end(), {sample.emit(op, Type::f32, {x, zero}), sample.emit(op, Type::f32, {zero, x})});
    }
  }
  for (const Id result : results) sample.store(result);
  EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
}

TEST(Glsl, AQuotientThatIsFlooredIsFoundInFloat64) {
  Sample sample{.rows = 2};
  const Id dividend = sample.load(Type::f32, {bits_of(82.0F), bits_of(81.99999F)});
  const Id quotient = sample.emit(Op::div, Type::f32, {dividend, sample.constant(Type::f32, bits_of(41.0F))});
  sample.store(sample.emit(Op::floor, Type::f32, {quotient}));
  EXPECT_TRUE(same_outcome(sample, run_reference(sample), run_glsl(sample)));
  // The software driver divides correctly either way.
  const std::string text = codegen::glsl::translate(sample.kernel, std::vector<codegen::glsl::Column>(2));
  EXPECT_NE(text.find("floor(float(double(v0) / double(41.0)))"), std::string::npos) << text;
}

TEST(Glsl, AColumnsNameCannotBecomeCode) {
  Sample sample{.rows = 1};
  sample.store(sample.load(Type::f32, {0}));
  const std::array<codegen::glsl::Column, 2> columns{{{"heat", "a"}, {"x\nflags = 9u;", "b"}}};
  const std::string text = codegen::glsl::translate(sample.kernel, columns);
  EXPECT_NE(text.find("// heat"), std::string::npos) << text;
  EXPECT_EQ(text.find("9u"), std::string::npos) << text;
}

}  // namespace
}  // namespace polymote::test

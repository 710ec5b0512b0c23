// Kernels and data for testing back ends, and a lane-by-lane reference to hold them against.
#pragma once

#include <gtest/gtest.h>

#include <random>

#include "backends/executable.hpp"

namespace polymote::test {

using Random = std::mt19937_64;

/// A kernel under construction, with the columns and uniforms that it runs on.
struct Sample {
  kernel::Kernel kernel;
  std::vector<kernel::Type> column_types;
  std::vector<std::vector<kernel::Bits>> columns;
  std::vector<kernel::Bits> uniforms;
  size_t rows = 0;

  kernel::Id emit(kernel::Op op, kernel::Type type, std::initializer_list<kernel::Id> in = {}, uint64_t immediate = 0);
  kernel::Id constant(kernel::Type type, kernel::Bits bits) { return emit(kernel::Op::constant, type, {}, bits); }
  kernel::Id uniform(kernel::Type type, kernel::Bits bits);
  /// Adds a column, repeating `values` to fill it, and gives its index.
  size_t add_column(kernel::Type type, const std::vector<kernel::Bits>& values);
  kernel::Id load(kernel::Type type, const std::vector<kernel::Bits>& values);
  /// Stores every row of a value in a new column.
  void store(kernel::Id value);
  kernel::Type type_of(kernel::Id id) const { return kernel.code[id].type; }
};

/// It is raised in every row before a run, and must stay so.
inline constexpr uint8_t earlier_flag = 0x80;

struct Outcome {
  std::vector<std::vector<kernel::Bits>> columns;
  std::vector<uint8_t> flags;
  uint8_t raised = 0;
};

Outcome run_reference(const Sample& sample);

/// Runs on misaligned columns, and fails the test if anything beyond their padding changes.
Outcome run_executable(const backends::Executable& executable, const Sample& sample);

/// Whether the bits are the same, taking all NaNs as one.
testing::AssertionResult same_outcome(const Sample& sample, const Outcome& expected, const Outcome& actual);

/// The values that break SIMD code: zeros, ties, extremes, infinities, NaN.
std::vector<kernel::Bits> special_values(kernel::Type type);
kernel::Bits random_value(Random& random, kernel::Type type);

/// A kernel of about `size` instructions, of every kind that has an exact result.
Sample random_sample(uint64_t seed, size_t size);

}  // namespace polymote::test

// The environment that the suite's scripts see, and the ways in which checks vary it.
#pragma once

#include <polymote/plugin_abi.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace polymote::compiler {
struct Intrinsic;
}

namespace polymote::conformance {

struct Variation {
  uint32_t u = PM_FLOAT64;  // the types of these fields
  uint32_t v = PM_FLOAT64;
  uint32_t w = PM_FLOAT64;
  std::string_view read_only = {};             // a field
  std::vector<std::string_view> without = {};  // fields, or functions as "probe/1"
  bool reversed = false;                       // the order of the records, fields, functions and callbacks
  bool false_maths = false;                    // `math.sin` and `math.atan2` give what no library's would
  double offset = 0.125;                       // lab.OFFSET
  bool newer_host = false;                     // the host's structs have members that the plugin does not know
};

// What the functions give, unless a check steps in. They work on numbers and on the compiler's expressions.
constexpr auto probe_of(auto x) { return x + 0.25; }
constexpr auto probe_of(auto x, auto y) { return x * 2.0 - y; }
constexpr double false_sin(double x) { return 100 + x; }
constexpr double false_atan2(double y, double x) { return 200 + y - 2 * x; }
constexpr double random_of(size_t row) { return static_cast<double>(row % 15 + 1) / 16; }

class TestEnvironment {
 public:
  explicit TestEnvironment(const Variation& variation);
  TestEnvironment(const TestEnvironment&) = delete;
  TestEnvironment& operator=(const TestEnvironment&) = delete;
  ~TestEnvironment();

  const pm_environment& table() const { return padded_.table; }
  std::span<const pm_field> cell_fields() const { return fields_; }
  std::span<const pm_callback> callbacks() const { return callbacks_; }
  size_t callback(std::string_view name) const;
  /// One for each of the table's functions.
  std::span<const compiler::Intrinsic> intrinsics() const;

  double gain = 0.5;  // tuning.gain

 private:
  void add_functions(const Variation& variation);

  std::vector<pm_field> fields_;
  std::array<pm_record, 2> records_{};
  pm_column gain_column_{&gain, 0};
  pm_global tuning_{};
  pm_constant offset_{};
  std::vector<pm_function> functions_;
  std::vector<uint32_t> flags_;
  std::vector<compiler::Intrinsic> intrinsics_;
  std::array<pm_parameter, 4> parameters_{};
  std::vector<pm_callback> callbacks_;
  struct {
    pm_environment table;
    std::array<void*, 4> future;
  } padded_{};
};

}  // namespace polymote::conformance

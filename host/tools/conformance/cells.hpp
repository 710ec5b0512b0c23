// Rows of the record `Cell` for a callback to work on, and what checks expect of them afterwards.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/conformance/test_environment.hpp"

namespace polymote::conformance {

/// Whether two numbers have the same bits, all NaNs being equal.
bool same(double a, double b);

/// Values of every type are given as doubles, so integers stay within 2^53.
class Cells {
 public:
  /// A row for each value of `u`. The other fields start with values that no script gives them.
  Cells(const TestEnvironment& environment, const std::vector<double>& u, size_t stride = 1);
  Cells(const Cells&) = delete;
  Cells& operator=(const Cells&) = delete;

  size_t size() const { return rows_; }
  const pm_column* columns() const { return columns_.data(); }

  double get(std::string_view field, size_t row) const;
  void set(std::string_view field, const std::vector<double>& values);

  /// These fail the check at the first row that differs. `when` ends the sentence "w to be 2 in row 0, where u is 2".
  void expect(std::string_view field, const std::vector<double>& values, std::string_view when = {}) const;
  void expect_of_u(std::string_view field, const std::function<double(double u)>& formula,
                   std::string_view when = {}) const;
  void expect_untouched(std::string_view field, std::string_view when = {}) const;

  /// Fails the check if anything was written between the rows, or after the last.
  void expect_clean_gaps() const;

 private:
  size_t index_of(std::string_view field) const;

  std::vector<pm_field> fields_;
  size_t rows_;
  std::vector<std::vector<unsigned char>> bytes_;
  std::vector<pm_column> columns_;
  std::vector<std::vector<double>> given_;  // what each field was last set to
};

}  // namespace polymote::conformance

#include "tools/conformance/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "tools/conformance/test_context.hpp"

namespace polymote::conformance {
namespace {

constexpr unsigned char filler = 0xa5;
constexpr size_t spare_rows = 8;

/// Calls `work` with a value of the type that stores this one.
auto as_stored(uint32_t type, const auto& work) {
  switch (type) {
    case PM_FLOAT32: return work(float{});
    case PM_INT64: return work(int64_t{});
    case PM_BOOL: return work(uint8_t{});
    default: return work(double{});
  }
}

size_t size_of(uint32_t type) {
  return as_stored(type, [](auto value) { return sizeof value; });
}

}  // namespace

bool same(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b) || (std::isnan(a) && std::isnan(b));
}

Cells::Cells(const TestEnvironment& environment, const std::vector<double>& u, size_t stride)
    : fields_(environment.cell_fields().begin(), environment.cell_fields().end()),
      rows_(u.size()),
      given_(fields_.size()) {
  for (const pm_field& field : fields_) {
    auto& bytes = bytes_.emplace_back((rows_ + spare_rows) * stride * size_of(field.type), filler);
    columns_.push_back({bytes.data(), stride});
  }
  for (const pm_field& field : fields_) {
    std::vector<double> start(rows_);
    for (size_t row = 0; row < rows_; ++row) {
      start[row] = field.type == PM_BOOL ? static_cast<double>(row % 2) : -900 - static_cast<double>(row);
    }
    set(field.name, field.name == std::string_view("u") ? u : start);
  }
}

size_t Cells::index_of(std::string_view field) const {
  return static_cast<size_t>(std::ranges::find(fields_, field, &pm_field::name) - fields_.begin());
}

double Cells::get(std::string_view field, size_t row) const {
  const size_t index = index_of(field);
  return as_stored(fields_.at(index).type,
                   [&]<class Stored>(Stored) { return static_cast<double>(cell<Stored>(columns_[index], row)); });
}

void Cells::set(std::string_view field, const std::vector<double>& values) {
  const size_t index = index_of(field);
  given_.at(index).resize(rows_);
  for (size_t row = 0; row < rows_; ++row) {
    given_[index][row] = as_stored(fields_[index].type, [&]<class Stored>(Stored) {
      return static_cast<double>(cell<Stored>(columns_[index], row) = static_cast<Stored>(values.at(row)));
    });
  }
}

void Cells::expect(std::string_view field, const std::vector<double>& values, std::string_view when) const {
  for (size_t row = 0; row < rows_; ++row) {
    if (same(get(field, row), values.at(row))) continue;
    const size_t u = index_of("u");
    fail(fmt::format("{} to be {} in row {}{}{}{}", field, values[row], row,
                     u < fields_.size() ? fmt::format(", where u is {}", given_[u][row]) : "", when.empty() ? "" : ", ",
                     when),
         fmt::format("it is {}{}", get(field, row),
                     same(get(field, row), given_[index_of(field)][row]) ? ", as it was before" : ""));
  }
}

void Cells::expect_of_u(std::string_view field, const std::function<double(double)>& formula,
                        std::string_view when) const {
  std::vector<double> values = given_.at(index_of("u"));
  std::ranges::transform(values, values.begin(), formula);
  expect(field, values, when);
}

void Cells::expect_untouched(std::string_view field, std::string_view when) const {
  expect(field, given_.at(index_of(field)), when);
}

void Cells::expect_clean_gaps() const {
  for (size_t index = 0; index < fields_.size(); ++index) {
    const size_t stride = columns_[index].stride;
    for (size_t byte = 0; byte < bytes_[index].size(); ++byte) {
      const size_t element = byte / size_of(fields_[index].type);
      if (bytes_[index][byte] == filler || (element % stride == 0 && element / stride < rows_)) continue;
      fail(fmt::format("no write outside the {} rows of columns whose stride is {}", rows_, stride),
           fmt::format("element {} of {} was written", element, fields_[index].name));
    }
  }
}

}  // namespace polymote::conformance

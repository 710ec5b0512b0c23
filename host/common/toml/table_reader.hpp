// Reads a table's keys one by one, and then refuses any that nobody asked for.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/toml/setting.hpp"

namespace polymote {

/// Each getter returns `fallback` if the key is absent, and throws Error if its value is wrong. Setting says what forms
/// a value may take.
class TableReader {
 public:
  using Items = std::span<const Setting>;

  /// Throws Error unless `table`, which must outlive the reader, is a table.
  explicit TableReader(const Setting& table);

  const Location& where() const { return where_; }

  /// Null if the key is absent. Either way it is a known key from now on.
  const Setting* find(std::string_view key);

  /// Throws Error if the key `format` has another value.
  void require_format(int known);

  double number(std::string_view key, double fallback, Limits limits = {}) {
    return get(key, fallback, &Setting::number, limits);
  }
  uint64_t count(std::string_view key, uint64_t fallback, Limits limits) {
    return get(key, fallback, &Setting::count, limits);
  }
  bool boolean(std::string_view key, bool fallback) { return get(key, fallback, &Setting::boolean); }
  Vector vector(std::string_view key, const Vector& fallback, Limits limits = {}) {
    return get(key, fallback, &Setting::vector, limits);
  }
  Range range(std::string_view key, Range fallback, Limits limits = {}) {
    return get(key, fallback, &Setting::range, limits);
  }
  VectorRange vector_range(std::string_view key, const VectorRange& fallback, Limits limits = {}) {
    return get(key, fallback, &Setting::vector_range, limits);
  }
  std::array<double, 2> pair(std::string_view key, const std::array<double, 2>& fallback, Limits limits = {}) {
    return get(key, fallback, &Setting::pair, limits);
  }
  std::array<double, 4> color(std::string_view key, const std::array<double, 4>& fallback) {
    return get(key, fallback, &Setting::color);
  }
  /// Empty if the key is absent.
  Items list(std::string_view key, size_t limit) { return get(key, Items(), &Setting::list, limit); }
  Items table(std::string_view key, size_t limit) { return get(key, Items(), &Setting::table, limit); }

  /// `words` are the enumerators' names, in lower case and in order.
  template <class Enum>
  Enum word(std::string_view key, Enum fallback, std::initializer_list<std::string_view> words) {
    const Setting* setting = find(key);
    return setting != nullptr ? static_cast<Enum>(setting->word(words)) : fallback;
  }

  /// Throws Error at the first key that was not asked for.
  void finish() const;

 private:
  template <class Result, class Convert, class... Limit>
  Result get(std::string_view key, const Result& fallback, Convert convert, Limit... limit) {
    const Setting* setting = find(key);
    return setting != nullptr ? (setting->*convert)(limit...) : fallback;
  }

  Items settings_;
  Location where_;
  std::vector<std::string> known_;
};

}  // namespace polymote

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
  /// Throws Error unless `table`, which must outlive the reader, is a table.
  explicit TableReader(const Setting& table);

  const Location& where() const { return where_; }

  /// Null if the key is absent. Either way it is a known key from now on.
  const Setting* find(std::string_view key);

  double number(std::string_view key, double fallback, Limits limits = {});
  uint64_t count(std::string_view key, uint64_t fallback, Limits limits);
  bool boolean(std::string_view key, bool fallback);
  Vector vector(std::string_view key, const Vector& fallback, Limits limits = {});
  Range range(std::string_view key, Range fallback, Limits limits = {});
  std::array<double, 4> color(std::string_view key, const std::array<double, 4>& fallback);
  /// Empty if the key is absent.
  std::span<const Setting> list(std::string_view key, size_t limit);
  std::span<const Setting> table(std::string_view key, size_t limit);

  /// `words` are the enumerators' names, in lower case and in order.
  template <class Enum>
  Enum word(std::string_view key, Enum fallback, std::initializer_list<std::string_view> words) {
    const Setting* setting = find(key);
    return setting != nullptr ? static_cast<Enum>(setting->word(words)) : fallback;
  }

  /// Throws Error at the first key that was not asked for. `unsupported` are keys of the format that this version
  /// lacks; a leading '*' in one stands for any text.
  void finish(std::initializer_list<std::string_view> unsupported = {}) const;

 private:
  std::span<const Setting> settings_;
  Location where_;
  std::vector<std::string> known_;
};

}  // namespace polymote

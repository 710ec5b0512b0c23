// Reads a table's keys one by one, and then refuses any that nobody asked for.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/toml/key_info.hpp"
#include "common/toml/values.hpp"

namespace polymote {

/// Each getter returns `fallback` if the key is absent, and throws Error if its value is wrong. Setting says what forms
/// a value may take. The getters also tell an editor what each key is: see `note_asked_keys`.
class TableReader {
 public:
  using Items = std::span<const Setting>;

  /// Throws Error unless `table`, which must outlive the reader, is a table.
  explicit TableReader(const Setting& table);

  const Location& where() const { return where_; }

  /// Null if the key is absent. Either way it is a known key from now on.
  const Setting* find(std::string_view key);
  /// The same, for a value that the caller converts. `form` describes it to an editor.
  const Setting* find(std::string_view key, KeyInfo form);
  /// For a table with keys of its own. `example` is a good first value, in TOML.
  const Setting* find_table(std::string_view key, std::string_view example) {
    return find(key, {.form = Form::table, .examples = {std::string(example)}});
  }

  /// An editor shows the keys that are asked for from now on under this title, which must be a literal.
  void section(std::string_view title) { section_ = title; }

  /// Throws Error if the key `format` has another value.
  void require_format(int known);

  double number(std::string_view key, double fallback, Limits limits = {}) {
    return get(key, Form::number, fallback, &Setting::number, limits);
  }
  uint64_t count(std::string_view key, uint64_t fallback, Limits limits) {
    return get(key, Form::count, fallback, &Setting::count, limits);
  }
  bool boolean(std::string_view key, bool fallback) { return get(key, Form::boolean, fallback, &Setting::boolean); }
  Vector vector(std::string_view key, const Vector& fallback, Limits limits = {});
  Range range(std::string_view key, Range fallback, Limits limits = {}) {
    return get(key, Form::range, fallback, &Setting::range, limits);
  }
  VectorRange vector_range(std::string_view key, const VectorRange& fallback, Limits limits = {}) {
    return get(key, Form::vector_range, fallback, &Setting::vector_range, limits);
  }
  std::array<double, 2> pair(std::string_view key, const std::array<double, 2>& fallback, Limits limits = {}) {
    return get(key, Form::pair, fallback, &Setting::pair, limits);
  }
  std::array<double, 4> color(std::string_view key, const std::array<double, 4>& fallback) {
    return get(key, Form::color, fallback, &Setting::color);
  }
  /// Empty if the key is absent. `entry` describes the entries to an editor.
  Items list(std::string_view key, size_t limit, KeyInfo entry = {});
  Items table(std::string_view key, size_t limit, KeyInfo entry = {});
  /// A list of tables. `example` is a good first one, in TOML.
  Items tables(std::string_view key, size_t limit, std::string_view example) {
    return list(key, limit, {.form = Form::table, .examples = {std::string(example)}});
  }

  /// `words` are the enumerators' names, in lower case and in order.
  template <class Enum>
  Enum word(std::string_view key, Enum fallback, std::initializer_list<std::string_view> words) {
    const Setting* setting = find(key, {.form = Form::word,
                                        .words = {words.begin(), words.end()},
                                        .fallback = string_value(words.begin()[static_cast<size_t>(fallback)])});
    return setting != nullptr ? static_cast<Enum>(setting->word(words)) : fallback;
  }

  /// Throws Error at the first key that was not asked for.
  void finish() const;

 private:
  static Setting value_of(double number) { return number_value(number); }
  static Setting value_of(uint64_t count) { return number_value(static_cast<double>(count)); }
  static Setting value_of(bool truth) { return boolean_value(truth); }
  static Setting value_of(std::span<const double> numbers) { return numbers_value(numbers); }
  static Setting value_of(const VectorRange& range) {
    const Setting from = numbers_value(range.from);
    return range.from == range.to ? from : list_value({from, numbers_value(range.to)});
  }
  static Setting value_of(Range range) {
    return range.min == range.max ? number_value(range.min) : numbers_value(std::array{range.min, range.max});
  }

  template <class Result, class Convert, class... Limit>
  Result get(std::string_view key, Form form, const Result& fallback, Convert convert, Limit... limit) {
    const Setting* setting =
        asked_ == nullptr ? find(key)
                          : find(key, {.form = form, .limits = Limits{limit...}, .fallback = value_of(fallback)});
    return setting != nullptr ? (setting->*convert)(limit...) : fallback;
  }

  Items settings_;
  AskedKeys* asked_;
  std::string_view section_;
  Location where_;
  bool planar_;
  std::vector<std::string> known_;
};

}  // namespace polymote

// Makes, compares and spells TOML values, for the tools that edit a file.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/toml/setting.hpp"

namespace polymote {

Setting number_value(double number);
Setting boolean_value(bool truth);
Setting string_value(std::string_view text);
Setting list_value(std::vector<Setting> items);
/// A list of numbers, such as a vector.
Setting numbers_value(std::span<const double> numbers);

/// Null if the table has no such key.
const Setting* member_of(const Setting& table, std::string_view key);
Setting* member_of(Setting& table, std::string_view key);
/// Replaces the key's value, or adds the key at the end.
Setting& set_member(Setting& table, std::string_view key, Setting value);
void remove_member(Setting& table, std::string_view key);

/// It ignores where the values are written, and the order of a table's keys.
bool same_value(const Setting& a, const Setting& b);

/// As TOML, on one line. Numbers read back exactly.
std::string spelt(const Setting& value);
/// In quotes if it needs them.
std::string spelt_key(std::string_view key);
/// The reverse of `spelt`. Throws Error.
Setting parse_value(std::string_view text);

}  // namespace polymote

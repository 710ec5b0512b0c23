#include "common/toml/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text/text.hpp"

namespace polymote {
namespace {

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(byte);
    quoted += code < ' ' || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, byte);
  }
  return quoted + '"';
}

}  // namespace

Setting number_value(double number) { return {.kind = Setting::Kind::number, .value = number}; }
Setting boolean_value(bool truth) { return {.kind = Setting::Kind::boolean, .value = truth ? 1.0 : 0.0}; }
Setting string_value(std::string_view text) { return {.kind = Setting::Kind::string, .text = std::string(text)}; }
Setting list_value(std::vector<Setting> items) { return {.kind = Setting::Kind::list, .items = std::move(items)}; }

Setting numbers_value(std::span<const double> numbers) {
  Setting list = list_value({});
  for (const double number : numbers) list.items.push_back(number_value(number));
  return list;
}

const Setting* member_of(const Setting& table, std::string_view key) {
  const auto found = std::ranges::find(table.items, key, &Setting::key);
  return table.kind == Setting::Kind::table && found != table.items.end() ? &*found : nullptr;
}

Setting* member_of(Setting& table, std::string_view key) {
  return const_cast<Setting*>(member_of(std::as_const(table), key));
}

Setting& set_member(Setting& table, std::string_view key, Setting value) {
  value.key = key;
  Setting* const present = member_of(table, key);
  return present != nullptr ? *present = std::move(value) : table.items.emplace_back(std::move(value));
}

void remove_member(Setting& table, std::string_view key) {
  std::erase_if(table.items, [&](const Setting& item) { return item.key == key; });
}

bool same_value(const Setting& a, const Setting& b) {
  if (a.kind != b.kind || a.value != b.value || a.text != b.text || a.items.size() != b.items.size()) return false;
  if (a.kind != Setting::Kind::table) return std::ranges::equal(a.items, b.items, same_value);
  return std::ranges::all_of(a.items, [&](const Setting& item) {
    const Setting* const other = member_of(b, item.key);
    return other != nullptr && same_value(item, *other);
  });
}

std::string spelt(const Setting& value) {
  if (value.kind == Setting::Kind::number) return fmt::format("{}", value.value == 0 ? 0 : value.value);
  if (value.kind == Setting::Kind::boolean) return value.value != 0 ? "true" : "false";
  if (value.kind != Setting::Kind::list && value.kind != Setting::Kind::table) return in_quotes(value.text);
  std::string items;
  for (const Setting& item : value.items) {
    if (!items.empty()) items += ", ";
    if (value.kind == Setting::Kind::table) items += spelt_key(item.key) + " = ";
    items += spelt(item);
  }
  return value.kind == Setting::Kind::list ? '[' + items + ']' : items.empty() ? "{}" : "{ " + items + " }";
}

std::string spelt_key(std::string_view key) {
  const auto is_bare = [](char byte) { return is_name_character(byte) || byte == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : in_quotes(key);
}

Setting parse_value(std::string_view text) {
  return std::move(parse_toml(fmt::format("value = {}", text), "").items.front());
}

}  // namespace polymote

#include "common/toml/key_info.hpp"

#include <algorithm>

#include "common/toml/values.hpp"

namespace polymote {
namespace {

/// With "$name" wherever a param's value has been put in its place.
Setting as_written(const Setting& read) {
  if (!read.param.empty()) return string_value(read.param);
  Setting written{.kind = read.kind, .value = read.value, .text = read.text};
  for (const Setting& item : read.items) written.items.emplace_back(as_written(item)).key = item.key;
  return written;
}

std::string path_from(const std::filesystem::path& file, const Setting& path) {
  std::string written = path.text;
  std::ranges::replace(written, '\\', '/');
  const std::filesystem::path named = normal_path(std::filesystem::path(path.where.file).parent_path() / written);
  return named.lexically_relative(normal_path(file).parent_path()).string();
}

/// Replaces a noted value by its keys or entries, or else by what is written.
void expand(KeyInfo& key, const std::filesystem::path& file) {
  if (!key.value) return;
  const Setting value = *std::move(key.value);
  key.value = Setting{.kind = value.kind};
  if (key.holds != Holds::one) {
    for (const Setting& item : value.items) {
      KeyInfo entry{.form = item.kind == Setting::Kind::table ? Form::table : key.form,
                    .limits = key.limits,
                    .words = key.words,
                    .extensions = key.extensions,
                    .name = key.holds == Holds::map ? item.key : "",
                    .value = item,
                    .can_follow_param = key.can_follow_param};
      expand(entry, file);
      key.keys.push_back(std::move(entry));
    }
  } else if (key.form == Form::table) {
    key.keys = asked_keys(value, file).keys;
  } else if (key.form == Form::file && !value.text.empty() && value.where.file != file &&
             std::ranges::count(key.words, value.text) == 0) {
    key.value = string_value(path_from(file, value));
  } else {
    key.value = as_written(value);
  }
}

Setting strings_value(const std::vector<std::string>& strings) {
  Setting list = list_value({});
  for (const std::string& one : strings) list.items.push_back(string_value(one));
  return list;
}

std::vector<std::string> strings_of(const Setting& list) {
  std::vector<std::string> strings;
  for (const Setting& item : list.items) strings.push_back(item.text);
  return strings;
}

Setting packed(const KeyInfo& key) {
  const auto maybe = [](const std::optional<Setting>& one) { return one ? list_value({*one}) : list_value({}); };
  Setting keys = list_value({});
  for (const KeyInfo& member : key.keys) keys.items.push_back(packed(member));
  Setting all = list_value({number_value(static_cast<int>(key.form)), number_value(static_cast<int>(key.holds)),
                            number_value(key.limits.min), number_value(key.limits.max), strings_value(key.words),
                            string_value(key.extensions), strings_value(key.examples), maybe(key.fallback),
                            string_value(key.name), string_value(key.section), maybe(key.value),
                            boolean_value(key.inherited), boolean_value(key.can_follow_param)});
  all.items.push_back(std::move(keys));
  return all;
}

KeyInfo unpacked(const Setting& all) {
  auto field = all.items.begin();
  const auto maybe = [](const Setting& list) { return list.items.empty() ? std::optional<Setting>() : list.items[0]; };
  KeyInfo key{.form = static_cast<Form>(static_cast<int>(field++->value)),
              .holds = static_cast<Holds>(static_cast<int>(field++->value)),
              .limits = {field++->value, field++->value},
              .words = strings_of(*field++),
              .extensions = field++->text,
              .examples = strings_of(*field++),
              .fallback = maybe(*field++),
              .name = field++->text,
              .section = field++->text,
              .value = maybe(*field++),
              .inherited = field++->value != 0,
              .can_follow_param = field++->value != 0};
  for (const Setting& item : field->items) {
    const KeyInfo& member = key.keys.emplace_back(unpacked(item));
    if (key.value && member.value) key.value->items.emplace_back(*member.value).key = member.name;
  }
  return key;
}

}  // namespace

const KeyInfo* KeyInfo::find(std::string_view member) const {
  const auto found = std::ranges::find(keys, member, &KeyInfo::name);
  return found != keys.end() ? &*found : nullptr;
}

void note_asked_keys(Setting& document) {
  if (document.kind == Setting::Kind::table) document.asked = std::make_shared<AskedKeys>();
  std::ranges::for_each(document.items, note_asked_keys);
}

KeyInfo asked_keys(const Setting& table, const std::filesystem::path& file) {
  KeyInfo whole{.form = Form::table, .value = Setting{}};
  if (!table.asked) return whole;
  whole.keys = table.asked->keys;
  for (KeyInfo& key : whole.keys) {
    key.inherited = key.value && member_of(table, key.name) == nullptr;
    key.can_follow_param = std::ranges::count(table.asked->can_follow_param, key.name) > 0;
    if (key.form == Form::none) key.value.reset();
    expand(key, file);
  }
  return whole;
}

std::string keys_as_text(const KeyInfo& table) { return spelt(packed(table)); }

KeyInfo keys_from_text(std::string_view text) { return unpacked(parse_value(text)); }

}  // namespace polymote

#include "common/toml/key_info.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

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

/// Writes or reads keys, field by field. Each field is its length, a colon and its text.
class KeyCodec {
 public:
  KeyCodec() = default;
  explicit KeyCodec(std::string_view text) : unread_(text), is_reading_(true) {}

  void code(KeyInfo& key) {
    code_all(key.form, key.holds, key.limits.min, key.limits.max, key.words, key.extensions, key.examples, key.fallback,
             key.name, key.section, key.value, key.inherited, key.can_follow_param, key.keys);
    if (!is_reading_ || !key.value) return;
    for (const KeyInfo& member : key.keys) {
      if (member.value) key.value->items.emplace_back(*member.value).key = member.name;
    }
  }

  std::string written;

 private:
  void code_all(auto&... fields) { (code(fields), ...); }
  void code(Setting& value) { code_all(value.kind, value.key, value.value, value.text, value.items); }

  void code(std::string& text) {
    if (!is_reading_) {
      const std::string_view field = text.c_str();  // a NUL, which no valid key has, would end the C string
      written.append(std::to_string(field.size())).append(":").append(field);
      return;
    }
    size_t length = 0;
    const char* const start = std::from_chars(unread_.begin(), unread_.end(), length).ptr + 1;
    text.assign(start, length);
    unread_ = {start + length, unread_.end()};
  }

  template <class Number>
  void code(Number& number) requires std::is_scalar_v<Number> {
    auto wide = static_cast<double>(number);
    std::string text = is_reading_ || wide == 0 ? "" : fmt::format("{}", wide);
    code(text);
    if (!is_reading_) return;
    wide = 0;
    std::from_chars(text.data(), text.data() + text.size(), wide);
    number = static_cast<Number>(wide);
  }

  template <class Item>
  void code(std::vector<Item>& items) {
    size_t count = items.size();
    code(count);
    items.resize(count);
    for (Item& item : items) code(item);
  }

  void code(std::optional<Setting>& value) {
    bool is_there = value.has_value();
    code(is_there);
    if (is_there) code(value ? *value : value.emplace());
  }

  std::string_view unread_;
  bool is_reading_ = false;
};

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

std::string keys_as_text(const KeyInfo& table) {
  KeyCodec writer;
  writer.code(const_cast<KeyInfo&>(table));  // a writer changes nothing
  return std::move(writer.written);
}

KeyInfo keys_from_text(std::string_view text) {
  KeyInfo table;
  KeyCodec(text).code(table);
  return table;
}

}  // namespace polymote

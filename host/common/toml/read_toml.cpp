// Parses TOML into Settings. This is the only file that includes toml++.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <polymote/draft/plugin_support.hpp>

#include <algorithm>
#include <array>

#include "common/text/text.hpp"
#include "common/toml/setting.hpp"

namespace polymote {
namespace {

/// toml++ limits the depth of lists and inline tables but not of a.dotted.key, and would overflow the stack on one.
void check_key_depth(std::string_view text, const std::string& file) {
  constexpr size_t max_depth = 100;
  uint32_t line = 1;
  size_t depth = 0;
  char closer = '\0';  // what ends the string or comment that the scan is in
  for (const char byte : text) {
    if (byte == '\n') {
      ++line;
      depth = 0;
      closer = '\0';
    } else if (closer != '\0') {
      if (byte == closer) closer = '\0';
    } else if (byte == '"' || byte == '\'' || byte == '#') {
      closer = byte == '#' ? '\n' : byte;
    } else if (byte == ',' || byte == '=') {
      depth = 0;
    } else if (byte == '.' && ++depth == max_depth) {
      throw Error({file, line}, fmt::format("a dotted key has more than {} parts", max_depth));
    }
  }
}

/// What to write instead, for the commonest mistakes. toml++ says only what it saw.
std::string_view advice_for(std::string_view complaint) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> advice{{
      {"could not determine value type", "; text needs \"straight quotes\""},
      {"expected value, saw '#'", "; a colour needs quotes, as in \"#ff8000\""},
      {"unknown escape sequence", "; write a path with / or in 'single quotes'"},
      {"control characters other than TAB", "; is a closing quote missing?"},
      {"string: encountered end-of-file", "; is a closing quote missing?"},
      {"expected decimal digit", "; a decimal point needs a digit on both sides, as in 0.5"},
      {"whitespace, saw ','", "; write a fraction as 1.5, and a list as [1, 5]"},
      {"parsing boolean", "; write true or false, in lower case"},
      {"closing '}', saw '\\n'", "; keep { ... } on one line"},
      {"\\u00A0", "; that is a non-breaking space, so type an ordinary one"},
  }};
  for (const auto& [symptom, remedy] : advice) {
    if (complaint.find(symptom) != std::string_view::npos) return remedy;
  }
  return {};
}

Setting convert(const toml::node& node, std::string_view key, const std::string& file);

/// toml++ sorts a table by key, but the order that people wrote gives the order of columns and of errors.
std::vector<Setting> convert_in_file_order(const toml::table& table, const std::string& file) {
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(&key, &node);
  std::sort(entries.begin(), entries.end(),
            [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
  std::vector<Setting> items;
  items.reserve(entries.size());
  for (const auto& [key, node] : entries) items.push_back(convert(*node, key->str(), file));
  return items;
}

Setting convert(const toml::node& node, std::string_view key, const std::string& file) {
  using Kind = Setting::Kind;
  Setting setting{.kind = Kind::date, .key = std::string(key), .where = {file, node.source().begin.line}};
  if (const auto* table = node.as_table()) {
    setting.kind = Kind::table;
    setting.items = convert_in_file_order(*table, file);
  } else if (const auto* list = node.as_array()) {
    setting.kind = Kind::list;
    for (const toml::node& item : *list) setting.items.push_back(convert(item, key, file));
  } else if (const auto* string = node.as_string()) {
    setting.kind = Kind::string;
    setting.text = string->get();
  } else if (const auto* boolean = node.as_boolean()) {
    setting.kind = Kind::boolean;
    setting.value = boolean->get() ? 1 : 0;
  } else if (const auto* integer = node.as_integer()) {
    setting.kind = Kind::number;
    setting.value = static_cast<double>(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    setting.kind = Kind::number;
    setting.value = real->get();
  }
  if (has_non_utf8(key) || has_non_utf8(setting.text)) throw Error(setting.where, non_utf8_message);
  return setting;
}

}  // namespace

Setting read_toml(FileSystem& files, const std::filesystem::path& file) { return parse_toml(files.text(file), file); }

Setting parse_toml(const std::string& text, const std::filesystem::path& file) {
  check_key_depth(text, file.string());
  try {
    return convert(toml::parse(text), "", file.string());
  } catch (const toml::parse_error& error) {
    // toml++ quotes what it saw, line ends and all.
    const std::string complaint = printable(error.description(), 400);
    throw Error({file.string(), error.source().begin.line},
                fmt::format("this is not valid TOML. {}{}", complaint, advice_for(error.description())));
  }
}

}  // namespace polymote

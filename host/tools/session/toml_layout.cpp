#include "tools/session/toml_layout.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "common/toml/values.hpp"

namespace polymote {
namespace {

class LayoutScanner {
 public:
  LayoutScanner(std::string_view bytes, TomlLayout& layout) : bytes_(bytes), layout_(layout), at_(layout.start) {}

  void scan() {
    std::optional<size_t> header;
    while (skip_to_next() != '\0') {
      if (peek() == '[') {
        header = layout_.spans.size();
        scan_header();
      } else {
        scan_entry(TomlSpan::Kind::line, header ? layout_.spans[*header].path : KeyPath());
        if (header) layout_.spans[*header].end = at_;
      }
    }
  }

 private:
  char peek() const { return at_ < bytes_.size() ? bytes_[at_] : '\0'; }
  void skip_until(std::string_view stops) { at_ = std::min(bytes_.find_first_of(stops, at_), bytes_.size()); }
  void skip(std::string_view bytes) { at_ = std::min(bytes_.find_first_not_of(bytes, at_), bytes_.size()); }

  /// Past white space, commas and comments.
  char skip_to_next() {
    for (skip(" \t\r\n,"); peek() == '#'; skip(" \t\r\n,")) {
      layout_.comments.push_back(at_);
      skip_until("\r\n");
    }
    return peek();
  }

  void skip_string() {
    const char quote = peek();
    const std::string closer(bytes_.substr(at_, 3) == std::string(3, quote) ? 3 : 1, quote);
    at_ += closer.size();
    while (at_ < bytes_.size() && !bytes_.substr(at_).starts_with(closer))
      at_ += quote == '"' && peek() == '\\' ? 2 : 1;
    skip(closer);  // a long string may end in quotes of its own
  }

  std::string scan_name() {
    skip(" \t");
    const size_t begin = at_;
    const bool quoted = peek() == '"' || peek() == '\'';
    quoted ? skip_string() : skip_until(" \t.=]");
    const std::string_view written = bytes_.substr(begin, at_ - begin);
    skip(" \t");
    return quoted ? parse_value(written).text : std::string(written);
  }

  void scan_header() {
    TomlSpan span{.kind = TomlSpan::Kind::header, .begin = at_};
    const bool is_listed = bytes_.substr(at_, 2) == "[[";
    do {
      skip("[.");
      span.path.emplace_back(scan_name());
      if (is_listed && peek() != '.') ++lengths_[span.path];
      if (const auto list = lengths_.find(span.path); list != lengths_.end()) span.path.emplace_back(list->second - 1);
    } while (peek() == '.');
    skip("]");
    span.value = span.end = at_;
    layout_.spans.push_back(std::move(span));
  }

  /// `path` is that of the table that it is in, or an item's own.
  void scan_entry(TomlSpan::Kind kind, KeyPath path) {
    const size_t begin = at_;
    const size_t depth = path.size() - (kind == TomlSpan::Kind::item ? 1 : 0);
    if (kind != TomlSpan::Kind::item) {
      do {
        skip(".");
        path.emplace_back(scan_name());
      } while (peek() == '.');
      skip("= \t");
    }
    const size_t index = layout_.spans.size();
    layout_.spans.push_back({kind, path, depth, begin, at_});
    scan_value(path);
    layout_.spans[index].end = at_;
  }

  void scan_value(const KeyPath& path) {
    const char first = peek();
    if (first == '"' || first == '\'') return skip_string();
    if (first != '[' && first != '{') {
      skip_until(",]}#\r\n");
      at_ = bytes_.find_last_not_of(" \t", at_ - 1) + 1;
      return;
    }
    ++at_;
    for (size_t index = 0; skip_to_next() != ']' && peek() != '}' && peek() != '\0'; ++index) {
      first == '[' ? scan_entry(TomlSpan::Kind::item, path / index) : scan_entry(TomlSpan::Kind::member, path);
    }
    ++at_;
  }

  std::string_view bytes_;
  TomlLayout& layout_;
  size_t at_;
  std::map<KeyPath, size_t> lengths_;  // of the lists that are written as [[headers]]
};

}  // namespace

TomlLayout::TomlLayout(std::string_view bytes) {
  while (bytes.substr(start).starts_with("\xEF\xBB\xBF")) start += 3;
  LayoutScanner(bytes, *this).scan();
}

}  // namespace polymote

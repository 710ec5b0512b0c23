#include "tools/session/toml_text.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "common/toml/values.hpp"
#include "tools/session/toml_layout.hpp"

namespace polymote {
namespace {

constexpr size_t longest_line = 120;

bool is_within(const KeyPath& path, const KeyPath& outer) {
  return path.size() >= outer.size() && std::equal(outer.begin(), outer.end(), path.begin());
}

/// The keys of a path from step `first` on, as a header or a dotted key spells them.
std::string dotted(const KeyPath& path, size_t first = 0) {
  std::string keys;
  for (const KeyStep& step : std::span(path).subspan(first)) {
    if (!step.is_index()) keys += (keys.empty() ? "" : ".") + spelt_key(step.key);
  }
  return keys;
}

/// Each change scans the bytes again, so a span is valid only until the next.
class Rewriter {
 public:
  explicit Rewriter(std::string bytes) : bytes_(std::move(bytes)), layout_(bytes_) {
    const size_t end = bytes_.find_first_of("\r\n");
    if (end != std::string::npos) line_end_ = bytes_.substr(end, bytes_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }

  std::string bytes() && { return std::move(bytes_); }

  void assign(const KeyPath& path, const Setting& old, const Setting& wanted) {
    if (same_value(old, wanted)) return;
    const TomlSpan* const span = find(path);
    const bool has_header = path.empty() || (span != nullptr && span->kind == Kind::header);
    const bool is_whole = span != nullptr && !has_header;
    const bool by_parts = old.kind == wanted.kind && (has_header || (!old.items.empty() && !wanted.items.empty()));
    const auto is_table = [](const Setting& item) { return item.kind == Setting::Kind::table; };
    if (by_parts && is_table(old)) {
      assign_table(path, old, wanted);
    } else if (by_parts && (is_whole || std::ranges::all_of(wanted.items, is_table))) {
      assign_list(path, old.items, wanted.items);
      if (is_whole && wanted.items.size() > old.items.size() && is_table(wanted.items[0])) break_up(*find(path));
    } else if (is_whole) {
      replace(*span, wanted);
    } else {
      respell(path, wanted);
    }
  }

 private:
  using Kind = TomlSpan::Kind;

  // Keys are added first, since a table of dotted keys exists only while it has one.
  void assign_table(const KeyPath& path, const Setting& old, const Setting& wanted) {
    for (const Setting& item : wanted.items) {
      const Setting* const before = member_of(old, item.key);
      before != nullptr ? assign(path / item.key, *before, item) : add(path / item.key, item);
    }
    for (const Setting& item : old.items) {
      if (member_of(wanted, item.key) == nullptr) remove(path / item.key);
    }
  }

  /// An item that has changed is still known by its line, so that its comments stay with it.
  void assign_list(const KeyPath& path, std::span<const Setting> old, std::span<const Setting> wanted) {
    const bool has_lines = old.size() > 1 && old[0].where.line != old[1].where.line;
    const auto holds = [&](std::span<const Setting> items, const Setting& one) {
      return std::ranges::any_of(items, [&](const Setting& other) {
        return same_value(one, other) || (has_lines && one.where.line == other.where.line);
      });
    };
    const std::span<const Setting> all = wanted;
    for (size_t index = 0; !old.empty() || !wanted.empty();) {
      const bool match = !old.empty() && !wanted.empty() && holds(old.first(1), wanted[0]);
      if (!match && old.size() > wanted.size() && (wanted.empty() || holds(old, wanted[0]))) {
        remove(path / index);
        old = old.subspan(1);
        continue;
      }
      if (!match && wanted.size() > old.size() && (old.empty() || holds(wanted, old[0]))) {
        const bool is_copy = index > 0 && find(path) == nullptr && wanted[0].where.line != 0 &&
                             wanted[0].where.line == all[index - 1].where.line;
        is_copy ? insert_copy(path, index, all[index - 1], wanted[0]) : insert(path, index, wanted[0]);
      } else {
        assign(path / index, old[0], wanted[0]);
        old = old.subspan(1);
      }
      wanted = wanted.subspan(1);
      ++index;
    }
  }

  void replace(const TomlSpan& span, const Setting& value) {
    std::string text = spelt(value);
    if (bytes_[span.value] == '\'' && text.starts_with('"') && text.find_first_of("'\\") == std::string::npos)
      text.front() = text.back() = '\'';
    splice(span.value, span.end, text);
  }

  /// For a value that was spread over headers or dotted keys. A spare key keeps its table in being meanwhile.
  void respell(const KeyPath& path, const Setting& value) {
    if (path.back().is_index()) return;  // the check of the result refuses it
    const KeyPath spare = parent_of(path) / (path.back().key + " ");
    add(spare, number_value(0));
    remove(path);
    add(path, value);
    remove(spare);
  }

  void add(const KeyPath& path, const Setting& value) {
    const KeyPath table = parent_of(path);
    if (table.empty() && value.kind == Setting::Kind::table)
      return add_block(bytes_.size(), '[' + dotted(path) + ']', value);
    const auto entry = [&](size_t depth) { return dotted(path, depth) + " = " + spelt(value); };
    const TomlSpan* const own = find(table);
    const TomlSpan* const last = last_where([&](const TomlSpan& span) {
      return span.kind != Kind::header && span.depth <= table.size() && span.path.size() > table.size() &&
             is_within(span.path, table);
    });
    if (last != nullptr && last->kind == Kind::member) return insert_at(last->end, ", " + entry(last->depth));
    if (last != nullptr) return add_line(*last, entry(last->depth));
    if (own != nullptr) return add_line(*own, entry(table.size()));
    if (table.empty())
      return add_block(layout_.spans.empty() ? bytes_.size() : block_start(layout_.spans.front()),
                       entry(0) + line_end_);

    // The table is only implied, by headers such as [params.name].
    const auto first = std::ranges::find_if(layout_.spans, [&](auto& span) { return is_within(span.path, table); });
    Setting keys;
    set_member(keys, path.back().key, value);
    add_block(block_start(*first), '[' + dotted(table) + ']', keys);
  }

  /// Where a new table goes, in a list that is written as [[headers]].
  size_t block_place(const KeyPath& list, size_t index) const {
    if (const TomlSpan* const next = find(list / index)) return block_start(*next);
    return next_line(
        last_where([&](auto& span) { return span.kind == Kind::header && is_within(span.path, list); })->end);
  }

  /// Repeats the text of the table before, with its comments, and then changes that.
  void insert_copy(const KeyPath& list, size_t index, const Setting& original, const Setting& value) {
    std::string text;
    for (const TomlSpan& span : layout_.spans) {
      if (span.kind != Kind::header || !is_within(span.path, list / (index - 1))) continue;
      text += bytes_.substr(block_start(span), end_of_line(span.end) - block_start(span)) + line_end_;
    }
    add_block(block_place(list, index), text);
    assign(list / index, original, value);
  }

  void insert(const KeyPath& list, size_t index, const Setting& value) {
    if (find(list) == nullptr) return add_block(block_place(list, index), "[[" + dotted(list) + "]]", value);
    const TomlSpan* const next = find(list / index);
    const std::string text = spelt(value);
    const TomlSpan model = next != nullptr ? *next : *find(list / (index - 1));
    const std::string gap = starts_line(model.begin) ? line_end_ + indent_at(model.begin) : " ";
    if (next != nullptr) return insert_at(model.begin, text + ',' + gap);
    const size_t after = bytes_.find_first_not_of(" \t", model.end);
    const bool has_comma = bytes_[after] == ',';
    if (gap == " " || !ends_line(has_comma ? after + 1 : after)) return insert_at(model.end, ',' + gap + text);
    const bool comma_follows = bytes_[next_token(model.end)] == ',' && !has_comma;
    if (comma_follows) return insert_at(model.end, ", " + text);
    insert_at(end_of_line(model.end), gap + text + (has_comma ? "," : ""));
    if (!has_comma) insert_at(model.end, ",");
  }

  /// Gives each item a line of its own, if the list is on one line that has grown too long.
  void break_up(const TomlSpan& list) {
    const size_t start = start_of_line(list.begin);
    if (list.kind != Kind::line || start != start_of_line(list.end) || list.end - start < longest_line) return;
    const std::string gap = line_end_ + indent_at(list.begin);
    std::string text = "[";
    for (const TomlSpan& item : layout_.spans) {
      if (item.kind == Kind::item && parent_of(item.path) == list.path)
        text += gap + "  " + bytes_.substr(item.begin, item.end - item.begin) + ',';
    }
    splice(list.value, list.end, text + gap + ']');
  }

  // From the last to the first, so that the paths of those that are left stay the same.
  void remove(const KeyPath& path) {
    for (size_t index = layout_.spans.size(); index-- > 0;) {
      const TomlSpan span = layout_.spans[index];
      if (!is_within(span.path, path) || span.depth >= path.size()) continue;
      span.kind == Kind::header ? remove_block(span) : remove_entry(span);
    }
  }

  void remove_block(const TomlSpan& header) {
    size_t begin = block_start(header);
    size_t end = next_line(header.end);
    const bool is_last = bytes_.find_first_not_of(" \t\r\n", end) == std::string::npos;
    if (begin == layout_.start || is_blank(previous_line(begin))) {
      while (end < bytes_.size() && is_blank(end)) end = next_line(end);
    }
    while (is_last && begin > layout_.start && is_blank(previous_line(begin))) begin = previous_line(begin);
    splice(begin, end, "");
  }

  void remove_entry(const TomlSpan& span) {
    size_t end = span.end;
    const size_t comma = span.kind != Kind::line ? next_token(end) : bytes_.size();
    const bool has_comma = bytes_[comma] == ',';
    if (has_comma && comma < end_of_line(end)) {
      end = bytes_.find_first_not_of(" \t", comma + 1);
    } else if (has_comma) {
      bytes_[comma] = ' ';
    }
    if (starts_line(span.begin) && ends_line(end)) return splice(start_of_line(span.begin), next_line(end), "");
    const size_t before = bytes_.find_last_not_of(" \t", span.begin - 1);
    splice(!has_comma && bytes_[before] == ',' ? before : span.begin, end, "");
  }

  void add_line(const TomlSpan& below, const std::string& text) {
    insert_at(end_of_line(below.end), line_end_ + indent_at(below.begin) + text);
  }

  void add_block(size_t at, const std::string& header, const Setting& table) {
    std::string lines = header + line_end_;
    for (const Setting& item : table.items) lines += spelt_key(item.key) + " = " + spelt(item) + line_end_;
    add_block(at, lines);
  }

  /// `at` starts a line, or ends the file. The block gets a blank line on each side.
  void add_block(size_t at, const std::string& lines) {
    std::string text = start_of_line(at) != at                              ? line_end_ + line_end_
                       : at > layout_.start && !is_blank(previous_line(at)) ? line_end_
                                                                            : "";
    text += lines;
    insert_at(at, is_blank(at) ? text : text + line_end_);
  }

  /// With the comments right above it, unless they open the file.
  size_t block_start(const TomlSpan& header) const {
    size_t start = start_of_line(header.begin);
    const auto is_comment = [&](size_t line) {
      return std::ranges::binary_search(layout_.comments, bytes_.find_first_not_of(" \t", line)) && !is_blank(line);
    };
    while (start > layout_.start && is_comment(previous_line(start))) start = previous_line(start);
    return start == layout_.start ? start_of_line(header.begin) : start;
  }

  void insert_at(size_t at, const std::string& text) { splice(at, at, text); }

  /// A comment later on the line stays in its column, if it lines up with a neighbour.
  void splice(size_t begin, size_t end, const std::string& text) {
    const size_t line = start_of_line(begin);
    const auto comment = std::ranges::lower_bound(layout_.comments, end);
    if (comment != layout_.comments.end() && *comment < end_of_line(begin) &&
        text.find(line_end_) == std::string::npos) {
      const size_t column = *comment - line;
      const size_t gap = std::max(bytes_.find_last_not_of(' ', *comment - 1) + 1, end);
      const auto lines_up = [&](size_t other) {
        return other + column < end_of_line(other) && std::ranges::binary_search(layout_.comments, other + column);
      };
      if (lines_up(next_line(line)) || (line > layout_.start && lines_up(previous_line(line)))) {
        const size_t room = *comment - gap + end - begin;
        bytes_.replace(gap, *comment - gap, std::max(room, text.size() + 1) - text.size(), ' ');
      }
    }
    bytes_.replace(begin, end - begin, text);
    layout_ = TomlLayout(bytes_);
  }

  template <class Test>
  const TomlSpan* last_where(Test test) const {
    const auto found = std::find_if(layout_.spans.rbegin(), layout_.spans.rend(), test);
    return found != layout_.spans.rend() ? &*found : nullptr;
  }
  const TomlSpan* find(const KeyPath& path) const {
    return last_where([&](const TomlSpan& span) { return span.path == path; });
  }

  size_t start_of_line(size_t at) const {
    return at == 0 ? 0 : std::max(bytes_.find_last_of("\r\n", at - 1) + 1, layout_.start);
  }
  size_t end_of_line(size_t at) const { return std::min(bytes_.find_first_of("\r\n", at), bytes_.size()); }
  size_t next_line(size_t at) const {
    const size_t end = end_of_line(at);
    return std::min(end + (bytes_.compare(end, 2, "\r\n") == 0 ? 2 : 1), bytes_.size());
  }
  size_t previous_line(size_t line) const {
    return start_of_line(line - (line >= 2 && bytes_.compare(line - 2, 2, "\r\n") == 0 ? 2 : 1));
  }
  /// Past white space and comments.
  size_t next_token(size_t at) const {
    at = bytes_.find_first_not_of(" \t\r\n", at);
    return bytes_[at] == '#' ? next_token(end_of_line(at)) : at;
  }
  bool is_blank(size_t line) const {
    return std::min(bytes_.find_first_not_of(" \t", line), bytes_.size()) == end_of_line(line);
  }
  bool starts_line(size_t at) const { return bytes_.find_first_not_of(" \t", start_of_line(at)) == at; }
  bool ends_line(size_t at) const { return is_blank(at) || bytes_[bytes_.find_first_not_of(" \t", at)] == '#'; }
  std::string indent_at(size_t at) const {
    const size_t line = start_of_line(at);
    return bytes_.substr(line, bytes_.find_first_not_of(" \t", line) - line);
  }

  std::string bytes_;
  TomlLayout layout_;
  std::string line_end_ = "\n";
};

}  // namespace

Setting parse_bytes(const std::filesystem::path& file, std::string_view bytes) {
  return parse_toml(text_of(file, bytes), file);
}

std::string rewritten(const std::filesystem::path& file, std::string bytes, const Setting& wanted) {
  const Setting old = parse_bytes(file, bytes);
  Rewriter rewriter(std::move(bytes));
  rewriter.assign({}, old, wanted);
  bytes = std::move(rewriter).bytes();
  if (!same_value(parse_bytes(file, bytes), wanted))
    throw Error({file.string()}, "this change would not read back; make it in a text editor");
  return bytes;
}

}  // namespace polymote

#include "tools/session/toml_text.hpp"

#include <algorithm>
#include <cstdint>

namespace polymote {

TomlText::TomlText(std::string_view bytes) : bytes_(bytes), ascii_(bytes) {
  std::ranges::replace_if(
      ascii_, [](char byte) { return static_cast<uint8_t>(byte) >= 0x80; }, '_');
  // A byte order mark becomes spaces, and is no part of the first line's indent.
  while (bytes.substr(mark_).starts_with("\xEF\xBB\xBF")) mark_ += 3;
  std::fill_n(ascii_.begin(), mark_, ' ');

  for (size_t at = 0; (at = ascii_.find_first_of("\r\n", at)) != std::string::npos; at = line_starts_.back()) {
    const size_t length = ascii_.compare(at, 2, "\r\n") == 0 ? 2 : 1;
    if (line_ends_.empty()) line_end_ = ascii_.substr(at, length);
    ascii_.replace(at, length, length == 2 ? " \n" : "\n");
    line_ends_.push_back(at);
    line_starts_.push_back(at + length);
  }
  line_ends_.push_back(ascii_.size());
  ascii_ += '\n';
}

std::string_view TomlText::line(size_t number) const {
  if (number == 0 || number > line_starts_.size()) return {};
  const size_t start = number == 1 ? mark_ : line_starts_[number - 1];
  return std::string_view(ascii_).substr(start, line_ends_[number - 1] - start);
}

void TomlText::replace(size_t begin, size_t end, std::string text) { edits_.push_back({begin, end, std::move(text)}); }

void TomlText::add_line(size_t below, size_t model, std::string_view text) {
  const std::string_view indent = line(model).substr(0, line(model).find_first_not_of(" \t"));
  const size_t end = line_ends_.at(below - 1);
  replace(end, end, std::string(line_end_).append(indent).append(text));
}

void TomlText::hold_comment(size_t number, size_t after) {
  const size_t start = line_starts_.at(number - 1);
  const size_t comment = ascii_.find_first_not_of(' ', after);
  const auto lines_up_with = [&](size_t other) {
    return line(other).size() > comment - start && line(other)[comment - start] == '#';
  };
  if (comment == after || ascii_[comment] != '#' || !(lines_up_with(number - 1) || lines_up_with(number + 1))) return;

  auto gap = static_cast<std::ptrdiff_t>(comment - after);
  for (const Edit& edit : edits_) {
    if (edit.begin >= start && edit.end <= after)
      gap += static_cast<std::ptrdiff_t>(edit.end - edit.begin - edit.text.size());
  }
  replace(after, comment, std::string(static_cast<size_t>(std::max<std::ptrdiff_t>(gap, 1)), ' '));
}

std::string TomlText::edited() const {
  std::vector<Edit> edits = edits_;
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) { return a.begin < b.begin; });
  std::string result;
  size_t done = 0;
  for (const Edit& edit : edits) {
    result.append(bytes_.substr(done, edit.begin - done)).append(edit.text);
    done = edit.end;
  }
  return result.append(bytes_.substr(done));
}

}  // namespace polymote

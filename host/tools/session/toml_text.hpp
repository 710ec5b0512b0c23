// Edits the bytes of a TOML file, and leaves every other byte as it is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polymote {

/// A file's bytes, with '_' for each that is not ASCII, so that a parser's columns count bytes. Such a byte can only be
/// in a string or a comment. The file must not be UTF-16.
class TomlText {
 public:
  explicit TomlText(std::string_view bytes);

  /// The same document, but for the letters in its strings. Its lines end with "\n".
  const std::string& ascii() const { return ascii_; }

  /// Lines and columns count from 1.
  size_t offset_of(size_t line, size_t column) const { return line_starts_.at(line - 1) + column - 1; }

  /// Offsets are always those of the original. Edits are ASCII, and must not overlap.
  void replace(size_t begin, size_t end, std::string text);
  /// Adds a line below this one, indented like `model`.
  void add_line(size_t below, size_t model, std::string_view text);
  /// Once a line is edited: a comment that follows this offset and lines up with a neighbour stays in its column.
  void hold_comment(size_t number, size_t after);

  std::string edited() const;

 private:
  struct Edit {
    size_t begin = 0;
    size_t end = 0;
    std::string text;
  };

  std::string_view line(size_t number) const;

  std::string_view bytes_;
  size_t mark_ = 0;  // the length of the byte order mark
  std::string line_end_ = "\n";
  std::string ascii_;
  std::vector<size_t> line_starts_{0};
  std::vector<size_t> line_ends_;
  std::vector<Edit> edits_;
};

}  // namespace polymote

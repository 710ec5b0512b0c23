// Where each header, key and list item of a TOML file lies among its bytes.
#pragma once

#include <string_view>
#include <vector>

#include "tools/session/key_path.hpp"

namespace polymote {

struct TomlSpan {
  enum class Kind : uint8_t {
    header,  // [table] or [[table]]
    line,    // key = value, under a header or above the first
    member,  // key = value, in { }
    item,    // of [ ]
  };

  Kind kind = Kind::line;
  KeyPath path;
  size_t depth = 0;  // how many steps of the path are those of the header or the brackets that it is in
  size_t begin = 0;
  size_t value = 0;  // where its value begins
  size_t end = 0;    // a header's is that of the last value under it
};

struct TomlLayout {
  /// The bytes must be valid TOML, in any encoding that keeps ASCII as it is.
  explicit TomlLayout(std::string_view bytes);

  size_t start = 0;              // past the byte order mark
  std::vector<TomlSpan> spans;   // by `begin`
  std::vector<size_t> comments;  // where each '#' is
};

}  // namespace polymote

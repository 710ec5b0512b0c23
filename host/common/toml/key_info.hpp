// What a reader asks of a table: each key's form, limits, default and value. An editor makes its widgets from these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/toml/setting.hpp"

namespace polymote {

enum class Form : uint8_t {
  unknown,  // the reader has not said
  none,     // not for editing
  boolean,
  number,
  count,
  range,
  pair,  // two numbers
  vector,
  vector_range,
  color,
  word,  // one of `words`
  text,
  emitter,  // the name of one of the effect's emitters
  file,     // a path, or one of `words`
  curve,
  gradient,
  table,
};

/// Whether a key holds one value of its form, a list of them, or a table of them under names that the user chooses.
enum class Holds : uint8_t { one, list, map };

struct KeyInfo {
  /// Null if there is none.
  const KeyInfo* find(std::string_view member) const;

  Form form = Form::unknown;
  Holds holds = Holds::one;
  Limits limits;
  std::vector<std::string> words;
  std::string extensions;             // of a file, as in ".png .jpg"
  std::vector<std::string> examples;  // in TOML: good first values for a table, or for an entry of a list or a map
  std::optional<Setting> fallback;

  std::string name;  // empty for an entry of a list
  std::string section;
  std::optional<Setting> value;  // as it is written
  bool inherited = false;        // the value is written in another emitter or file
  bool can_follow_param = false;
  std::vector<KeyInfo> keys;  // those that were asked of a table, or the entries of a list or a map
};

/// What has been asked of one table, so far.
struct AskedKeys {
  std::vector<KeyInfo> keys;
  std::vector<std::string> can_follow_param;
};

/// From now on, every TableReader of a table in `document`, or of a copy of one, notes what it is asked for.
void note_asked_keys(Setting& document);

/// What has been noted of a table and all within it. Paths are made relative to `file`.
KeyInfo asked_keys(const Setting& table, const std::filesystem::path& file);

/// The form in which keys cross the C API.
std::string keys_as_text(const KeyInfo& table);
KeyInfo keys_from_text(std::string_view text);

}  // namespace polymote

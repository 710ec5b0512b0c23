// The files of the effect that `polymote new` writes.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace polymote::cli {

inline constexpr std::array<std::string_view, 3> starter_languages{"lua", "angelscript", "python"};

struct StarterFile {
  std::string name;
  std::string text;
};

/// The effect file first, then its script, then what editors need. `name` has no double quote, backslash or control
/// character, and `language` is one of `starter_languages`.
std::vector<StarterFile> starter_files(const std::string& name, std::string_view language, bool in_pixels = false);

}  // namespace polymote::cli

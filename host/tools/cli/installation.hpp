// Where the program's plugins and bundled effects are: beside its own file, never in the current directory.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tools/platform/system.hpp"

namespace polymote::cli {

struct BundledLanguage {
  std::string_view name;
  std::string_view extension;
};

/// Known only so that the program can tell when one of their plugins is broken or was not built.
inline constexpr std::array<BundledLanguage, 4> bundled_languages{
    {{"lua", ".lua"}, {"angelscript", ".as"}, {"python", ".py"}, {"native", library_extension}}};

/// `first`, then the folders in POLYMOTE_PLUGIN_PATH, then the program's own.
std::vector<std::filesystem::path> plugin_folders(std::vector<std::filesystem::path> first);

/// The program that `polymote plugins test` runs.
std::filesystem::path conformance_program();

/// The files of `polymote bench`'s own suite.
std::filesystem::path workloads_folder();

/// In alphabetical order.
std::vector<std::string> bundled_effects();

/// The file that an EFFECT argument means: a file of that name, or else a bundled effect. Throws Error.
std::filesystem::path find_effect(const std::string& argument);

}  // namespace polymote::cli

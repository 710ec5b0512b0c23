// The plugins at hand, found without opening any in this process, which one of them could crash.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "common/diagnostic.hpp"

namespace polymote::bench {

struct Language {
  std::string name;
  std::string extension;
  std::string runtime;
  std::filesystem::path file;
  bool trusted = false;
  bool native = false;
};

/// The first plugin for a language wins. Those that do not load are reported as warnings.
std::vector<Language> find_languages(std::span<const std::filesystem::path> folders, const DiagnosticSink& report);

/// Null if there is none.
const Language* language_of(const std::filesystem::path& script, std::span<const Language> languages);

}  // namespace polymote::bench

// An emitter's `from`: the files that it names, and the keys that the emitter takes from them.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "common/toml/setting.hpp"

namespace polymote {

/// An emitter's table, with the keys that it takes from others. Each key still says which file and line it is from.
struct MergedEmitter {
  Setting table;
  std::vector<const Setting*> libraries;  // the document that each `from` of the chain names, nearest first
};

/// Its members throw Error. What they give lives as long as it does.
class Libraries {
 public:
  /// If `noting`, the documents note the keys that they are asked for.
  Libraries(FileSystem& files, bool noting) : files_(files), noting_(noting) {}

  const std::map<std::filesystem::path, Setting>& documents() const { return documents_; }

  /// An effect file's top-level table. Each file is parsed once.
  const Setting& document(const std::filesystem::path& file);
  /// `emitter` must be in one of the documents.
  const MergedEmitter& merge(const Setting& emitter);

 private:
  const Setting& find_emitter(const Setting& library, std::string_view name, const Setting& from);

  FileSystem& files_;
  bool noting_;
  std::map<std::filesystem::path, Setting> documents_;
  std::map<const Setting*, MergedEmitter> merged_;
  std::vector<const Setting*> chain_;  // the emitters that are being merged
};

/// The tables of a document's `[[emitter]]`.
std::span<const Setting> emitters_of(const Setting& document);

/// Its `name`, or else its script's without the extension, or else "emitter".
std::string emitter_name(const Setting& emitter);

}  // namespace polymote

// The options that say which frames `render` draws and where they go, and their limits.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "tools/cli/command.hpp"
#include "tools/export/output.hpp"

namespace polymote::cli {

struct ExportOptions {
  /// They store into this object.
  std::vector<Option> options();

  /// These throw UsageError if the options do not go together, or pass a limit.
  exporting::FrameRange range() const;
  std::unique_ptr<exporting::Output> output(const exporting::FrameRange& range) const;

  std::filesystem::path file;
  std::optional<double> time;
  std::optional<double> seconds;  // none for one picture
  std::optional<double> start;
  std::optional<double> fps;
  std::optional<render::Size> size;
  std::optional<render::Backdrop> backdrop;
  bool loop = false;
  bool sheet = false;
  bool trim = false;
  uint64_t columns = 0;  // 0 if not given
};

}  // namespace polymote::cli

// Frames as PNG files of their own.
#include <fmt/core.h>

#include "common/diagnostic.hpp"
#include "tools/export/output.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::exporting {
namespace {

namespace fs = std::filesystem;

class Pictures final : public Output {
 public:
  Pictures(std::vector<fs::path> files, fs::path folder_to_make)
      : files_(std::move(files)), folder_to_make_(std::move(folder_to_make)) {}

  std::vector<fs::path> files() const override { return files_; }

  void start() override {
    std::error_code error;
    if (!folder_to_make_.empty()) fs::create_directories(folder_to_make_, error);
    if (error) {
      throw Error({folder_to_make_.string()},
                  fmt::format("cannot make the folder '{}': {}", folder_to_make_.string(), error.message()));
    }
    for (const fs::path& file : files_) require_writable(file);
  }

  void add(const render::Image& frame) override { write_file(files_.at(added_++), render::encode_png(frame)); }

 private:
  std::vector<fs::path> files_;
  fs::path folder_to_make_;
  size_t added_ = 0;
};

}  // namespace

std::unique_ptr<Output> picture(const fs::path& file) { return std::make_unique<Pictures>(std::vector{file}, ""); }

std::unique_ptr<Output> numbered_pictures(const fs::path& name, const FrameRange& range) {
  std::error_code ignored;
  const bool is_folder = !name.has_extension() || fs::is_directory(name, ignored);
  const fs::path folder = is_folder ? name : name.parent_path();
  const std::string prefix = is_folder ? "" : name.stem().string() + "_";
  std::vector<fs::path> files;
  for (uint64_t frame = range.first; frame < range.end(); ++frame) {
    files.push_back(folder / fmt::format("{}{:05}.png", prefix, frame));
  }
  return std::make_unique<Pictures>(std::move(files), folder);
}

}  // namespace polymote::exporting

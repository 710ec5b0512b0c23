#include "tools/export/sheet.hpp"

#include <algorithm>
#include <cmath>

#include "tools/platform/write_file.hpp"

namespace polymote::exporting {
namespace {

namespace fs = std::filesystem;
using render::Image;

class Sheet final : public Output {
 public:
  Sheet(fs::path file, const FrameRange& range, const Grid& grid)
      : file_(std::move(file)), range_(range), grid_(grid) {}

  std::vector<fs::path> files() const override { return {file_, json_file()}; }
  fs::path own_json() const override { return describes_sheet(json_file(), file_) ? json_file() : fs::path(); }

  void start() override {
    for (const fs::path& file : files()) require_writable(file);
    image_.size = {static_cast<int>(grid_.width()), static_cast<int>(grid_.height())};
    image_.pixels.resize(image_.size.area() * Image::channels);
    if (range_.backdrop != render::Backdrop::stage) image_.alpha.resize(image_.size.area());
  }

  void add(const Image& frame) override {
    paste(frame.pixels, image_.pixels, Image::channels);
    if (!frame.alpha.empty()) paste(frame.alpha, image_.alpha, 1);
    ++added_;
  }

  void finish() override {
    const std::string png = render::encode_png(image_);
    const std::string json = sheet_json(file_, range_, grid_);
    PendingFile png_file(file_, png);
    PendingFile(json_file(), json).commit();
    png_file.commit();
  }

 private:
  fs::path json_file() const { return fs::path(file_).replace_extension(".json"); }

  void paste(const std::vector<uint8_t>& frame, std::vector<uint8_t>& whole, size_t channels) const {
    const size_t row_bytes = grid_.cell.width * channels;
    for (int row = 0; row < grid_.cell.height; ++row) {
      const size_t first = (grid_.top_of(added_) + row) * grid_.width() + grid_.left_of(added_);
      std::copy_n(&frame.at(row * row_bytes), row_bytes, &whole.at(first * channels));
    }
  }

  fs::path file_;
  FrameRange range_;
  Grid grid_;
  Image image_;
  uint64_t added_ = 0;
};

}  // namespace

Grid grid_for(const FrameRange& range, uint64_t columns) {
  const auto shared_among = [&](uint64_t lines) { return (range.count + lines - 1) / lines; };
  if (columns == 0) {
    const auto square = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(range.count))));
    const uint64_t least = shared_among(render::max_image_side / range.size.height);
    columns = std::min<uint64_t>(std::max(square, least), render::max_image_side / range.size.width);
  }
  return {columns, shared_among(columns), range.size};
}

std::unique_ptr<Output> sheet(const fs::path& file, const FrameRange& range, const Grid& grid) {
  return std::make_unique<Sheet>(file, range, grid);
}

}  // namespace polymote::exporting

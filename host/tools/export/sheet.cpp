#include "tools/export/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/diagnostic.hpp"
#include "tools/export/packing.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::exporting {
namespace {

namespace fs = std::filesystem;
using render::Image;

Image blank_image(render::Size size, bool has_alpha) {
  return {size, std::vector<uint8_t>(size.area() * Image::channels), std::vector<uint8_t>(has_alpha ? size.area() : 0)};
}

/// Copies a part of one picture to the place whose top left corner is (x, y) in another.
void copy_part(const Image& from, const Rect& part, Image& to, int x, int y) {
  const auto width = static_cast<size_t>(part.size.width);
  for (int row = 0; row < part.size.height; ++row) {
    const size_t source = static_cast<size_t>(part.y + row) * from.size.width + part.x;
    const size_t target = static_cast<size_t>(y + row) * to.size.width + x;
    std::copy_n(&from.pixels.at(source * Image::channels), width * Image::channels,
                &to.pixels.at(target * Image::channels));
    if (!from.alpha.empty()) std::copy_n(&from.alpha.at(source), width, &to.alpha.at(target));
  }
}

class Sheet final : public Output {
 public:
  Sheet(fs::path file, const FrameRange& range, std::optional<Grid> grid)
      : file_(std::move(file)), range_(range), layout_{.grid = grid} {}

  std::vector<fs::path> files() const override { return {file_, json_file()}; }
  fs::path own_json() const override { return describes_sheet(json_file(), file_) ? json_file() : fs::path(); }

  void start() override {
    for (const fs::path& file : files()) require_writable(file);
    if (!layout_.grid) return;
    layout_.size = {static_cast<int>(layout_.grid->width()), static_cast<int>(layout_.grid->height())};
    image_ = blank_image(layout_.size, range_.backdrop != render::Backdrop::stage);
  }

  void add(const Image& frame) override { layout_.grid ? add_to_grid(frame, *layout_.grid) : add_trimmed(frame); }

  void finish() override {
    if (!layout_.grid) paste_trimmed();
    const std::string png = render::encode_png(image_);
    const std::string json = sheet_json(file_, range_, layout_);
    PendingFile png_file(file_, png);
    PendingFile(json_file(), json).commit();
    png_file.commit();
  }

 private:
  fs::path json_file() const { return fs::path(file_).replace_extension(".json"); }

  void add_to_grid(const Image& frame, const Grid& grid) {
    const size_t index = layout_.frames.size();
    const Rect whole{0, 0, frame.size};
    const Rect place{static_cast<int>(grid.left_of(index)), static_cast<int>(grid.top_of(index)), frame.size};
    copy_part(frame, whole, image_, place.x, place.y);
    layout_.frames.push_back({whole, place});
  }

  void add_trimmed(const Image& frame) {
    const Rect kept = visible_part(frame, range_.backdrop);
    trimmed_area_ += kept.size.area();
    if (trimmed_area_ > render::Size{render::max_image_side, render::max_image_side}.area()) refuse_size();
    copy_part(frame, kept, trimmed_.emplace_back(blank_image(kept.size, true)), 0, 0);
    layout_.frames.push_back({kept});
  }

  void paste_trimmed() {
    if (!pack(layout_)) refuse_size();
    image_ = blank_image(layout_.size, true);
    for (size_t index = 0; index < trimmed_.size(); ++index) {
      const Rect& place = layout_.frames[index].place;
      copy_part(trimmed_[index], {0, 0, place.size}, image_, place.x, place.y);
    }
    if (range_.backdrop == render::Backdrop::straight) render::bleed(image_);
  }

  [[noreturn]] void refuse_size() const {
    throw Error(
        {file_.string()},
        fmt::format("the trimmed frames do not fit in a sheet of {0}x{0} pixels; lower --size, --seconds or --fps",
                    render::max_image_side));
  }

  fs::path file_;
  FrameRange range_;
  SheetLayout layout_;
  Image image_;
  std::vector<Image> trimmed_;  // until they are packed
  size_t trimmed_area_ = 0;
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

std::unique_ptr<Output> sheet(const fs::path& file, const FrameRange& range, std::optional<Grid> grid) {
  return std::make_unique<Sheet>(file, range, grid);
}

}  // namespace polymote::exporting

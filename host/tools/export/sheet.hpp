// A sprite sheet: a range of frames in a grid or trimmed and packed, and a JSON file that says where each is.
#pragma once

#include <string>

#include "tools/export/output.hpp"

namespace polymote::exporting {

/// Frames go from left to right, then down, with no gaps.
struct Grid {
  uint64_t columns = 1;
  uint64_t rows = 1;
  render::Size cell;

  uint64_t width() const { return columns * cell.width; }
  uint64_t height() const { return rows * cell.height; }
  uint64_t left_of(uint64_t index) const { return index % columns * cell.width; }
  uint64_t top_of(uint64_t index) const { return index / columns * cell.height; }
  bool fits() const { return width() <= render::max_image_side && height() <= render::max_image_side; }
};

/// In pixels from the top left.
struct Rect {
  int x = 0;
  int y = 0;
  render::Size size;
};

/// Where a sheet has a frame.
struct SheetFrame {
  Rect kept;  // the part of the frame
  Rect place;
};

struct SheetLayout {
  render::Size size;
  std::vector<SheetFrame> frames;
  std::optional<Grid> grid;  // none if the frames are trimmed
};

/// With 0 columns it has about as many as rows, or else the nearest number that fits.
Grid grid_for(const FrameRange& range, uint64_t columns);

/// TexturePacker's "JSON (Array)", with Aseprite's `duration` for each frame, and an animation for Phaser and PixiJS.
std::string sheet_json(const std::filesystem::path& file, const FrameRange& range, const SheetLayout& layout);

/// Whether `json_file` holds the `sheet_json` of a sheet that has the name of `file`.
bool describes_sheet(const std::filesystem::path& json_file, const std::filesystem::path& file);

/// The grid must fit. Without one, each frame is cut down to what can be seen of it, and must have an alpha. The JSON
/// goes beside the PNG.
std::unique_ptr<Output> sheet(const std::filesystem::path& file, const FrameRange& range, std::optional<Grid> grid);

}  // namespace polymote::exporting

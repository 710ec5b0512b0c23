// A range of frames to export, and the outputs that take them. A sprite sheet is in sheet.hpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "tools/preview/frame_desc.hpp"
#include "tools/preview/image.hpp"

namespace polymote::exporting {

/// Frames are numbered from the effect's start, so a frame is the same in any range.
struct FrameRange {
  uint64_t first = 0;
  uint64_t count = 1;
  double fps = 30;
  render::Size size;
  render::Backdrop backdrop = render::Backdrop::stage;

  uint64_t end() const { return first + count; }
  double time_of(uint64_t frame) const { return static_cast<double>(frame) / fps; }
};

/// Takes a range of frames in order. Making one touches no file, and each file is written whole or not at all. The
/// members throw Error.
class Output {
 public:
  virtual ~Output() = default;

  /// All that it will write.
  virtual std::vector<std::filesystem::path> files() const = 0;
  /// Its JSON file, if that exists and an earlier output of the same name wrote it. Otherwise empty.
  virtual std::filesystem::path own_json() const { return {}; }

  /// Fails now, where it can, and not after the drawing.
  virtual void start() = 0;
  virtual void add(const render::Image& frame) = 0;
  virtual void finish() {}
};

/// A PNG of the range's one frame.
std::unique_ptr<Output> picture(const std::filesystem::path& file);

/// "fire.png" gives "fire_00000.png" and so on, and "fire" gives "fire/00000.png". The folder is made if need be.
std::unique_ptr<Output> numbered_pictures(const std::filesystem::path& name, const FrameRange& range);

enum class VideoFormat : uint8_t { gif, mp4, webm };

/// A GIF counts time in hundredths of a second, and browsers show a frame of one hundredth for ten.
inline constexpr double max_gif_fps = 50;
/// In all frames: ffmpeg holds them, at four bytes a pixel, until it has chosen the palette.
inline constexpr uint64_t max_gif_pixels = 1'000'000'000;

/// By the file's extension.
std::optional<VideoFormat> video_format_of(const std::filesystem::path& file);

/// A video, through ffmpeg. Only a WebM may have an alpha.
std::unique_ptr<Output> video(const std::filesystem::path& file, VideoFormat format, const FrameRange& range);

}  // namespace polymote::exporting

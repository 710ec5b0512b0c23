// A range of frames as a GIF, an MP4 or a WebM.
#pragma once

#include <optional>

#include "tools/export/output.hpp"

namespace polymote::exporting {

enum class VideoFormat : uint8_t { gif, mp4, webm };

/// A GIF counts time in hundredths of a second, and browsers show a frame of one hundredth for ten.
inline constexpr double max_gif_fps = 50;
/// In all frames: ffmpeg holds them, at four bytes a pixel, until it has chosen the palette.
inline constexpr uint64_t max_gif_pixels = 1'000'000'000;

/// By the file's extension.
std::optional<VideoFormat> video_format_of(const std::filesystem::path& file);

/// Only a WebM may have an alpha.
std::unique_ptr<Output> video(const std::filesystem::path& file, VideoFormat format, const FrameRange& range);

}  // namespace polymote::exporting

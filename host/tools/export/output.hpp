// A range of frames to export, and the interface of each kind of output.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "gl/image.hpp"
#include "tools/preview/shot.hpp"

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

}  // namespace polymote::exporting

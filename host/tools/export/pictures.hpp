// Frames as PNG files of their own.
#pragma once

#include "tools/export/output.hpp"

namespace polymote::exporting {

/// A PNG of the range's one frame.
std::unique_ptr<Output> picture(const std::filesystem::path& file);

/// "fire.png" gives "fire_00000.png" and so on, and "fire" gives "fire/00000.png". The folder is made if need be.
std::unique_ptr<Output> numbered_pictures(const std::filesystem::path& name, const FrameRange& range);

}  // namespace polymote::exporting

// Saves a picture under a name that no file has.
#pragma once

#include <filesystem>

#include "tools/preview/image.hpp"

namespace polymote::viewer {

/// As the first of NAME-001.png, NAME-002.png and so on that is free, which it returns. Throws Error.
std::filesystem::path save_screenshot(const render::Image& image, const std::filesystem::path& name);

}  // namespace polymote::viewer

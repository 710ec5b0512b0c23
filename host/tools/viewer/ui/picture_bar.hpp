// The switches for what the picture shows, and the legend of the overdraw view. They sit above the time bar.
#pragma once

#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

struct PictureOptions {
  bool gizmos = true;
  bool overdraw = false;
};

/// `corner` is that of the free part of the picture, at its bottom right.
void show_picture_bar(PictureOptions& options, ImVec2 corner);

}  // namespace polymote::viewer

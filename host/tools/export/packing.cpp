#include "tools/export/packing.hpp"

#include <stb_rect_pack.h>

#include <algorithm>
#include <cmath>

namespace polymote::exporting {
namespace {

/// Transparent pixels between frames, so that filtering one does not reach another.
constexpr int frame_gap = 2;

/// Sets the places and the size, unless the sheet would be too high.
bool pack_within(int width, SheetLayout& layout) {
  std::vector<stbrp_rect> rects;
  for (const SheetFrame& frame : layout.frames)
    rects.push_back({.w = frame.kept.size.width + frame_gap, .h = frame.kept.size.height + frame_gap});
  stbrp_context context{};
  std::vector<stbrp_node> nodes(width + frame_gap);
  stbrp_init_target(&context, width + frame_gap, render::max_image_side + frame_gap, nodes.data(),
                    static_cast<int>(nodes.size()));
  if (stbrp_pack_rects(&context, rects.data(), static_cast<int>(rects.size())) == 0) return false;

  for (size_t index = 0; index < rects.size(); ++index) {
    const Rect& place = layout.frames[index].place = {rects[index].x, rects[index].y, layout.frames[index].kept.size};
    layout.size = {std::max(layout.size.width, place.x + place.size.width),
                   std::max(layout.size.height, place.y + place.size.height)};
  }
  return true;
}

}  // namespace

Rect visible_part(const render::Image& frame, render::Backdrop backdrop) {
  const auto shows = [&](size_t pixel) {
    const uint8_t* const color = &frame.pixels[pixel * render::Image::channels];
    // Premultiplied light is added even where the alpha is 0.
    return frame.alpha[pixel] != 0 ||
           (backdrop == render::Backdrop::premultiplied && color[0] + color[1] + color[2] != 0);
  };
  int left = frame.size.width;
  int top = frame.size.height;
  int right = 0;
  int bottom = 0;
  size_t pixel = 0;
  for (int y = 0; y < frame.size.height; ++y) {
    for (int x = 0; x < frame.size.width; ++x) {
      if (!shows(pixel++)) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return bottom > 0 ? Rect{left, top, {right - left, bottom - top}} : Rect{0, 0, {1, 1}};
}

bool pack(SheetLayout& layout) {
  double area = 0;
  int widest = 0;
  for (const SheetFrame& frame : layout.frames) {
    area += static_cast<double>(frame.kept.size.width + frame_gap) * (frame.kept.size.height + frame_gap);
    widest = std::max(widest, frame.kept.size.width);
  }
  constexpr double waste = 1.15;
  const int square = std::clamp(static_cast<int>(std::sqrt(area * waste)), widest, render::max_image_side);
  return pack_within(square, layout) || pack_within(render::max_image_side, layout);
}

}  // namespace polymote::exporting

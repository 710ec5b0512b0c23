// Goes part of the way from one picture to another of the same size and form.
#pragma once

#include "tools/preview/frame_desc.hpp"
#include "tools/preview/image.hpp"

namespace polymote::exporting {

/// `share` is from 0 to 1. Where the two are the same, neither function changes anything.
void cross_fade(render::Image& picture, const render::Image& other, double share, render::Backdrop backdrop);

/// Takes that share of the pixels from `other`, in squares of this side and in an ordered pattern. It makes no new
/// colour.
void dissolve(render::Image& picture, const render::Image& other, double share, int side);

}  // namespace polymote::exporting

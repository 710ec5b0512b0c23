// Trims a sheet's frames, and packs them.
#pragma once

#include "tools/export/sheet.hpp"

namespace polymote::exporting {

/// The smallest rectangle outside which the frame draws nothing; or one pixel, if it is empty. It must have an alpha.
Rect visible_part(const render::Image& frame, render::Backdrop backdrop);

/// Gives each frame a `place` for its `kept` part, and the sheet a size. False if they do not fit in the largest.
bool pack(SheetLayout& layout);

}  // namespace polymote::exporting

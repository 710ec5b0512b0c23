// Gathers the lights of a draw.
#pragma once

#include <polymote/draft/drawing.h>

#include "common/lighting.hpp"

namespace polymote::renderer {

/// The game's lights and the particles' glow, relative to the list's records. Throws ArgumentError.
Lighting lighting_of(const pm_render_desc& desc, const pm_draft_draw_list& lists, pm_draft_light glow);

}  // namespace polymote::renderer

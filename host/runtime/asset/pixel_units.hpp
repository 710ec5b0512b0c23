// The `units` key, which makes an effect 2D, and the defaults that a 2D emitter takes from its texture.
#pragma once

#include "common/toml/table_reader.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// All throw Error. This one reads the top-level table.
bool read_in_pixels(TableReader& document);

/// For a file that the emitter at `where` takes its keys from. A file that names no units suits any effect.
void require_same_units(const Setting& library, const EffectDescription& effect, const Location& where);

/// Before the emitter's keys are read. Sprites that have an image file start with its size and shape.
void set_pixel_defaults(FileSystem& files, TableReader& table, EmitterDescription& emitter);

/// In 2D, lying flat and facing the camera both mean the default alignment.
void align_in_plane(Look& look);

}  // namespace polymote

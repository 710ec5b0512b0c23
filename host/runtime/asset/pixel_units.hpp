// The `units` key, which makes an effect 2D, and the defaults that a 2D emitter takes from its texture.
#pragma once

#include "common/toml/table_reader.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// All throw Error. This one reads the top-level table.
bool read_in_pixels(TableReader& document);

/// For a file that the emitter at `where` takes its keys from. A file that names no units suits any effect.
void require_same_units(const Setting& library, const EffectDescription& effect, const Location& where);

/// Gives the sprites the shape of their image, and its size too unless the emitter's table has a `size`.
void adapt_look_to_pixels(FileSystem& files, TableReader& table, EmitterDescription& emitter);

}  // namespace polymote

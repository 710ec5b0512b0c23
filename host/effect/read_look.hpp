// The keys of an effect file that say how it is drawn.
#pragma once

#include "effect/look.hpp"
#include "effect/table_reader.hpp"

namespace polymote {

/// Reads the look's keys from an emitter's table. The caller finishes the table.
Look read_look(TableReader& emitter);

/// Reads the [view] table. The caller finishes it.
View read_view(TableReader& view);

}  // namespace polymote

#include "effect/read_look.hpp"

namespace polymote {

Look read_look(TableReader& /*emitter*/) { return {}; }

View read_view(TableReader& /*view*/) { return {}; }

}  // namespace polymote

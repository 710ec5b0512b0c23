// Finds the errors in an effect's shaders without drawing it.
#pragma once

#include "runtime/asset/description.hpp"

namespace polymote::render {

/// Compiles and links them in the current context, as drawing would. Throws Error.
void check_shaders(const EffectDescription& effect);

}  // namespace polymote::render

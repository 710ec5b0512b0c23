// Finds the errors in an effect's shaders without drawing it.
#pragma once

#include "tools/scene/scene.hpp"

namespace polymote::render {

/// Compiles and links them in the current context, as drawing would. Throws Error.
void check_shaders(const Scene& scene, size_t index);
/// Reads the effect's images, without OpenGL. Throws Error.
void check_textures(const Scene& scene, size_t index);

}  // namespace polymote::render

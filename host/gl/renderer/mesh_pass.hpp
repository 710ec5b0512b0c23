// Draws a mesh once for each record.
#pragma once

#include <polymote/draft/drawing.h>

#include "gl/renderer/pipelines.hpp"

namespace polymote::renderer {

/// The pipeline is in use, and the records are bound. Each leaves the vertex array as it found it.
void draw_meshes(const Pipeline& pipeline, const pm_draw_command& command);
void draw_meshes(const Pipeline& pipeline, const pm_mesh& mesh, const pm_device_sprites& batch);

}  // namespace polymote::renderer

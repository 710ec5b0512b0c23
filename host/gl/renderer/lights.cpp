#include "gl/renderer/lights.hpp"

#include <algorithm>

#include "gl/renderer/state_guard.hpp"
#include "gl/renderer/target_info.hpp"

namespace polymote::renderer {
namespace {

bool has_lit_part(const pm_draw_command* command) {
  return std::ranges::any_of(std::span(command->material->parts, command->material->part_count), &pm_material::lit);
}

}  // namespace

Lighting lighting_of(const pm_render_desc& desc, const pm_draft_draw_list& lists, pm_draft_light glow) {
  const auto [x, y, z] = desc.origin != nullptr ? *desc.origin : lists.shift;
  Lighting lighting;
  try {
    lighting = {desc.lights, desc.light_count, {x, y, z}};
  } catch (const Error& error) {
    throw ArgumentError(error.diagnostic());
  }
  // Reading the glow back waits for the GPU, so it is done only if something is lit.
  if (glow.buffer != 0 && std::ranges::any_of(std::span(lists.list.commands, lists.list.command_count), has_lit_part)) {
    StateGuard guard;
    guard.bind_buffer(GL_COPY_READ_BUFFER, glow.buffer);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, offsetof(pm_draft_light, buffer), &glow);
  }
  if (const glm::vec3 power = glm::make_vec3(glow.power); power != glm::vec3(0))
    lighting.add_point(glm::make_vec3(glow.centre_and_radius), glow.centre_and_radius[3], power);
  return lighting;
}

}  // namespace polymote::renderer

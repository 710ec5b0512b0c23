// A host's state for drawing: its materials, and the draw list of the last camera.
#pragma once

#include <vector>

#include "runtime/api/host.hpp"
#include "runtime/draw/draw_list_builder.hpp"
#include "runtime/draw/particle_light.hpp"
#include "runtime/draw/triangles/triangle_builder.hpp"

namespace polymote::api {

/// Its members throw what the guard turns into messages, so they are called through it.
class Drawing {
 public:
  static Drawing& of(HostState& host);
  explicit Drawing(HostState& host);

  /// The reading of the effect's files that is playing now. It is loaded when it is first wanted.
  drawing::LoadedLooks& looks_of(LoadedEffect& effect);

  /// From the farthest instance to the nearest along `forward`. What cannot be drawn is reported and left out.
  std::span<drawing::DrawItem> items_of(const pm_instance_id* instances, size_t count, glm::dvec3 forward,
                                        Readback readback);

  pm_draft_draw_list& build(const pm_draw_desc& desc, const pm_draft_ground* ground, Readback readback);

  drawing::MaterialLibrary library;
  drawing::DrawListBuilder builder;
  drawing::TriangleBuilder triangles;
  drawing::ParticleLight light;
  std::vector<const pm_material*> listed;  // the result of pm_materials
  images::Texels pixels;                   // and of pm_texture_pixels
  std::vector<drawing::Rgba8> srgb_pixels;

 private:
  HostState& host_;
  std::vector<std::pair<double, pm_instance_id>> chosen_;  // after minus their depths
  std::vector<drawing::DrawItem> items_;
};

}  // namespace polymote::api

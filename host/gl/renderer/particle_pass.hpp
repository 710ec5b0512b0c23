// Draws the commands of a draw list.
#pragma once

#include "gl/base/view_uniforms.hpp"
#include "gl/renderer/pipelines.hpp"
#include "gl/renderer/stream_buffer.hpp"
#include "gl/renderer/target_info.hpp"

namespace polymote::renderer {

/// Texture units. Those below are a pipeline's textures.
namespace unit {
enum : uint8_t { records = 8, order, scene_depth = 15 };
}

class ParticlePass {
 public:
  ParticlePass(Pipelines& pipelines, const gl::Context* context);

  /// The list's sprites are in `sprites` already. It needs a StateGuard that has begun drawing. Throws Error.
  void draw(const pm_draft_draw_list& lists, const gl::ViewUniforms& view, const TargetInfo& target);

  StreamBuffer sprites;

 private:
  void draw_ribbons(std::span<const pm_ribbon_vertex> vertices);
  void draw_quads(GLuint records, size_t first, size_t count) const;
  void draw_indirect(const pm_device_sprites& batch) const;
  void bind_records(GLuint records, GLuint order) const;

  Pipelines& pipelines_;
  StreamBuffer ribbons_;
  gl::Object record_texture_;
  gl::Object order_texture_;
  gl::Object vertex_array_;
  gl::Object indices_;
};

}  // namespace polymote::renderer

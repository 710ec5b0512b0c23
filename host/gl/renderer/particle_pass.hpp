// Draws the commands of a draw list.
#pragma once

#include "gl/base/view_uniforms.hpp"
#include "gl/renderer/pipelines.hpp"
#include "gl/renderer/stream_buffer.hpp"
#include "gl/renderer/target_info.hpp"

namespace polymote::renderer {

/// Texture units. Those below are a pipeline's textures.
namespace unit {
enum : uint8_t {
  records = PM_MAX_PART_TEXTURES,
  order,
  styles,
  style_indices,
  attributes,
  scene_color = 14,
  scene_depth
};
}

class ParticlePass {
 public:
  ParticlePass(Pipelines& pipelines, const gl::Context* context);

  /// Uploads what the commands share. The list's sprites are in `sprites` already. Throws Error, as `draw` does.
  void begin(const pm_draw_list& list);
  /// One command of `list`, which is one of the two in `lists`, with the framebuffer and the blend state as they are.
  /// It needs a StateGuard that has begun drawing.
  void draw(const pm_draft_draw_list& lists, const pm_draw_list& list, const pm_draw_command& command,
            const gl::ViewUniforms& view, const TargetInfo& target, bool writes_zero = false);

  StreamBuffer sprites;

 private:
  void draw_ribbons(const pm_draw_list& list, const pm_draw_command& command);
  static void draw_quads(size_t first, size_t count);
  static void draw_indirect(const pm_device_sprites& batch);
  /// The last two may be 0. Ribbons have their sides in place of an order.
  void bind_records(GLuint records, GLuint order, GLuint style_indices) const;
  void bind_attributes(const gl::Program& program, GLuint buffer, size_t stride) const;

  Pipelines& pipelines_;
  StreamBuffer ribbons_;
  StreamBuffer ribbon_sides_;
  StreamBuffer styles_;
  StreamBuffer sprite_styles_;
  StreamBuffer ribbon_styles_;
  StreamBuffer sprite_attributes_;
  StreamBuffer ribbon_attributes_;
  bool styled_ = false;  // the list that is being drawn has styles
  gl::Object record_texture_;
  gl::Object order_texture_;
  gl::Object style_texture_;
  gl::Object style_index_texture_;
  gl::Object attribute_texture_;
  gl::Object vertex_array_;
  gl::Object indices_;
};

}  // namespace polymote::renderer

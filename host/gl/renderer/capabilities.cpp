#include "gl/renderer/capabilities.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/diagnostic.hpp"

namespace polymote::renderer {
namespace {

/// `version` is ten times the one in which the extension became core.
bool has(int version, const char* extension) {
  return epoxy_gl_version() >= version || epoxy_has_gl_extension(extension);
}

}  // namespace

void require_version(int version, const char* advice) {
  if (!gl::has_current_context()) throw Error({}, "no OpenGL context is current on this thread");
  if (epoxy_gl_version() >= version && epoxy_is_desktop_gl()) return;
  throw Error({}, fmt::format("it needs OpenGL {}.{}, and this is '{}'{}", version / 10, version % 10,
                              reinterpret_cast<const char*>(glGetString(GL_VERSION)), advice));
}

Capabilities::Capabilities() {
  require_version(33, "; draw_list.h can draw with any renderer");
  has_clip_control = has(45, "GL_ARB_clip_control");
  has_indexed_blending = has(40, "GL_ARB_draw_buffers_blend");
  has_pausing_feedback = has(40, "GL_ARB_transform_feedback2");
  draw_buffers = integer(GL_MAX_DRAW_BUFFERS);
  longest_side = std::min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
  max_buffer_texels = integer(GL_MAX_TEXTURE_BUFFER_SIZE);

  to_disable = {GL_COLOR_LOGIC_OP,
                GL_CULL_FACE,
                GL_DEPTH_CLAMP,
                GL_DITHER,
                GL_POLYGON_OFFSET_FILL,
                GL_POLYGON_SMOOTH,
                GL_PRIMITIVE_RESTART,
                GL_RASTERIZER_DISCARD,
                GL_SAMPLE_ALPHA_TO_COVERAGE,
                GL_SAMPLE_ALPHA_TO_ONE,
                GL_SAMPLE_COVERAGE,
                GL_SAMPLE_MASK,
                GL_STENCIL_TEST};
  // Mesa's software driver offsets multisampled triangles by these too.
  to_disable.insert(to_disable.end(), {GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT});
  const GLint clip_distances = std::min(integer(GL_MAX_CLIP_DISTANCES), 32);
  for (GLint index = 0; index < clip_distances; ++index) to_disable.push_back(GL_CLIP_DISTANCE0 + index);
  if (has(40, "GL_ARB_sample_shading")) to_disable.push_back(GL_SAMPLE_SHADING);
  if (has(43, "GL_ARB_ES3_compatibility")) to_disable.push_back(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  if (epoxy_has_gl_extension("GL_EXT_depth_bounds_test")) to_disable.push_back(GL_DEPTH_BOUNDS_TEST_EXT);
  if ((integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0) {
    to_disable.insert(to_disable.end(), {GL_ALPHA_TEST, GL_POLYGON_STIPPLE});
  }
}

}  // namespace polymote::renderer

#include "gl/game/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/api/api_guard.hpp"

namespace polymote::draw {
namespace {

/// `version` is ten times the one in which the extension became core.
bool has(int version, const char* extension) {
  return epoxy_gl_version() >= version || epoxy_has_gl_extension(extension);
}

}  // namespace

Context::Context() {
  const int version = epoxy_gl_version();
  if (version == 0) throw api::ApiError{PM_ERROR_SYSTEM, "no OpenGL context is current on this thread"};
  if (version < 33 || !epoxy_is_desktop_gl()) {
    throw api::ApiError{PM_ERROR_SYSTEM,
                        fmt::format("the renderer needs desktop OpenGL 3.3 or later, and this context is '{}'",
                                    reinterpret_cast<const char*>(glGetString(GL_VERSION)))};
  }
  identity_ = std::make_shared<render::ContextIdentity>();
  has_clip_control = has(45, "GL_ARB_clip_control");
  has_indexed_blending = has(40, "GL_ARB_draw_buffers_blend");
  has_pausing_feedback = has(40, "GL_ARB_transform_feedback2");
  draw_buffers = integer(GL_MAX_DRAW_BUFFERS);
  longest_side = std::min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_RENDERBUFFER_SIZE));
  list_hindrances();
}

bool Context::is_current() const { return identity_->is_current(); }

void Context::list_hindrances() {
  hindrances = {GL_COLOR_LOGIC_OP,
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
  hindrances.insert(hindrances.end(), {GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT});
  const GLint clip_distances = std::min(integer(GL_MAX_CLIP_DISTANCES), 32);
  for (GLint index = 0; index < clip_distances; ++index) hindrances.push_back(GL_CLIP_DISTANCE0 + index);
  if (has(40, "GL_ARB_sample_shading")) hindrances.push_back(GL_SAMPLE_SHADING);
  if (has(43, "GL_ARB_ES3_compatibility")) hindrances.push_back(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  if (epoxy_has_gl_extension("GL_EXT_depth_bounds_test")) hindrances.push_back(GL_DEPTH_BOUNDS_TEST_EXT);
  if ((integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0) {
    hindrances.insert(hindrances.end(), {GL_ALPHA_TEST, GL_POLYGON_STIPPLE});
  }
}

void Context::require_current() const {
  if (is_current()) return;
  throw api::ApiError{PM_ERROR_SYSTEM,
                      "the OpenGL context of the renderer's first call is not current on this thread; make it current, "
                      "or make a renderer for each context"};
}

}  // namespace polymote::draw

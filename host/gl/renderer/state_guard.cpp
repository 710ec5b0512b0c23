#include "gl/renderer/state_guard.hpp"

#include <algorithm>
#include <functional>

namespace polymote::renderer {

// The separate calls refuse the equations of extensions.
void set_blend_equations(bool indexed, GLint color, GLint alpha) {
  if (indexed) return color == alpha ? glBlendEquationi(0, color) : glBlendEquationSeparatei(0, color, alpha);
  color == alpha ? glBlendEquation(color) : glBlendEquationSeparate(color, alpha);
}

void set_blend_factors(const Capabilities& capabilities, std::array<GLint, 4> factors) {
  const auto [source, destination, source_alpha, destination_alpha] = factors;
  if (capabilities.has_indexed_blending)
    return glBlendFuncSeparatei(0, source, destination, source_alpha, destination_alpha);
  glBlendFuncSeparate(source, destination, source_alpha, destination_alpha);
}

void StateGuard::enable(GLenum name, bool on) {
  if ((glIsEnabled(name) == GL_TRUE) == on) return;
  restore(on ? glDisable : glEnable, name);
  on ? glEnable(name) : glDisable(name);
}

void StateGuard::bind_buffer(GLenum target, GLuint buffer) {
  const GLenum query = target == GL_SHADER_STORAGE_BUFFER      ? GL_SHADER_STORAGE_BUFFER_BINDING
                       : target == GL_DISPATCH_INDIRECT_BUFFER ? GL_DISPATCH_INDIRECT_BUFFER_BINDING
                       : target == GL_DRAW_INDIRECT_BUFFER     ? GL_DRAW_INDIRECT_BUFFER_BINDING
                       : target == GL_PIXEL_UNPACK_BUFFER      ? GL_PIXEL_UNPACK_BUFFER_BINDING
                                                               : target;  // the two for copying are their own
  restore(glBindBuffer, target, integer(query));
  glBindBuffer(target, buffer);
}

void StateGuard::bind_storage(GLuint binding, GLuint buffer) {
  GLint earlier = 0;
  GLint64 start = 0;
  GLint64 size = 0;
  glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, binding, &earlier);
  if (earlier != 0) {
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, binding, &start);
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, binding, &size);
  }
  size == 0 ? restore(glBindBufferBase, GL_SHADER_STORAGE_BUFFER, binding, earlier)
            : restore(glBindBufferRange, GL_SHADER_STORAGE_BUFFER, binding, earlier, start, size);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

void StateGuard::save_program(bool has_pausing_feedback) {
  // The program cannot be changed while vertices are being recorded.
  if (has_pausing_feedback && integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
      integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0) {
    glPauseTransformFeedback();
    restore(glResumeTransformFeedback);
  }
  // A program that the game had deleted lasted only until another was used.
  restore([](GLint program) { glUseProgram(glIsProgram(program) == GL_TRUE ? program : 0); },
          integer(GL_CURRENT_PROGRAM));
}

void StateGuard::begin_drawing(const Capabilities& capabilities, bool reversed_depth) {
  save_program(capabilities.has_pausing_feedback);
  save_bindings();
  set_rasteriser(capabilities);
  set_output(capabilities, reversed_depth);
}

void StateGuard::save_bindings() {
  restore(glBindVertexArray, integer(GL_VERTEX_ARRAY_BINDING));
  restore(glBindFramebuffer, GL_DRAW_FRAMEBUFFER, integer(GL_DRAW_FRAMEBUFFER_BINDING));
  restore(glBindFramebuffer, GL_READ_FRAMEBUFFER, integer(GL_READ_FRAMEBUFFER_BINDING));
  restore(glBindRenderbuffer, GL_RENDERBUFFER, integer(GL_RENDERBUFFER_BINDING));

  bind_buffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (const GLenum name :
       {GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_ALIGNMENT}) {
    restore(glPixelStorei, name, integer(name));
    glPixelStorei(name, name == GL_UNPACK_ALIGNMENT ? 4 : 0);
  }

  restore(glActiveTexture, integer(GL_ACTIVE_TEXTURE));
  for (GLuint unit = 0; unit < 16; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    restore(glBindTexture, GL_TEXTURE_2D, integer(GL_TEXTURE_BINDING_2D));
    restore(glBindTexture, GL_TEXTURE_BUFFER, integer(GL_TEXTURE_BINDING_BUFFER));
    restore(glActiveTexture, GL_TEXTURE0 + unit);
    if (const GLint sampler = integer(GL_SAMPLER_BINDING); sampler != 0) {
      restore(glBindSampler, unit, sampler);
      glBindSampler(unit, 0);
    }
  }
}

void StateGuard::set_rasteriser(const Capabilities& capabilities) {
  for (const GLenum name : capabilities.to_disable) enable(name, false);
  enable(GL_MULTISAMPLE, true);

  std::array<GLint, 2> modes{};  // a core context need give only one
  glGetIntegerv(GL_POLYGON_MODE, modes.data());
  if (modes[1] != 0 && modes[1] != modes[0]) restore(glPolygonMode, GL_BACK, modes[1]);
  restore(glPolygonMode, GL_FRONT_AND_BACK, modes[0]);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  restore(glProvokingVertex, integer(GL_PROVOKING_VERTEX));
  glProvokingVertex(GL_LAST_VERTEX_CONVENTION);

  if (!capabilities.has_clip_control || integer(GL_CLIP_ORIGIN) == GL_LOWER_LEFT) return;
  restore(glClipControl, GL_UPPER_LEFT, integer(GL_CLIP_DEPTH_MODE));
  glClipControl(GL_LOWER_LEFT, integer(GL_CLIP_DEPTH_MODE));
}

void StateGuard::set_output(const Capabilities& capabilities, bool reversed_depth) {
  // The shaders have one output, so any other draw buffer would be filled with whatever the driver likes.
  for (GLint buffer = 0; buffer < std::min(capabilities.draw_buffers, 16); ++buffer) {
    std::array<GLboolean, 4> mask{};
    glGetBooleani_v(GL_COLOR_WRITEMASK, buffer, mask.data());
    restore(glColorMaski, buffer, mask[0], mask[1], mask[2], mask[3]);
    const GLboolean first = buffer == 0 ? GL_TRUE : GL_FALSE;
    glColorMaski(buffer, first, first, first, first);
  }

  restore(glIsEnabledi(GL_BLEND, 0) == GL_TRUE ? glEnablei : glDisablei, GL_BLEND, 0);
  glEnablei(GL_BLEND, 0);
  restore(set_blend_factors, std::cref(capabilities),
          std::array{integer(GL_BLEND_SRC_RGB), integer(GL_BLEND_DST_RGB), integer(GL_BLEND_SRC_ALPHA),
                     integer(GL_BLEND_DST_ALPHA)});
  set_blend_factors(capabilities, {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA});
  restore(set_blend_equations, capabilities.has_indexed_blending, integer(GL_BLEND_EQUATION_RGB),
          integer(GL_BLEND_EQUATION_ALPHA));
  set_blend_equations(capabilities.has_indexed_blending, GL_FUNC_ADD, GL_FUNC_ADD);

  enable(GL_DEPTH_TEST, true);
  restore(glDepthMask, integer(GL_DEPTH_WRITEMASK));
  glDepthMask(GL_FALSE);
  restore(glDepthFunc, integer(GL_DEPTH_FUNC));
  glDepthFunc(reversed_depth ? GL_GEQUAL : GL_LEQUAL);
}

}  // namespace polymote::renderer

#include "gl/game/borrowed_state.hpp"

#include <algorithm>

namespace polymote::draw {
namespace {

struct Unpacking {
  GLenum name;
  GLint usual;
};
constexpr std::array<Unpacking, 5> unpackings{{{GL_UNPACK_SWAP_BYTES, GL_FALSE},
                                               {GL_UNPACK_ROW_LENGTH, 0},
                                               {GL_UNPACK_SKIP_ROWS, 0},
                                               {GL_UNPACK_SKIP_PIXELS, 0},
                                               {GL_UNPACK_ALIGNMENT, 4}}};

/// Those that drawing may turn either way.
constexpr std::array<GLenum, 3> changing{GL_DEPTH_TEST, GL_MULTISAMPLE, GL_FRAMEBUFFER_SRGB};

void enable(GLenum name, bool on) { on ? glEnable(name) : glDisable(name); }

}  // namespace

BorrowedState::BorrowedState(const Context& context, bool reversed_depth) : context_(context) {
  // The program cannot be changed while vertices are being recorded.
  paused_feedback_ = context.has_pausing_feedback && integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
                     integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
  if (paused_feedback_) glPauseTransformFeedback();
  take_bindings();
  take_switches();
  take_output(reversed_depth);
}

BorrowedState::~BorrowedState() {
  give_back_output();
  give_back_switches();
  give_back_bindings();
  if (paused_feedback_) glResumeTransformFeedback();
}

void BorrowedState::take_bindings() {
  program_ = integer(GL_CURRENT_PROGRAM);
  vertex_array_ = integer(GL_VERTEX_ARRAY_BINDING);
  draw_framebuffer_ = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  read_framebuffer_ = integer(GL_READ_FRAMEBUFFER_BINDING);
  renderbuffer_ = integer(GL_RENDERBUFFER_BINDING);
  texture_buffer_ = integer(GL_TEXTURE_BUFFER);

  unpack_buffer_ = integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  for (size_t index = 0; index < unpackings.size(); ++index) {
    unpacking_[index] = integer(unpackings[index].name);
    glPixelStorei(unpackings[index].name, unpackings[index].usual);
  }

  active_unit_ = integer(GL_ACTIVE_TEXTURE);
  for (GLuint unit = 0; unit < units_.size(); ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    units_[unit] = {integer(GL_TEXTURE_BINDING_2D), integer(GL_TEXTURE_BINDING_BUFFER), integer(GL_SAMPLER_BINDING)};
    if (units_[unit].sampler != 0) glBindSampler(unit, 0);
  }
}

void BorrowedState::give_back_bindings() const {
  for (GLuint unit = 0; unit < units_.size(); ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, units_[unit].image);
    glBindTexture(GL_TEXTURE_BUFFER, units_[unit].buffer);
    if (units_[unit].sampler != 0) glBindSampler(unit, units_[unit].sampler);
  }
  glActiveTexture(active_unit_);

  for (size_t index = 0; index < unpackings.size(); ++index) glPixelStorei(unpackings[index].name, unpacking_[index]);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);

  glBindBuffer(GL_TEXTURE_BUFFER, texture_buffer_);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer_);
  glBindVertexArray(vertex_array_);
  // One that the game had deleted lasted only until another was used.
  glUseProgram(glIsProgram(program_) == GL_TRUE ? program_ : 0);
}

void BorrowedState::take_switches() {
  for (size_t index = 0; index < context_.hindrances.size(); ++index) {
    hindered_[index] = glIsEnabled(context_.hindrances[index]) == GL_TRUE;
    if (hindered_[index]) glDisable(context_.hindrances[index]);
  }
  for (size_t index = 0; index < changing.size(); ++index) changing_[index] = glIsEnabled(changing[index]);
  glEnable(GL_MULTISAMPLE);

  glGetIntegerv(GL_POLYGON_MODE, polygon_modes_.data());
  if (polygon_modes_[1] == 0) polygon_modes_[1] = polygon_modes_[0];  // A core context need give only one.
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  provoking_vertex_ = integer(GL_PROVOKING_VERTEX);
  glProvokingVertex(GL_LAST_VERTEX_CONVENTION);

  if (context_.has_clip_control) clip_origin_ = integer(GL_CLIP_ORIGIN);
  if (clip_origin_ != GL_LOWER_LEFT) glClipControl(GL_LOWER_LEFT, integer(GL_CLIP_DEPTH_MODE));
}

void BorrowedState::give_back_switches() const {
  if (clip_origin_ != GL_LOWER_LEFT) glClipControl(clip_origin_, integer(GL_CLIP_DEPTH_MODE));

  glProvokingVertex(provoking_vertex_);
  glPolygonMode(GL_FRONT_AND_BACK, polygon_modes_[0]);
  if (polygon_modes_[1] != polygon_modes_[0]) glPolygonMode(GL_BACK, polygon_modes_[1]);

  for (size_t index = 0; index < changing.size(); ++index) enable(changing[index], changing_[index] == GL_TRUE);
  for (size_t index = 0; index < context_.hindrances.size(); ++index) {
    if (hindered_[index]) glEnable(context_.hindrances[index]);
  }
}

// The shaders have one output, so any other draw buffer would be filled with whatever the driver likes.
void BorrowedState::take_output(bool reversed_depth) {
  for (GLuint buffer = 0; buffer < std::min<size_t>(context_.draw_buffers, color_masks_.size()); ++buffer) {
    glGetBooleani_v(GL_COLOR_WRITEMASK, buffer, color_masks_[buffer].data());
    const GLboolean first = buffer == 0 ? GL_TRUE : GL_FALSE;
    glColorMaski(buffer, first, first, first, first);
  }

  blends_ = glIsEnabledi(GL_BLEND, 0);
  blend_ = {
      {integer(GL_BLEND_SRC_RGB), integer(GL_BLEND_DST_RGB), integer(GL_BLEND_SRC_ALPHA), integer(GL_BLEND_DST_ALPHA)},
      {integer(GL_BLEND_EQUATION_RGB), integer(GL_BLEND_EQUATION_ALPHA)}};
  glEnablei(GL_BLEND, 0);
  set({{GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}, {GL_FUNC_ADD, GL_FUNC_ADD}});

  depth_mask_ = integer(GL_DEPTH_WRITEMASK);
  depth_function_ = integer(GL_DEPTH_FUNC);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glDepthFunc(reversed_depth ? GL_GEQUAL : GL_LEQUAL);
}

void BorrowedState::give_back_output() const {
  glDepthFunc(depth_function_);
  glDepthMask(depth_mask_ != 0 ? GL_TRUE : GL_FALSE);
  set(blend_);
  if (blends_ == GL_FALSE) glDisablei(GL_BLEND, 0);
  for (GLuint buffer = 0; buffer < std::min<size_t>(context_.draw_buffers, color_masks_.size()); ++buffer) {
    const auto [red, green, blue, alpha] = color_masks_[buffer];
    glColorMaski(buffer, red, green, blue, alpha);
  }
}

void BorrowedState::replace_colors() const {
  set({{GL_ONE, GL_ZERO, GL_ONE, GL_ONE_MINUS_SRC_ALPHA}, {GL_FUNC_ADD, GL_FUNC_ADD}});
}

// The plain calls would change every draw buffer's, and the separate ones refuse the equations of extensions.
void BorrowedState::set(const Blend& blend) const {
  const auto [source, destination, source_alpha, destination_alpha] = blend.factors;
  const auto [color, alpha] = blend.equations;
  if (context_.has_indexed_blending) {
    glBlendFuncSeparatei(0, source, destination, source_alpha, destination_alpha);
    color == alpha ? glBlendEquationi(0, color) : glBlendEquationSeparatei(0, color, alpha);
  } else {
    glBlendFuncSeparate(source, destination, source_alpha, destination_alpha);
    color == alpha ? glBlendEquation(color) : glBlendEquationSeparate(color, alpha);
  }
}

}  // namespace polymote::draw

#include "gl/renderer/target_info.hpp"

#include <array>
#include <glm/common.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <string_view>

namespace polymote::renderer {
namespace {

/// 0 if nothing is attached there.
GLint property(GLenum attachment, GLenum name) {
  GLint value = GL_NONE;
  glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
  if (value != GL_NONE) glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
  return value;
}

/// A window's draw buffer can stand for several, and only single ones can be asked about or read.
GLenum first_of(GLenum draw_buffer) {
  switch (draw_buffer) {
    case GL_BACK: return integer(GL_DOUBLEBUFFER) != 0 ? GL_BACK_LEFT : GL_FRONT_LEFT;
    case GL_FRONT:
    case GL_LEFT:
    case GL_FRONT_AND_BACK: return GL_FRONT_LEFT;
    case GL_RIGHT: return GL_FRONT_RIGHT;
    default: return draw_buffer;
  }
}

/// NVIDIA's driver reports GL_LINEAR for every window, and yet encodes those of 8 bits a channel.
bool is_srgb(GLenum attachment, bool window) {
  if (property(attachment, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB) return true;
  return window && std::string_view(reinterpret_cast<const char*>(glGetString(GL_VENDOR))).starts_with("NVIDIA") &&
         property(attachment, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 8;
}

GLenum depth_format(bool window) {
  const GLenum depth = window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
  const GLint bits = property(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  if (bits == 0) return GL_NONE;
  const bool stencil = property(window ? GL_STENCIL : depth, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
  if (property(depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
    return stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
  }
  if (bits == 24) return stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
  return bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT32;
}

gl::Region box(GLenum name) {
  std::array<GLint, 4> values{};
  glGetIntegerv(name, values.data());
  const auto [x, y, width, height] = values;
  // A scissor that is meant to cut nothing may be as wide as an int can be.
  const glm::dvec2 high = glm::min(glm::dvec2(x, y) + glm::dvec2(width, height), double{INT32_MAX});
  return {{x, y}, high};
}

}  // namespace

TargetInfo::TargetInfo(const Capabilities& capabilities, const pm_render_desc& desc)
    : framebuffer(integer(GL_DRAW_FRAMEBUFFER_BINDING)), reversed_depth(desc.reversed_depth) {
  if (desc.colors > PM_COLORS_DISPLAY) throw ArgumentError({}, "`colors` is none of its named values");
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    fault = "the framebuffer that is bound for drawing is incomplete, or the context has no window";
    return;
  }
  read_formats(desc.colors);
  read_mapping(capabilities);
}

void TargetInfo::read_formats(uint32_t colors) {
  color_buffer = first_of(integer(GL_DRAW_BUFFER0));
  const GLint type = color_buffer == GL_NONE ? 0 : property(color_buffer, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
  if (type == 0 || type == GL_INT || type == GL_UNSIGNED_INT) {
    fault = "the framebuffer's first draw buffer is missing or holds integers, so particles cannot be blended into it";
    return;
  }
  floats = type == GL_FLOAT;
  encodes = glIsEnabled(GL_FRAMEBUFFER_SRGB) == GL_TRUE && is_srgb(color_buffer, framebuffer == 0);
  linear = colors == PM_COLORS_AUTO ? floats || encodes : colors == PM_COLORS_LINEAR;
  format.color = property(color_buffer, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 8 ? GL_RGBA16F : GL_RGBA8;
  format.depth = depth_format(framebuffer == 0);
  format.samples = integer(GL_SAMPLES);
}

void TargetInfo::read_mapping(const Capabilities& capabilities) {
  const gl::Region viewport = box(GL_VIEWPORT);
  origin = viewport.low;
  size = {viewport.high.x - origin.x, viewport.high.y - origin.y};
  region = {glm::max(viewport.low, 0), glm::min(viewport.high, capabilities.longest_side)};
  if (glIsEnabled(GL_SCISSOR_TEST) == GL_TRUE) {
    const gl::Region scissor = box(GL_SCISSOR_BOX);
    region = {glm::max(region.low, scissor.low), glm::min(region.high, scissor.high)};
  }

  glGetDoublev(GL_DEPTH_RANGE, glm::value_ptr(depth_range));
  if (!capabilities.has_clip_control) return;
  top_down = integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
  zero_to_one = integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
}

}  // namespace polymote::renderer

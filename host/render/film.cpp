#include "render/film.hpp"

#include "render/shaders.hpp"

namespace polymote::render {
namespace {

/// The halo's widest part comes from a level of about this height, so it looks the same at any resolution.
constexpr int smallest_level = 8;

/// How much of a level's halo comes from the wider ones.
constexpr float wider_share = 0.6F;

Size shrunk(Size size, int factor) { return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor}; }

}  // namespace

Film::Film(double bloom)
    : bloom_(static_cast<float>(bloom)),
      blur_({shaders::screen_vert}, {shaders::finite_glsl, shaders::blur_frag}),
      develop_({shaders::screen_vert}, {shaders::finite_glsl, shaders::develop_frag}) {}

void Film::develop(const gl::Target& scene, GLuint framebuffer, Backdrop /*backdrop*/) {
  glBindVertexArray(no_vertices_.name());
  if (bloom_ > 0) {
    if (scene.size() != size_) resize(scene.size());
    spread_light(scene);
  }

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, scene.size().width, scene.size().height);
  develop_.use();
  develop_.set("halo", 1);
  develop_.set("bloom", bloom_);
  gl::bind_texture(1, (bloom_ > 0 ? levels_.front() : scene).texture());
  gl::bind_texture(0, scene.texture());
  gl::draw_screen();
}

void Film::resize(Size size) {
  levels_.clear();
  // Starting at a quarter of the size keeps bloom to a small part of a software-rendered frame.
  levels_.emplace_back(shrunk(size, 4), GL_RGBA16F);
  while (levels_.back().size().height >= 2 * smallest_level) {
    levels_.emplace_back(shrunk(levels_.back().size(), 2), GL_RGBA16F);
  }
  size_ = size;
}

/// Blurs down through the levels, then mixes each into the one before. No light is gained or lost.
void Film::spread_light(const gl::Target& scene) const {
  blur_.use();
  blur(scene, levels_.front(), 1);
  for (size_t level = 1; level < levels_.size(); ++level) blur(levels_[level - 1], levels_[level], 1);

  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, wider_share);
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  for (size_t level = levels_.size() - 1; level > 0; --level) blur(levels_[level], levels_[level - 1], 0.5F);
  glDisable(GL_BLEND);
}

/// `reach` is in the pixels of `from`.
void Film::blur(const gl::Target& from, const gl::Target& to, float reach) const {
  to.bind();
  gl::bind_texture(0, from.texture());
  blur_.set("reach", reach / glm::vec2(from.size().width, from.size().height));
  gl::draw_screen();
}

}  // namespace polymote::render

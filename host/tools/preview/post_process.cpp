#include "tools/preview/post_process.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/shaders.hpp"

namespace polymote::render {
namespace {

/// The halo's widest part comes from a level of about this height, so it is as wide at any resolution.
constexpr int smallest_level = 8;

/// How much of a level's halo comes from the wider ones.
constexpr float wider_share = 0.6F;

/// Filtered samples this far to each side weigh four pixels as 1, 3, 3, 1, which keeps a halo centred on its spark.
constexpr float tent_reach = 0.75F;

Size shrunk(Size size, int factor) { return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor}; }

glm::vec2 texel_of(const gl::Target& target) { return 1.0F / glm::vec2(target.size().width, target.size().height); }

}  // namespace

Film::Film(const View& view, Programs& programs)
    : bloom_(static_cast<float>(view.bloom)),
      pale_(*std::min_element(view.background.begin(), view.background.end()) > 0.5),
      programs_(programs),
      blur_(programs.of({shaders::screen_vert}, {shaders::blur_frag})) {}

void Film::set_aside(const gl::Target& scene) {
  const auto [width, height] = scene.size();
  if (!stage_ || stage_->size() != scene.size()) stage_.emplace(scene.size(), GL_RGBA16F);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, scene.framebuffer());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, stage_->framebuffer());
  glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  scene.bind();
  glClear(GL_COLOR_BUFFER_BIT);
}

void Film::develop(const gl::Target& particles, GLuint framebuffer, Backdrop backdrop) {
  glBindVertexArray(no_vertices_.name());
  if (bloom_ > 0) {
    if (particles.size() != size_) resize(particles.size());
    spread_light(particles, backdrop);
  }

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, particles.size().width, particles.size().height);
  gl::bind_texture(2, (halo_ ? *halo_ : particles).texture());
  const gl::Program& program = *variant_for(backdrop).develop;
  use(program, particles, backdrop);
  program.set("halo", 2);
  program.set("bloom", bloom_);
  gl::draw_screen();
}

const Film::Variant& Film::variant_for(Backdrop backdrop) {
  if (!variants_.contains(backdrop)) {
    const std::string choices =
        fmt::format("const bool staged = {}, straight = {}, blooms = {}, pale = {};\n", backdrop == Backdrop::stage,
                    backdrop == Backdrop::straight, bloom_ > 0, pale_);
    const auto program = [&](const char* main) {
      return programs_.of({shaders::screen_vert},
                          {choices.c_str(), shaders::finite_glsl, shaders::layers_glsl, shaders::tone_glsl, main});
    };
    variants_.emplace(backdrop, Variant{program(shaders::gather_frag), program(shaders::develop_frag)});
  }
  return variants_.at(backdrop);
}

/// For a program with layers.glsl.
void Film::use(const gl::Program& program, const gl::Target& particles, Backdrop backdrop) const {
  const bool staged = backdrop == Backdrop::stage;
  program.use();
  program.set("stage_layer", 1);
  gl::bind_texture(1, (staged ? stage_.value() : particles).texture());
  gl::bind_texture(0, particles.texture());
}

void Film::resize(Size size) {
  levels_.clear();
  levels_.emplace_back(shrunk(size, 4), GL_RGBA16F);
  while (levels_.back().size().height >= 2 * smallest_level) {
    levels_.emplace_back(shrunk(levels_.back().size(), 2), GL_RGBA16F);
  }
  halo_.emplace(shrunk(size, 2), GL_RGBA16F);
  size_ = size;
}

/// Blurs down through the levels, then mixes each into the one before. No light is gained or lost.
void Film::spread_light(const gl::Target& particles, Backdrop backdrop) {
  halo_->bind();
  const gl::Program& gather = *variant_for(backdrop).gather;
  use(gather, particles, backdrop);
  gather.set("reach", tent_reach * texel_of(particles));
  gl::draw_screen();

  blur_->use();
  blur(*halo_, levels_.front());
  for (size_t level = 1; level < levels_.size(); ++level) blur(levels_[level - 1], levels_[level]);

  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, wider_share);
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  for (size_t level = levels_.size() - 1; level > 0; --level) blur(levels_[level], levels_[level - 1]);
  glDisable(GL_BLEND);

  // Magnified as it is, the first level would show its texels round a bright spark.
  blur(levels_.front(), *halo_);
}

void Film::blur(const gl::Target& from, const gl::Target& to) const {
  to.bind();
  gl::bind_texture(0, from.texture());
  blur_->set("reach", texel_of(from));
  gl::draw_screen();
}

}  // namespace polymote::render

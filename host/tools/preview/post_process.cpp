#include "tools/preview/post_process.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gl/shaders.hpp"
#include "render/shaders.hpp"

namespace polymote::render {
namespace {

/// The halo's widest part comes from a level of about this height, so it is as wide at any resolution.
constexpr int smallest_level = 8;

/// How much of a level's halo comes from the wider ones.
constexpr float wider_weight = 0.6F;

/// Filtered samples this far to each side weigh four pixels as 1, 3, 3, 1, which keeps a halo centred on its spark.
constexpr float tent_reach = 0.75F;

Size shrunk(Size size, int factor) { return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor}; }

glm::vec2 texel_of(const gl::Target& target) { return 1.0F / glm::vec2(target.size.width, target.size.height); }

}  // namespace

PostProcess::PostProcess(const View& view, gl::ProgramCache& programs)
    : bloom_(static_cast<float>(view.bloom)),
      pale_(*std::min_element(view.background.begin(), view.background.end()) > 0.5),
      programs_(programs),
      blur_(programs.get({gl::shaders::screen_vert}, {shaders::blur_frag})) {}

void PostProcess::keep_backdrop(const gl::Target& scene) {
  if (!backdrop_ || backdrop_->size != scene.size) backdrop_.emplace(scene.size, gl::TargetFormat{GL_RGBA16F});
  backdrop_->bind();
  gl::blit(scene.framebuffer.name(), GL_COLOR_BUFFER_BIT, {{0, 0}, {scene.size.width, scene.size.height}});
}

void PostProcess::merge_backdrop(const gl::Target& scene) {
  const gl::Target& stage = backdrop_.value();
  copy(stage, scene.framebuffer.name(), "const bool merges = true, straight = false;\n");
  stage.bind();
  glClear(GL_COLOR_BUFFER_BIT);
}

void PostProcess::present(const gl::Target& picture, GLuint framebuffer, Backdrop backdrop) {
  copy(picture, framebuffer,
       backdrop == Backdrop::straight ? "const bool merges = false, straight = true;\n"
                                      : "const bool merges = false, straight = false;\n");
}

void PostProcess::copy(const gl::Target& from, GLuint to, const char* choices) {
  using namespace gl::shaders;
  programs_.get({screen_vert}, {choices, layers_glsl, tone_glsl, shaders::copy_frag})->use();
  glBindVertexArray(no_vertices_.name());
  glBindFramebuffer(GL_FRAMEBUFFER, to);
  glViewport(0, 0, from.size.width, from.size.height);
  gl::bind_texture(0, from.color);
  gl::draw_screen();
}

void PostProcess::tone_map(const gl::Target& particles, GLuint framebuffer, Backdrop backdrop) {
  glBindVertexArray(no_vertices_.name());
  if (bloom_ > 0) {
    if (particles.size != size_) resize(particles.size);
    render_bloom(particles, backdrop);
  }

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, particles.size.width, particles.size.height);
  gl::bind_texture(2, (halo_ ? *halo_ : particles).color);
  const gl::Program& program = *variant_for(backdrop).tone_map;
  use(program, particles, backdrop);
  program.set("halo", 2);
  program.set("bloom", bloom_);
  gl::draw_screen();
}

const PostProcess::Variant& PostProcess::variant_for(Backdrop backdrop) {
  if (!variants_.contains(backdrop)) {
    const std::string choices =
        fmt::format("const bool has_backdrop = {}, straight = {}, blooms = {}, pale = {};\n",
                    backdrop == Backdrop::stage, backdrop == Backdrop::straight, bloom_ > 0, pale_);
    const auto program = [&](const char* main) {
      return programs_.get({gl::shaders::screen_vert},
                           {choices.c_str(), gl::shaders::layers_glsl, gl::shaders::tone_glsl, main});
    };
    variants_.emplace(backdrop, Variant{program(shaders::downsample_frag), program(shaders::tone_map_frag)});
  }
  return variants_.at(backdrop);
}

/// For a program with layers.glsl.
void PostProcess::use(const gl::Program& program, const gl::Target& particles, Backdrop backdrop) const {
  const bool has_backdrop = backdrop == Backdrop::stage;
  program.use();
  program.set("backdrop_layer", 1);
  gl::bind_texture(1, (has_backdrop ? backdrop_.value() : particles).color);
  gl::bind_texture(0, particles.color);
}

void PostProcess::resize(Size size) {
  levels_.clear();
  levels_.emplace_back(shrunk(size, 4), gl::TargetFormat{GL_RGBA16F});
  while (levels_.back().size.height >= 2 * smallest_level) {
    levels_.emplace_back(shrunk(levels_.back().size, 2), gl::TargetFormat{GL_RGBA16F});
  }
  halo_.emplace(shrunk(size, 2), gl::TargetFormat{GL_RGBA16F});
  size_ = size;
}

/// Blurs down through the levels, then mixes each into the one before. No light is gained or lost.
void PostProcess::render_bloom(const gl::Target& particles, Backdrop backdrop) {
  halo_->bind();
  const gl::Program& downsample = *variant_for(backdrop).downsample;
  use(downsample, particles, backdrop);
  downsample.set("reach", tent_reach * texel_of(particles));
  gl::draw_screen();

  blur_->use();
  blur(*halo_, levels_.front());
  for (size_t level = 1; level < levels_.size(); ++level) blur(levels_[level - 1], levels_[level]);

  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, wider_weight);
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  for (size_t level = levels_.size() - 1; level > 0; --level) blur(levels_[level], levels_[level - 1]);
  glDisable(GL_BLEND);

  // Magnified as it is, the first level would show its texels round a bright spark.
  blur(levels_.front(), *halo_);
}

void PostProcess::blur(const gl::Target& from, const gl::Target& to) const {
  to.bind();
  gl::bind_texture(0, from.color);
  blur_->set("reach", texel_of(from));
  gl::draw_screen();
}

}  // namespace polymote::render

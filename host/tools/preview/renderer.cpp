#include "tools/preview/renderer.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "gl/blending.hpp"
#include "gl/particle_pass.hpp"
#include "tools/preview/glow.hpp"
#include "tools/preview/post_process.hpp"
#include "tools/preview/read_back.hpp"
#include "tools/preview/stage.hpp"
#include "tools/preview/stage_depth.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::render {
namespace {

bool has_soft_edges(const Layer& layer) { return layer.look().soft > 0; }

}  // namespace

struct Renderer::Passes {
  Passes(const View& shown, std::span<const EffectDescription* const> effects, Textures cache, Programs& programs,
         const DiagnosticSink& warn)
      : view(shown),
        looks(looks_of(effects)),
        textures(std::move(cache)),
        stage(shown, programs),
        particles(warn),
        film(shown, programs) {
    particles.add(effects, textures, programs);
  }

  View view;
  std::vector<const Look*> looks;
  Textures textures;
  Glow glow;
  Stage stage;
  ParticlePass particles;
  Film film;
  StageDepth stage_depth;
  std::optional<gl::Target> scene;  // in linear light
  std::vector<Layer> layers;        // of the frame in hand
};

Renderer::Renderer(const View& view, std::span<const EffectDescription* const> effects, const DiagnosticSink& warn)
    : warn_(warn),
      programs_(std::make_unique<Programs>()),
      passes_(std::make_unique<Passes>(view, effects, Textures(), *programs_, warn)) {}

Renderer::Renderer(const EffectDescription& effect, const DiagnosticSink& warn)
    : Renderer(read_scene(effect.file).view, std::array{&effect}, warn) {}

Renderer::~Renderer() = default;

void Renderer::reload(const View& view, std::span<const EffectDescription* const> effects) {
  passes_ = std::make_unique<Passes>(view, effects, passes_->textures.successor(), *programs_, warn_);
}

void Renderer::follow(std::span<const EffectDescription* const> copies) {
  std::vector<const Look*> looks = looks_of(copies);
  if (looks.size() != passes_->looks.size()) throw Error({}, "the renderer was given copies of other effects");
  LookCopies moves;
  for (size_t index = 0; index < looks.size(); ++index) moves[passes_->looks[index]] = looks[index];
  passes_->particles.follow(moves);
  passes_->looks = std::move(looks);
}

void Renderer::draw(const Shot& shot, Size size, unsigned framebuffer) {
  Passes& passes = *passes_;
  if (!passes.scene || passes.scene->size() != size) passes.scene.emplace(size, GL_RGBA16F, true);
  const gl::Target& scene = *passes.scene;
  Viewpoint viewpoint(passes.view, shot.camera, shot.time, size);
  passes.layers.clear();
  for (const Instance* instance : shot.instances) {
    for (size_t index = 0; index < instance->emitter_count(); ++index) {
      passes.layers.emplace_back(*instance, index, shot.share, shot.time);
    }
  }

  if (shot.backdrop == Backdrop::stage) {
    passes.glow.measure(passes.layers, passes.view.glow);
    passes.stage.draw(scene, viewpoint, shot.blocks);
    passes.film.set_aside(scene);
  } else {
    if (viewpoint.ground) viewpoint.ground->reflection = 0;
    scene.bind();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  }
  scene.bind();
  if (std::any_of(passes.layers.begin(), passes.layers.end(), has_soft_edges)) passes.stage_depth.copy(scene);
  {
    const Blending blending;
    passes.particles.draw(passes.layers, viewpoint);
  }
  passes.film.develop(scene, framebuffer, shot.backdrop);
  gl::check("drawing a frame");
}

Image Renderer::capture(const Shot& shot, Size size) {
  const gl::Target target(size, GL_RGBA8);
  draw(shot, size, target.framebuffer());
  Image image = read_back(target, shot.backdrop);
  passes_->particles.warn_of_gpu_overdraw(passes_->layers);
  return image;
}

Image Renderer::capture(const Instance& instance, Size size) {
  const std::array instances{&instance};
  return capture({.instances = instances, .camera = passes_->view.camera, .time = instance.played()}, size);
}

}  // namespace polymote::render

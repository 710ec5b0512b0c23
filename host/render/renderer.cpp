#include "render/renderer.hpp"

#include <optional>

#include "render/film.hpp"
#include "render/read_back.hpp"
#include "render/sprites.hpp"
#include "render/stage.hpp"

namespace polymote::render {

struct Renderer::Passes {
  View view;
  Stage stage;
  Sprites sprites;
  Film film;
  std::optional<gl::Target> scene;  // in linear light
};

Renderer::Renderer(const EffectDescription& effect, DiagnosticSink warn)
    : passes_(new Passes{effect.view, Stage(effect.view), Sprites(effect, std::move(warn)), Film(effect.view.bloom)}) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Shot& shot, Size size, unsigned framebuffer) {
  Passes& passes = *passes_;
  if (!passes.scene || passes.scene->size() != size) passes.scene.emplace(size, GL_RGBA16F, true);
  const gl::Target& scene = *passes.scene;
  const Viewpoint viewpoint(passes.view, shot.camera, shot.time, size);

  if (shot.backdrop == Backdrop::stage) {
    passes.stage.draw(scene, viewpoint, measure_glow(*shot.instances.front()));
    passes.film.set_aside(scene);
  } else {
    scene.bind();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  }
  scene.bind();
  for (const Instance* instance : shot.instances) passes.sprites.draw(*instance, viewpoint);
  passes.film.develop(scene, framebuffer, shot.backdrop);
  gl::check("drawing a frame");
}

Image Renderer::capture(const Shot& shot, Size size) {
  const gl::Target target(size, GL_RGBA8);
  draw(shot, size, target.framebuffer());
  return read_back(target, shot.backdrop);
}

Image Renderer::capture(const Instance& instance, Size size) {
  const std::array instances{&instance};
  return capture({.instances = instances, .camera = passes_->view.camera, .time = instance.played()}, size);
}

}  // namespace polymote::render

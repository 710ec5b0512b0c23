#include "render/renderer.hpp"

#include <algorithm>
#include <optional>

#include "render/film.hpp"
#include "render/sprites.hpp"
#include "render/stage.hpp"

namespace polymote::render {
namespace {

void flip_rows(Image& image) {
  const ptrdiff_t row = ptrdiff_t{image.size.width} * Image::channels;
  for (auto top = image.pixels.begin(), bottom = image.pixels.end() - row; top < bottom; top += row, bottom -= row) {
    std::swap_ranges(top, top + row, bottom);
  }
}

}  // namespace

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

void Renderer::draw(const Instance& instance, const Camera& camera, Size size, unsigned framebuffer) {
  Passes& passes = *passes_;
  if (!passes.scene || passes.scene->size() != size) passes.scene.emplace(size, GL_RGBA16F, true);
  const gl::Target& scene = *passes.scene;
  const Viewpoint viewpoint(passes.view, camera, instance.time(), size);

  passes.stage.draw(scene, viewpoint, measure_glow(instance));
  scene.bind();
  passes.sprites.draw(instance, viewpoint);
  passes.film.develop(scene, framebuffer);
  gl::check("drawing a frame");
}

Image Renderer::capture(const Instance& instance, Size size) {
  const gl::Target target(size, GL_RGBA8);
  draw(instance, passes_->view.camera, size, target.framebuffer());

  Image image{size, std::vector<uint8_t>(size.area() * Image::channels)};
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());
  gl::check("reading the picture");
  flip_rows(image);
  return image;
}

}  // namespace polymote::render

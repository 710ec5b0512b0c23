// The public Renderer: each call passes through the host's gate to a painter, which the first one makes.
#include <polymote/renderer.hpp>

#include "gl/game/painter.hpp"
#include "gl/gpu/open.hpp"

namespace polymote {
namespace {

template <class Work>
bool paint(Host& host, std::unique_ptr<draw::Painter>& painter, Work work) {
  api::HostState& world = (*host.get());
  return world.guard.call([&] {
    if (!painter) painter = draw::Painter::make(world);
    painter->context().require_current();
    work(*painter);
  });
}

}  // namespace

Renderer::Renderer(Host& host) noexcept : host_(host) {
  (*host.get()).runtime.options.open_gpu = [] { return render::gpu::open(); };
}

Renderer::~Renderer() {
  if (!painter_ || painter_->context().is_current()) return;
  const render::gl::Abandonment abandonment;
  painter_.reset();
}

bool Renderer::prepare(EffectId effect, const DrawOptions& options) {
  return paint(host_, painter_, [&](draw::Painter& painter) { painter.prepare(effect, options); });
}

bool Renderer::draw(const float* view, const float* projection, const DrawOptions& options) {
  return paint(host_, painter_, [&](draw::Painter& painter) { painter.draw(view, projection, options); });
}

}  // namespace polymote

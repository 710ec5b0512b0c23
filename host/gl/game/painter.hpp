// What a public Renderer holds, and the course of its calls.
#pragma once

#include <polymote/renderer.hpp>

#include <list>
#include <memory>
#include <vector>

#include "gl/game/borrowed_state.hpp"
#include "gl/game/canvas.hpp"
#include "gl/game/prepared_effects.hpp"
#include "runtime/api/host.hpp"

namespace polymote::draw {

/// Its members throw what the gate turns into messages, so they are called through it. Its destructor does not use the
/// world, and deletes only objects that are not bound.
class Painter {
 public:
  /// For the current context.
  static std::unique_ptr<Painter> make(api::HostState& world);

  const Context& context() const { return context_; }

  void prepare(EffectId effect, const DrawOptions& options);
  void draw(const float* view, const float* projection, const DrawOptions& options);

 private:
  struct Chosen {
    const api::Playing* playing;
    double depth;
  };

  Painter(api::HostState& world, Context context);

  template <class Work>
  void borrow(const Destination& destination, Work work);
  template <class Work>
  void paint(const BorrowedState& state, const Destination& destination, bool soft, Work work);
  void choose(const DrawOptions& options, const render::Viewpoint& viewpoint);
  void gather_layers();
  Canvas& canvas_for(const Layout& layout);
  void note(const Diagnostic& warning);

  api::HostState& world_;
  const Context context_;
  render::Programs programs_;
  render::ParticlePass pass_;
  PreparedEffects effects_{pass_, programs_};
  std::list<std::pair<Layout, Canvas>> canvases_;

  // The call in hand.
  std::vector<Chosen> chosen_;
  std::vector<render::Layer> layers_;
  std::vector<api::ApiError> messages_;
};

}  // namespace polymote::draw

#include "gl/game/painter.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <tuple>

#include "gl/game/game_camera.hpp"
#include "gl/gpu/layer_fields.hpp"

namespace polymote::draw {
namespace {

bool may_show(const render::Layer& layer) {
  if (layer.emitter.particles.size() > 0 || render::gpu::holds(layer)) return true;
  const Trails* const trails = layer.emitter.trails;
  for (size_t slice = 0; trails != nullptr && slice < trails->slice_count(); ++slice) {
    if (!trails->heads(slice).empty()) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Painter> Painter::make(api::HostState& world) {
  const Context context;
  const BorrowedState state(context, false);
  return std::unique_ptr<Painter>(new Painter(world, context));
}

Painter::Painter(api::HostState& world, Context context)
    : world_(world), context_(std::move(context)), pass_([this](const Diagnostic& warning) { note(warning); }) {}

/// Messages wait until the game has its state back, since its callback may use OpenGL.
template <class Work>
void Painter::borrow(const Destination& destination, Work work) {
  const auto tell = [](Painter* painter) {
    for (const api::ApiError& message : painter->messages_)
      painter->world_.guard.send(message.diagnostic(), message.code);
    painter->messages_.clear();
  };
  const std::unique_ptr<Painter, decltype(tell)> tell_afterwards(this, tell);
  const BorrowedState state(context_, destination.reversed_depth);
  effects_.drop_stale(world_);
  work(state);
}

/// `work` draws particles.
template <class Work>
void Painter::paint(const BorrowedState& state, const Destination& destination, bool soft, Work work) {
  Canvas& canvas = canvas_for(destination.layout);
  if (soft) canvas.copy_depth(destination);
  if (destination.linear) return work();
  canvas.begin_layer(destination);
  work();
  state.replace_colors();
  canvas.end_layer(destination, programs_);
}

void Painter::prepare(EffectId effect, const DrawOptions& options) {
  const api::LoadedEffect& loaded = world_.effect(effect.id());
  const Destination destination(context_, options);
  borrow(destination, [&](const BorrowedState& state) {
    const PreparedEffects::Entry* const known = effects_.find(loaded);
    const PreparedEffects::Entry& entry = known != nullptr ? *known : effects_.add(loaded);
    if (entry.failure) return messages_.push_back(*entry.failure);
    if (destination.fault != nullptr || destination.region.empty()) return;
    const bool soft =
        std::any_of(entry.looks.begin(), entry.looks.end(), [](const Look* look) { return look->soft > 0; });
    paint(state, destination, soft, [&] { pass_.rehearse(entry.looks, render::Viewpoint()); });
  });
}

void Painter::draw(const float* view, const float* projection, const DrawOptions& options) {
  const Destination destination(context_, options);
  if (destination.fault != nullptr) throw api::ApiError{PM_ERROR_BAD_ARGUMENT, destination.fault};
  // A minimised window has no shape, and so its projection may well hold NaN.
  if (destination.region.empty()) return;
  const render::Viewpoint viewpoint = viewpoint_of(view, projection, destination);

  borrow(destination, [&](const BorrowedState& state) {
    choose(options, viewpoint);
    gather_layers();
    if (std::none_of(layers_.begin(), layers_.end(), may_show)) return;
    const bool soft = std::any_of(layers_.begin(), layers_.end(),
                                  [](const render::Layer& layer) { return layer.look().soft > 0 && may_show(layer); });
    paint(state, destination, soft, [&] { pass_.draw(layers_, viewpoint); });
  });
}

// From the farthest origin to the nearest, and then in the order of play.
void Painter::choose(const DrawOptions& options, const render::Viewpoint& viewpoint) {
  chosen_.clear();
  const auto add = [&](const api::Playing& playing) {
    const auto [x, y, z] = playing.here.position;
    const double depth = glm::dot(glm::dvec3(x, y, z), glm::dvec3(viewpoint.forward));
    chosen_.push_back({&playing, std::isnan(depth) ? 0 : depth});
  };
  if (!options.instances) std::for_each(world_.instances.begin(), world_.instances.end(), add);
  for (const InstanceId id : options.instances.value_or(std::span<const InstanceId>())) {
    try {
      add(world_.playing(id.id()));
    } catch (const api::ApiError& refusal) {
      messages_.push_back(refusal);
    }
  }
  const auto key = [](const Chosen& one) { return std::tuple(-one.depth, one.playing->id); };
  std::sort(chosen_.begin(), chosen_.end(), [&](const Chosen& a, const Chosen& b) { return key(a) < key(b); });
  const auto same = [](const Chosen& a, const Chosen& b) { return a.playing == b.playing; };
  chosen_.erase(std::unique(chosen_.begin(), chosen_.end(), same), chosen_.end());
}

void Painter::gather_layers() {
  layers_.clear();
  for (const Chosen& chosen : chosen_) {
    const api::Playing& playing = *chosen.playing;
    const PreparedEffects::Entry* entry = effects_.find(*playing.effect);
    if (entry == nullptr) {
      entry = &effects_.add(*playing.effect);
      if (entry->failure) messages_.push_back(*entry->failure);
    }
    if (entry->failure) continue;
    try {
      api::require_reachable(*playing.effect);
    } catch (const api::ApiError& refusal) {
      messages_.push_back(refusal);
      continue;
    }

    const Instance& instance = *playing.instance;
    const double lag = (1 - playing.alpha()) / instance.description().steps_per_second;
    for (size_t index = 0; index < instance.emitter_count(); ++index) {
      layers_.emplace_back(instance, index, playing.alpha(), std::max(instance.played() - lag, 0.0));
    }
  }
}

// A game may draw into several kinds of framebuffer in each frame.
Canvas& Painter::canvas_for(const Layout& layout) {
  for (auto& [known, canvas] : canvases_) {
    if (known == layout) return canvas;
  }
  return canvases_.emplace_back(layout, Canvas()).second;
}

// A warning is about an emitter, and quotes its line from the effect's own copy of the file.
void Painter::note(const Diagnostic& warning) {
  for (const Chosen& chosen : chosen_) {
    api::CompiledEffect& edition = *chosen.playing->effect->compiled;
    const auto& emitters = edition.description().emitters;
    const auto is_meant = [&](const EmitterDescription& emitter) { return emitter.where.file == warning.where.file; };
    if (std::none_of(emitters.begin(), emitters.end(), is_meant)) continue;
    return messages_.push_back({PM_ERROR_NONE, edition.files->quoted(warning)});
  }
}

}  // namespace polymote::draw

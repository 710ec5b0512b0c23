#include "gl/sprites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gl/gpu/layer_fields.hpp"
#include "gl/gpu/particles.hpp"

namespace polymote::render {
namespace {

constexpr size_t texels_a_record = sizeof(SpriteRecord) / sizeof(glm::vec4);

void make_room(std::vector<uint32_t>& values, size_t count) {
  if (values.size() < count) values.resize(count);
}

}  // namespace

Sprites::Sprites(DiagnosticSink warn) : warn_(std::move(warn)), max_sprites_(Stream::max_texels() / texels_a_record) {}

// A group that gains a look gets new brushes, so that it stays as few draws as it can, whatever has left it since.
void Sprites::add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs) {
  std::vector<Styled> changed;
  std::set<const EffectDescription*> seen;
  std::set<size_t> grown;
  for (const EffectDescription* effect : effects) {
    if (!seen.insert(effect).second) continue;
    for (const EmitterDescription& emitter : effect->emitters) {
      changed.emplace_back(&emitter.look, style_for(emitter.look, effect->params, textures));
      grown.insert(changed.back().second.group);
    }
  }
  for (const auto& [look, style] : styles_) {
    if (style.group != no_group && grown.contains(style.group)) changed.emplace_back(look, style);
  }
  std::sort(changed.begin(), changed.end(),
            [](const Styled& a, const Styled& b) { return a.second.rank < b.second.rank; });
  deal_brushes(changed, programs);
  members_.resize(groups_.size());
  for (auto& [look, style] : changed) styles_.insert_or_assign(look, std::move(style));
}

Sprites::Style Sprites::style_for(const Look& look, std::span<const Param> params, Textures& textures) {
  Style style{.rank = next_rank_++};
  if (look.align == Align::beam) return style;
  Material material{textures.of(look.texture, look.texture_where, look.blend)};
  if (!look.shader.empty()) material.shader.emplace(*textures.files, look.shader, params);
  style.material = std::make_shared<Material>(std::move(material));
  if (!look.sort_group.empty()) {
    style.group = groups_.try_emplace({look.sort_group, look.sort}, groups_.size()).first->second;
  }
  return style;
}

void Sprites::deal_brushes(std::span<Styled> looks, Programs& programs) {
  std::map<size_t, std::shared_ptr<Brush>> latest;  // by group
  std::vector<Brush*> made;
  for (auto& [look, style] : looks) {
    if (!style.material) continue;
    std::shared_ptr<Brush>& brush = latest[style.group];
    if (style.group == no_group || !brush || !brush->has_room_for(*look)) {
      brush = std::make_shared<Brush>();
      made.push_back(brush.get());
    }
    style.brush = brush;
    style.slot = brush->add(*look, *style.material);
  }
  for (Brush* brush : made) brush->compile(programs);
}

Sprites::Style& Sprites::style_of(const Layer& layer) {
  const auto found = styles_.find(&layer.look());
  if (found == styles_.end()) throw Error(layer.emitter.description.where, "the renderer was not given this effect");
  return found->second;
}

std::span<const Sprites::Batch> Sprites::prepare(std::span<const Layer> layers, const Viewpoint& viewpoint) {
  gather(layers);
  size_t particles = 0;
  for (const Layer& layer : layers) particles += layer.emitter.particles.size();
  const size_t room = std::min(particles, max_sprites_) + record_padding;
  if (particles > 0) {
    records_ = record_stream_.open<SpriteRecord>(room);
    rows_in_order_ = order_stream_.open<uint32_t>(room);
  }
  written_ = 0;
  runs_.clear();
  piles_used_ = 0;
  for (Batch& batch : batches_) {
    states_.clear();
    batch.first_run = runs_.size();
    const auto held = std::ranges::find_if(batch.layers, [](const Layer* layer) { return gpu::holds(*layer); });
    held != batch.layers.end() ? fill_on_gpu(batch, **held, viewpoint) : fill(batch, viewpoint);
    batch.end_run = runs_.size();
  }
  record_stream_.close();
  order_stream_.close();
  return batches_;
}

void Sprites::gather(std::span<const Layer> layers) {
  for (auto& members : members_) members.clear();
  for (const Layer& layer : layers) {
    if (const size_t group = style_of(layer).group; group != no_group) members_[group].push_back(&layer);
  }
  batches_.clear();
  layers_.clear();
  layers_.reserve(layers.size());  // The batches point into it.
  for (const Layer& layer : layers) {
    const size_t first = layers_.size();
    if (const size_t group = style_of(layer).group; group == no_group) {
      layers_.push_back(&layer);
    } else if (members_[group].front() == &layer) {
      layers_.insert(layers_.end(), members_[group].begin(), members_[group].end());
    } else {
      continue;
    }
    batches_.push_back({std::span(layers_).subspan(first), layer.look().sort != Sort::none});
  }
}

void Sprites::fill(const Batch& batch, const Viewpoint& viewpoint) {
  batch_start_ = written_;
  for (const Layer* layer : batch.layers) {
    const Style& style = style_of(*layer);
    if (style.brush == nullptr || layer->emitter.particles.size() == 0) continue;
    const size_t offset = written_ - batch_start_;
    const size_t count = write(*layer, style, viewpoint);
    const uint32_t state = state_for(*layer, style);
    if (batch.layers.size() > 1) {
      make_room(state_indices_, offset + count);
      std::fill_n(state_indices_.data() + offset, count, state);
    }
    if (layer->look().sort == Sort::birth) {
      const uint32_t mask = tie_mask(batch.layers.size());
      const int64_t* const ids = layer->emitter.particles.ids().data();
      make_room(ids_, offset + count);
      std::transform(ids, ids + count, ids_.data() + offset,
                     [=](int64_t id) { return static_cast<uint32_t>(id) & mask; });
    }
    written_ += count;
  }
  const size_t count = written_ - batch_start_;
  if (count == 0) return;
  if (batch.sorted) sort(batch, batch_start_, count);
  add_runs(batch_start_, count);
}

// Only the GPU knows where one state's sprites would give way to another's, so each state is sorted and drawn apart.
void Sprites::fill_on_gpu(const Batch& batch, const Layer& held, const Viewpoint& viewpoint) {
  constexpr uint32_t unseen = UINT32_MAX;
  make_room(state_indices_, batch.layers.size());
  std::ranges::transform(batch.layers, state_indices_.begin(), [&](const Layer* layer) {
    const Style& style = style_of(*layer);
    const bool shows = style.brush != nullptr && (gpu::holds(*layer) || layer->emitter.particles.size() > 0);
    return shows ? state_for(*layer, style) : unseen;
  });
  for (uint32_t state = 0; state < states_.size(); ++state) {
    pile_members_.clear();
    for (uint32_t i = 0; i < batch.layers.size(); ++i) {
      if (state_indices_[i] == state) pile_members_.push_back({batch.layers[i], style_of(*batch.layers[i]).slot, i});
    }
    if (piles_used_ == piles_.size()) piles_.emplace_back();
    gpu::Pile& pile = piles_[piles_used_++];
    pile.fill(held, pile_members_, viewpoint, max_sprites_);
    runs_.push_back({.state = states_[state], .pile = &pile});
    for (const auto& member : pile_members_) {
      if (member.crowded || member.cut) warn_of_cut(*member.layer, member.crowded, pile.limit(), std::nullopt);
    }
  }
}

void Sprites::warn_of_gpu_overdraw(std::span<const Layer> layers) {
  for (const Layer& layer : layers) {
    if (gpu::holds(layer) && gpu::Particles::of(*layer.emitter.gpu).crowded())
      warn_of_cut(layer, true, 0, std::nullopt);
  }
}

void Sprites::warn_of_cut(const Layer& layer, bool crowded, size_t limit, std::optional<size_t> drawn) {
  if (std::exchange(style_of(layer).warned, true) || !warn_) return;
  const EmitterDescription& emitter = layer.emitter.description;
  const std::string fault = crowded ? fmt::format("cover the picture more than {} times over", max_overdraw)
                                    : fmt::format("pass this OpenGL driver's {} a frame", limit);
  warn_({Severity::warning, emitter.where,
         fmt::format("the sprites of '{}' {}, so only {} of {} are drawn; make them {}", emitter.name, fault,
                     drawn ? std::to_string(*drawn) : "some", layer.emitter.alive,
                     crowded ? "smaller or fewer" : "fewer")});
}

size_t Sprites::write(const Layer& layer, const Style& style, const Viewpoint& viewpoint) {
  const ParticleBuffer& particles = layer.emitter.particles;
  const size_t offset = written_ - batch_start_;
  const size_t rows = std::min(particles.size(), max_sprites_ - written_);
  make_room(keys_, offset + rows + record_padding);
  const size_t count = write_records(layer, rows, style.slot, viewpoint, records_ + written_, keys_.data() + offset);
  if (count < particles.size()) warn_of_cut(layer, count < rows, max_sprites_, count);
  return count;
}

/// Layers share a state unless their brushes differ, or their shaders need different params or times.
uint32_t Sprites::state_for(const Layer& layer, const Style& style) {
  const std::optional<UserShader>& shader = style.material->shader;
  const std::span<const double> params = shader ? layer.params : std::span<const double>();
  const bool timed = shader && shader->uses_time();
  const auto suits = [&](const State& state) {
    return state.brush == style.brush.get() && (!timed || !state.time || *state.time == layer.shader_time) &&
           (params.empty() || state.params.empty() ||
            std::equal(params.begin(), params.end(), state.params.begin(), state.params.end()));
  };
  const auto index = static_cast<size_t>(std::find_if(states_.begin(), states_.end(), suits) - states_.begin());
  if (index == states_.size()) states_.push_back({style.brush.get()});
  if (!params.empty()) states_[index].params = params;
  if (timed) states_[index].time = layer.shader_time;
  return static_cast<uint32_t>(index);
}

void Sprites::sort(const Batch& batch, size_t first, size_t count) {
  order_.reset(static_cast<uint32_t>(first), count);
  const bool by_birth = batch.layers.front()->look().sort == Sort::birth;
  if (by_birth) order_.sort_by(ids_.data());
  if (!by_birth || batch.layers.size() > 1) order_.sort_by(keys_.data());
  std::copy(order_.rows().begin(), order_.rows().end(), rows_in_order_ + first);
}

void Sprites::add_runs(size_t first, size_t count) {
  if (states_.size() == 1) {
    runs_.push_back({states_.front(), first, count});
    return;
  }
  uint32_t last = UINT32_MAX;
  for (size_t place = 0; place < count; ++place) {
    const uint32_t state = state_indices_[order_.rows()[place] - first];
    if (std::exchange(last, state) != state) runs_.push_back({states_[state], first + place, 0});
    ++runs_.back().count;
  }
}

void Sprites::draw(const Batch& batch, const Viewpoint& viewpoint, bool mirrored) {
  if (batch.first_run == batch.end_run) return;
  record_stream_.bind(unit::records);
  order_stream_.bind(unit::order);
  for (const Run& run : std::span(runs_).subspan(batch.first_run, batch.end_run - batch.first_run)) {
    draw(run, viewpoint, batch.sorted, mirrored);
  }
}

void Sprites::draw(const Run& run, const Viewpoint& viewpoint, bool sorted, bool mirrored) {
  const gl::Program& program = run.state.brush->use(run.state.params);
  viewpoint.apply(program);
  program.set("pm_sorted", static_cast<int>(sorted));
  program.set("pm_mirrored", static_cast<int>(mirrored));
  program.set("pm_time", static_cast<float>(run.state.time.value_or(0)));
  run.pile != nullptr ? run.pile->draw(quads_) : quads_.draw(run.first, run.count);
}

void Sprites::rehearse(const Look& look, const Viewpoint& viewpoint) {
  Brush* const brush = styles_.at(&look).brush.get();
  if (brush == nullptr) return;
  *record_stream_.open<SpriteRecord>(1) = {};
  *order_stream_.open<uint32_t>(1) = 0;
  record_stream_.close();
  order_stream_.close();
  record_stream_.bind(unit::records);
  order_stream_.bind(unit::order);
  draw({{brush}, 0, 1}, viewpoint, false, false);
}

}  // namespace polymote::render

#include "runtime/draw/draw_list_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace polymote::drawing {
namespace {

template <class Item>
Item* with_room(std::vector<Item>& items, size_t count) {
  if (items.size() < count) items.resize(count);
  return items.data();
}

bool has_sprites(const DrawItem* item) {
  return item->loaded.sprites && (item->emitter.particles.size() > 0 || is_on_gpu(*item));
}

/// Null if all the items' particles are on the CPU.
const GpuParticles* any_on_gpu(std::span<DrawItem* const> items) {
  const auto found = std::ranges::find_if(items, [](const DrawItem* item) { return is_on_gpu(*item); });
  return found != items.end() ? (*found)->emitter.gpu : nullptr;
}

size_t param_count(const pm_material& material) {
  size_t count = 0;
  for (const pm_material* part : std::span(material.parts, material.part_count)) count += part->param_count;
  return count;
}

bool same_state(const pm_draw_command& a, const pm_draw_command& b) {
  if (a.material != b.material || a.kind != b.kind || a.time != b.time) return false;
  if (a.params == nullptr || b.params == nullptr) return a.params == b.params;
  return std::equal(a.params, a.params + param_count(*a.material), b.params);
}

}  // namespace

void DrawListBuilder::Pass::add(const pm_draw_command& state, size_t first, size_t count) {
  if (count == 0) return;
  if (commands.empty() || !same_state(commands.back(), state)) {
    commands.emplace_back(state).first = static_cast<uint32_t>(first);
  }
  commands.back().count += static_cast<uint32_t>(count);
}

pm_draw_list DrawListBuilder::Pass::finish(std::span<const pm_sprite> sprites) {
  std::ranges::transform(commands, with_room(pointers, commands.size()), [](const auto& command) { return &command; });
  const std::span<const pm_ribbon_vertex> vertices = ribbons.vertices();
  return {pointers.data(), commands.size(), sprites.data(), sprites.size(), vertices.data(), vertices.size(), true};
}

pm_draft_draw_list& DrawListBuilder::build(std::span<DrawItem> items, const Viewpoint& viewpoint,
                                           const BuildOptions& options) {
  viewpoint_ = viewpoint;
  options_ = options;
  for (Pass& pass : passes_) {
    pass.commands.clear();
    pass.ribbons.clear();
  }
  plan(items);
  gather_additive_draws();

  const size_t count = count_sprites();
  sprites_ = options.allocate_sprites && count > 0 ? options.allocate_sprites(count) : with_room(own_sprites_, count);
  written_ = 0;
  device_sprites_.clear();
  for (const Draw& draw : draws_) draw.shape == Shape::sprites ? add_sprites(draw.items) : add_ribbons(draw);
  finish_records();
  return result_ = {passes_[0].finish({sprites_, count}), passes_[1].finish({sprites_, count}), device_sprites_.data()};
}

// A sort group is drawn in the place of its first member, even while that has no particles.
void DrawListBuilder::plan(std::span<DrawItem> items) {
  params_.clear();
  for (auto& members : groups_) members.clear();
  for (DrawItem& item : items) {
    const LoadedLook& look = item.loaded;
    if (look.group != LoadedLook::no_group) with_room(groups_, look.group + 1)[look.group].push_back(&item);
    item.first_param = params_.size();
    if (!look.shader) continue;
    for (const size_t index : look.shader->params_used())
      params_.push_back(static_cast<float>(item.instance.params()[index]));
  }
  draws_.clear();
  ordered_.clear();
  ordered_.reserve(items.size());  // The draws point into it.
  for (DrawItem& item : items) {
    const size_t first = ordered_.size();
    if (const size_t group = item.loaded.group; group == LoadedLook::no_group) {
      ordered_.push_back(&item);
    } else if (groups_[group].front() == &item) {
      ordered_.insert(ordered_.end(), groups_[group].begin(), groups_[group].end());
    }
    plan(std::span(ordered_).subspan(first));
  }
}

void DrawListBuilder::plan(std::span<DrawItem* const> together) {
  const auto add = [&](Shape shape, std::span<DrawItem* const> items, const SharedMaterial& material) {
    const auto adds = [](const DrawItem* item) { return item->look().blend == Blend::additive; };
    draws_.push_back({shape, items, material.get(), std::ranges::all_of(items, adds), {draws_.size(), draws_.size()}});
  };
  for (DrawItem* const& item : together) {
    const Trails* const trails = item->emitter.trails;
    if (trails != nullptr && !trails->empty()) add(Shape::trail, {&item, 1}, item->loaded.trail);
    if (item->loaded.beam && item->emitter.particles.size() > 0) add(Shape::beam, {&item, 1}, item->loaded.beam);
  }
  if (std::ranges::any_of(together, has_sprites)) add(Shape::sprites, together, together[0]->loaded.sprites);
}

// Additive draws commute. So within each unbroken run of them, a draw moves up to the first one with its material. That
// one must be another instance's, so that an effect alone is rounded in its file's order.
void DrawListBuilder::gather_additive_draws() {
  distinct_.clear();
  for (Draw& draw : draws_) {
    const auto first = std::ranges::find(distinct_, draw.material, &Draw::material);
    if (!draw.additive) {
      distinct_.clear();
    } else if (first == distinct_.end()) {
      distinct_.push_back(&draw);
    } else if (&(*first)->items[0]->instance != &draw.items[0]->instance) {
      draw.order.first = (*first)->order.first;
    }
  }
  std::ranges::sort(draws_, {}, &Draw::order);
}

size_t DrawListBuilder::count_sprites() {
  size_t count = 0;
  for (const Draw& draw : draws_) {
    if (draw.shape != Shape::sprites || any_on_gpu(draw.items) != nullptr) continue;
    for (DrawItem* item : draw.items)
      count += item->rows = std::min(item->emitter.particles.size(), options_.max_sprites - count);
  }
  return count;
}

pm_draw_command DrawListBuilder::state_of(const DrawItem& item, const pm_material& material, bool shaded) const {
  const std::optional<UserShader>& shader = item.loaded.shader;
  pm_draw_command state{.kind = material.kind, .material = &material};
  if (shaded && shader && shader->uses_time()) state.time = item.shader_time;
  if (shaded && shader && !shader->params_used().empty()) state.params = &params_[item.first_param];
  return state;
}

// An item without a shader suits any state of its mixed material, so the items with shaders choose first.
void DrawListBuilder::assign_states(std::span<DrawItem* const> items) {
  states_.clear();
  for (const bool shaded : {true, false}) {
    for (DrawItem* item : items) {
      const LoadedLook& look = item->loaded;
      if (look.shader.has_value() != shaded || !has_sprites(item)) continue;
      const pm_draw_command own = state_of(*item, options_.mix_materials ? *look.mixed : *look.sprites, true);
      const auto suits = [&](const pm_draw_command& state) {
        return shaded ? same_state(state, own) : state.material == own.material;
      };
      item->state = static_cast<uint32_t>(std::ranges::find_if(states_, suits) - states_.begin());
      item->part = options_.mix_materials ? look.part : 0;
      if (item->state == states_.size()) states_.push_back(own);
    }
  }
}

void DrawListBuilder::add_ribbons(const Draw& draw) {
  const DrawItem& item = *draw.items[0];
  for (Pass& pass : passes()) {
    RibbonMesh& mesh = pass.ribbons;
    const size_t first = mesh.vertices().size();
    mesh.start(viewpoint_, &pass == passes_.data() ? std::nullopt : options_.mirror_height,
               draw.material->cross_section);
    draw.shape == Shape::beam ? trace_beam(item, paths_, mesh) : trace_trails(item, viewpoint_, paths_, mesh);
    pass.add(state_of(item, *draw.material, draw.shape == Shape::beam), first, mesh.vertices().size() - first);
    if (!mesh.overdrawn() || std::exchange(item.loaded.warned_of_ribbons, true)) continue;
    warn(item,
         fmt::format("the ribbons of '{}' cover the picture more than {} times over, so only some are drawn; make "
                     "them narrower or fewer",
                     item.emitter.description.name, max_overdraw));
  }
}

// Sorting comes first, so that each record is written once, straight to its place.
void DrawListBuilder::add_sprites(std::span<DrawItem* const> items) {
  assign_states(items);
  if (const GpuParticles* particles = any_on_gpu(items)) return add_gpu_sprites(items, particles->gpu);
  size_t count = 0;
  for (const DrawItem* item : items) count += item->rows;
  const uint32_t* const places = items[0]->look().sort != Sort::none ? sort(items, count) : nullptr;

  size_t offset = 0;
  for (const DrawItem* item : items) {
    if (!has_sprites(item)) continue;
    const size_t shown =
        write_records(*item, viewpoint_, sprites_ + written_, places != nullptr ? places + offset : nullptr);
    if (shown < item->emitter.particles.size()) warn_of_cut(*item, shown < item->rows, options_.max_sprites, shown);
    offset += item->rows;
  }
  if (states_.size() > 1) {
    add_runs(items, places, count);
  } else {
    for (Pass& pass : passes()) pass.add(states_[0], written_, count);
  }
  written_ += count;
}

// Only the GPU knows where one state's sprites would give way to another's, so each state is sorted and drawn apart.
void DrawListBuilder::add_gpu_sprites(std::span<DrawItem* const> items, const std::shared_ptr<Gpu>& gpu) {
  const size_t limit = std::min(options_.max_sprites, gpu->device()->max_buffer_bytes / sizeof(pm_sprite));
  for (uint32_t state = 0; state < states_.size(); ++state) {
    members_.clear();
    for (const DrawItem* item : items) {
      if (has_sprites(item) && item->state == state) members_.push_back({item});
    }
    const size_t index = device_sprites_.size();
    std::shared_ptr<void>& batch = with_room(gpu->sprite_batches, index + 1)[index];
    if (!batch) batch = std::make_shared<GpuSpriteBatch>(*gpu);
    device_sprites_.push_back(static_cast<GpuSpriteBatch*>(batch.get())->fill(members_, viewpoint_, limit));
    states_[state].kind = PM_DRAFT_DRAW_DEVICE_SPRITES;
    for (Pass& pass : passes()) pass.add(states_[state], index, 1);
    for (const auto& [item, overdrawn, over_limit] : members_) {
      if (overdrawn || over_limit) warn_of_cut(*item, overdrawn, limit);
    }
  }
}

const uint32_t* DrawListBuilder::sort(std::span<DrawItem* const> items, size_t count) {
  const bool by_birth = items[0]->look().sort == Sort::birth;
  const bool by_ids_alone = by_birth && items.size() == 1;
  uint32_t* keys = with_room(keys_, count + key_padding);
  uint32_t* ties = with_room(ties_, count);
  for (const DrawItem* item : items) {
    if (item->rows == 0) continue;
    if (!by_ids_alone) write_sort_keys(*item, viewpoint_, std::exchange(keys, keys + item->rows));
    if (!by_birth) continue;
    const auto tie = [mask = tie_mask(items.size())](int64_t id) { return static_cast<uint32_t>(id) & mask; };
    ties = std::ranges::transform(item->emitter.particles.ids().first(item->rows), ties, tie).out;
  }
  const std::span all_ties(ties_.data(), ties);
  return (by_ids_alone ? sorter_.places(all_ties) : sorter_.places({keys_.data(), count}, all_ties)).data();
}

// A command for each run of sprites that have the same state.
void DrawListBuilder::add_runs(std::span<DrawItem* const> items, const uint32_t* places, size_t count) {
  uint32_t* const state_at = keys_.data();
  for (const DrawItem* item : items) {
    for (size_t row = 0; row < item->rows; ++row) state_at[*places++] = item->state;
  }
  uint32_t* const ends = ties_.data();
  size_t runs = 0;
  for (uint32_t place = 1; place <= count; ++place) {  // It has no branch, since the changes cannot be predicted.
    ends[runs] = place;
    runs += static_cast<size_t>(place == count || state_at[place] != state_at[place - 1]);
  }
  for (Pass& pass : passes()) {
    uint32_t first = 0;
    for (const uint32_t end : std::span(ends, runs)) {
      pass.add(states_[state_at[first]], written_ + first, end - first);
      first = end;
    }
  }
}

void DrawListBuilder::warn_of_cut(const DrawItem& item, bool overdrawn, size_t limit,
                                  std::optional<size_t> drawn) const {
  if (std::exchange(item.loaded.warned_of_sprites, true)) return;
  const std::string fault = overdrawn ? fmt::format("cover the picture more than {} times over", max_overdraw)
                                      : fmt::format("pass the renderer's limit of {} a frame", limit);
  warn(item, fmt::format("the sprites of '{}' {}, so only {} of {} are drawn; make them {}",
                         item.emitter.description.name, fault, drawn ? std::to_string(*drawn) : "some",
                         item.emitter.alive, overdrawn ? "smaller or fewer" : "fewer"));
}

void DrawListBuilder::warn(const DrawItem& item, std::string text) const {
  warn_(item.loaded.files.quoted({Severity::warning, item.emitter.description.where, std::move(text)}));
}

}  // namespace polymote::drawing

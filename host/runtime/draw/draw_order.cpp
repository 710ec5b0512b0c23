#include "runtime/draw/draw_order.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "runtime/draw/gpu/sprite_batch.hpp"
#include "runtime/draw/materials.hpp"

namespace polymote::drawing {
namespace {

/// With this many batches, it is not worth finding the instances' bounds, or using the slower shader of a common mix.
constexpr size_t few_batches = 32;

/// Each run of draws that distort, or that blend sRGB values, costs a renderer a pass over the picture.
constexpr size_t max_passes = 4;

/// If the chosen draws form more than `max_passes` runs, earlier runs are put off until they join later ones.
template <class Chosen>
void join_runs(std::vector<Draw>& draws, std::vector<Draw>& waiting, Chosen chosen) {
  const auto ends_run = [&](size_t index) {
    return chosen(draws[index]) && (index + 1 == draws.size() || !chosen(draws[index + 1]));
  };
  size_t runs = 0;
  for (size_t index = 0; index < draws.size(); ++index) runs += ends_run(index) ? 1 : 0;
  if (runs <= max_passes) return;

  waiting.clear();
  auto next = draws.begin();
  for (size_t index = 0, ended = 0; index < draws.size(); ++index) {
    const bool ends = ends_run(index);
    (chosen(draws[index]) ? waiting.emplace_back() : *next++) = draws[index];
    if (!ends) continue;
    ++ended;
    if (ended * max_passes / runs == (ended - 1) * max_passes / runs) continue;
    next = std::ranges::copy(waiting, next).out;
    waiting.clear();
  }
}

}  // namespace

bool has_sprites(const DrawItem& item) { return item.loaded.sprites && (item.count > 0 || is_on_gpu(item)); }

std::span<const Draw> DrawOrder::arrange(std::span<DrawItem> items, bool mix_materials, const AreaOf& area_of) {
  list_draws(items);
  if (has_passes_) limit_passes();
  alone_ = items.empty() || items.front().owner == items.back().owner;
  mix_groups_ = mix_materials;
  mix_common_ = false;
  bool few = assign_batches({}, few_batches);
  if (!few && mix_materials) {
    mix_common_ = true;
    few = assign_batches({}, few_batches);
  }
  if (!few) assign_batches(area_of, SIZE_MAX);
  sort_by_batch();
  return sorted_;
}

// A sort group is drawn in the place of its first member, even while that has no particles.
void DrawOrder::list_draws(std::span<DrawItem> items) {
  params_.clear();
  for (auto& members : groups_) members.clear();
  bool has_opaque = false;
  has_passes_ = false;
  for (DrawItem& item : items) {
    const LoadedLook& look = item.loaded;
    has_passes_ |= look.srgb || look.distorts;
    has_opaque |= look.opaque;
    if (look.group != LoadedLook::no_group) {
      if (groups_.size() <= look.group) groups_.resize(look.group + 1);
      groups_[look.group].push_back(&item);
    }
    if (!look.shader) continue;
    item.first_param = static_cast<uint32_t>(params_.size());
    for (const size_t index : look.shader->params_used())
      params_.push_back(static_cast<float>(item.instance.params()[index]));
  }

  draws_.clear();
  if (has_opaque) list_opaque(items);
  for (DrawItem& item : items) {
    if (item.loaded.group == LoadedLook::no_group) {
      list_ribbons(item);
      if (has_sprites(item) && !item.loaded.opaque)
        draws_.push_back({&item, Draw::Shape::sprites, item.loaded.additive});
    } else if (const auto& members = groups_[item.loaded.group]; members.front() == &item) {
      for (DrawItem* member : members) list_ribbons(*member);
      if (std::ranges::none_of(members, [](const DrawItem* member) { return has_sprites(*member); })) continue;
      const auto adds = [](const DrawItem* member) { return member->loaded.additive; };
      draws_.push_back({&item, Draw::Shape::group, std::ranges::all_of(members, adds)});
    }
  }
}

// They come first, so their batches do too. Depth orders meshes, so those commute. Sprites may share a depth.
void DrawOrder::list_opaque(std::span<DrawItem> items) {
  for (DrawItem& item : items) {
    if (item.loaded.opaque && has_sprites(item))
      draws_.push_back({&item, Draw::Shape::sprites, item.loaded.triangles > 0});
  }
}

void DrawOrder::list_ribbons(DrawItem& item) {
  if (item.trails != nullptr) draws_.push_back({&item, Draw::Shape::trail, item.loaded.additive});
  if (item.loaded.beam && item.count > 0) draws_.push_back({&item, Draw::Shape::beam, item.loaded.additive});
}

// Offsets add up in any order, so a run of distorting draws is sorted by material, and needs few batches.
void DrawOrder::limit_passes() {
  const auto distorts = [](const Draw& draw) { return draw.item->loaded.distorts; };
  join_runs(draws_, sorted_, [](const Draw& draw) {
    const LoadedLook& look = draw.item->loaded;
    return look.srgb && !(look.opaque && draw.shape == Draw::Shape::sprites);
  });
  join_runs(draws_, sorted_, distorts);
  const auto material_of = [&](const Draw& draw) {
    const pm_material& material = *state_of(draw).material;
    return std::tuple(material.srgb, material.id, draw.item);
  };
  for (auto first = std::ranges::find_if(draws_, distorts); first != draws_.end();) {
    const auto end = std::find_if_not(first, draws_.end(), distorts);
    std::ranges::sort(first, end, {}, material_of);
    first = std::find_if(end, draws_.end(), distorts);
  }
}

// It gives up, and returns false, if there are more than `limit`. An effect alone keeps the order of its file, so that
// its sums are always rounded alike.
[[gnu::flatten]] bool DrawOrder::assign_batches(const AreaOf& area_of, size_t limit) {
  constexpr uint32_t everyone = UINT32_MAX;
  batcher_.clear();
  uint32_t owner = everyone;
  for (Draw& draw : draws_) {
    const bool group = draw.shape == Draw::Shape::group;
    if (const uint32_t next = group ? everyone : draw.item->owner; area_of && next != owner) {
      owner = next;
      batcher_.set_area(group ? TileRect{} : area_of(owner));
    }
    const bool commutes = draw.additive && !alone_;
    draw.batch = group || is_on_gpu(*draw.item) ? batcher_.add_alone(commutes) : batcher_.add(state_of(draw), commutes);
    if (batcher_.count() > limit) return false;
  }
  return true;
}

void DrawOrder::sort_by_batch() {
  next_places_.assign(batcher_.count() + 1, 0);
  for (const Draw& draw : draws_) ++next_places_[draw.batch];
  std::exclusive_scan(next_places_.begin(), next_places_.end(), next_places_.begin(), uint32_t{0});
  sorted_.resize(draws_.size());
  for (const Draw& draw : draws_) sorted_[next_places_[draw.batch]++] = draw;
}

std::span<DrawItem* const> DrawOrder::members(const Draw& draw) const {
  if (draw.shape == Draw::Shape::group) return groups_[draw.item->loaded.group];
  return {&draw.item, 1};
}

pm_draw_command DrawOrder::state_of(const Draw& draw) const {
  const LoadedLook& look = draw.item->loaded;
  if (draw.shape == Draw::Shape::trail) return {.kind = PM_DRAW_RIBBONS, .material = look.trail.get()};
  return draw.shape == Draw::Shape::beam ? shaded_state(*draw.item, *look.beam) : sprite_state(*draw.item);
}

pm_draw_command DrawOrder::sprite_state(const DrawItem& item) const {
  const LoadedLook& look = item.loaded;
  const bool mixed = look.group != LoadedLook::no_group ? mix_groups_ : mix_common_;
  return shaded_state(item, mixed ? *look.mixed : *look.sprites);
}

pm_draw_command DrawOrder::shaded_state(const DrawItem& item, const pm_material& material) const {
  const std::optional<UserShader>& shader = item.loaded.shader;
  pm_draw_command state{.kind = material.kind, .material = &material};
  if (shader && shader->uses_time()) state.time = item.shader_time();
  if (shader && !shader->params_used().empty()) state.params = &params_[item.first_param];
  return state;
}

}  // namespace polymote::drawing

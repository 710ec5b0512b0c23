// Lists a frame's draws, and puts them in an order that needs few commands.
#pragma once

#include <polymote/draw_list.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/draw/batcher.hpp"
#include "runtime/draw/draw_item.hpp"

namespace polymote::drawing {

/// An emitter's trails, its beam or its sprites; or the sprites of a whole sort group.
struct Draw {
  enum class Shape : uint8_t { trail, beam, sprites, group };

  DrawItem* item;  // a group's first member
  Shape shape;
  bool additive;
  uint32_t batch = 0;
};

/// Whether the item has any sprites to draw, on the CPU or the GPU.
bool has_sprites(const DrawItem& item);

/// All its memory is kept from frame to frame.
class DrawOrder {
 public:
  /// Where an item's `owner` draws.
  using AreaOf = std::function<TileRect(uint32_t owner)>;

  /// The items are in the order of their instances, and of the emitters in each. Without `area_of`, any two may
  /// overlap.
  std::span<const Draw> arrange(std::span<DrawItem> items, bool mix_materials, const AreaOf& area_of);

  /// The item of a draw of sprites, or the members of a group.
  std::span<DrawItem* const> members(const Draw& draw) const;

  /// The state of a draw that is not a group.
  pm_draw_command state_of(const Draw& draw) const;
  pm_draw_command sprite_state(const DrawItem& item) const;

 private:
  void list_draws(std::span<DrawItem> items);
  void list_opaque(std::span<DrawItem> items);
  void list_ribbons(DrawItem& item);
  void limit_passes();
  bool assign_batches(const AreaOf& area_of, size_t limit);
  void sort_by_batch();
  pm_draw_command shaded_state(const DrawItem& item, const pm_material& material) const;

  bool mix_groups_ = false;
  bool mix_common_ = false;
  bool has_passes_ = false;  // some look distorts, or blends sRGB values
  bool alone_ = false;       // there is only one instance
  std::vector<float> params_;
  std::vector<std::vector<DrawItem*>> groups_;
  std::vector<Draw> draws_;
  std::vector<Draw> sorted_;
  std::vector<uint32_t> next_places_;  // for each batch
  Batcher batcher_;
};

}  // namespace polymote::drawing

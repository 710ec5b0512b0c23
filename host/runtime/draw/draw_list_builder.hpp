// Puts a frame's emitters in drawing order, and turns them into records and draw commands.
#pragma once

#include <polymote/draft/drawing.h>

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "runtime/draw/gpu/sprite_batch.hpp"
#include "runtime/draw/materials.hpp"
#include "runtime/draw/radix_sort.hpp"
#include "runtime/draw/ribbon_paths.hpp"
#include "runtime/draw/sprite_records.hpp"

namespace polymote::drawing {

struct BuildOptions {
  bool mix_materials = false;
  size_t max_sprites = UINT32_MAX;
  std::function<pm_sprite*(size_t count)> allocate_sprites;  // without it, they are in the builder's own memory
  std::optional<float> mirror_height;
};

/// All its memory is kept from frame to frame.
class DrawListBuilder {
 public:
  explicit DrawListBuilder(DiagnosticSink warn) : warn_(std::move(warn)) {}

  /// The items are in the order of their instances, and of the emitters in each. Throws Error.
  pm_draft_draw_list& build(std::span<DrawItem> items, const Viewpoint& viewpoint, const BuildOptions& options);

  /// Says, the first time, that some of the item's sprites are left out: for overdraw, or else for passing `limit`.
  void warn_of_cut(const DrawItem& item, bool overdrawn, size_t limit = 0, std::optional<size_t> drawn = {}) const;

  /// That of the last `build`.
  const Viewpoint& viewpoint() const { return viewpoint_; }

 private:
  enum class Shape : uint8_t { trail, beam, sprites };

  /// An emitter's trails, its beam or its sprites; or the sprites of a whole sort group.
  struct Draw {
    Shape shape;
    std::span<DrawItem* const> items;
    const pm_material* material;  // of the first item
    bool additive;
    std::pair<size_t, size_t> order;
  };

  /// The commands for the particles, or for their mirror image.
  struct Pass {
    void add(const pm_draw_command& state, size_t first, size_t count);
    pm_draw_list finish(std::span<const pm_sprite> sprites);

    std::vector<pm_draw_command> commands;
    std::vector<const pm_draw_command*> pointers;
    RibbonMesh ribbons;
  };

  void plan(std::span<DrawItem> items);
  void plan(std::span<DrawItem* const> together);
  void gather_additive_draws();
  size_t count_sprites();
  pm_draw_command state_of(const DrawItem& item, const pm_material& material, bool shaded) const;
  void assign_states(std::span<DrawItem* const> items);
  void add_ribbons(const Draw& draw);
  void add_sprites(std::span<DrawItem* const> items);
  void add_gpu_sprites(std::span<DrawItem* const> items, const std::shared_ptr<Gpu>& gpu);
  const uint32_t* sort(std::span<DrawItem* const> items, size_t count);
  void add_runs(std::span<DrawItem* const> items, const uint32_t* places, size_t count);
  void warn(const DrawItem& item, std::string text) const;
  std::span<Pass> passes() { return std::span(passes_).first(options_.mirror_height ? 2 : 1); }

  DiagnosticSink warn_;
  Viewpoint viewpoint_;
  BuildOptions options_;
  pm_draft_draw_list result_{};
  std::array<Pass, 2> passes_;
  std::vector<float> params_;
  std::vector<AlignedSprite> own_sprites_;
  pm_sprite* sprites_ = nullptr;
  size_t written_ = 0;
  std::vector<pm_device_sprites> device_sprites_;

  std::vector<std::vector<DrawItem*>> groups_;
  std::vector<DrawItem*> ordered_;  // with each sort group's items together
  std::vector<Draw> draws_;
  std::vector<const Draw*> distinct_;  // the first with each material, in a run of additive draws

  // For one Draw.
  PathScratch paths_;
  std::vector<pm_draw_command> states_;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> ties_;
  RadixSort sorter_;
  std::vector<GpuSpriteBatch::Member> members_;
};

}  // namespace polymote::drawing

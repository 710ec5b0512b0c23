// Turns a frame's emitters into records and draw commands.
#pragma once

#include <polymote/draft/drawing.h>

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/core/threads.hpp"
#include "runtime/draw/draw_order.hpp"
#include "runtime/draw/gpu/sprite_batch.hpp"
#include "runtime/draw/materials.hpp"
#include "runtime/draw/radix_sort.hpp"
#include "runtime/draw/ribbon_paths.hpp"
#include "runtime/draw/sprite_records.hpp"

namespace polymote::drawing {

struct BuildOptions {
  bool mix_materials = false;
  bool runs_shaders = true;  // if not, all tints are in the records
  size_t max_sprites = UINT32_MAX;
  std::function<pm_sprite*(size_t count)> allocate_sprites;  // without it, they are in the builder's own memory
  std::optional<float> mirror_height;
  DrawOrder::AreaOf area_of;
};

/// All its memory is kept from frame to frame.
class DrawListBuilder {
 public:
  DrawListBuilder(DiagnosticSink warn, Threads& threads) : warn_(std::move(warn)), threads_(threads) {}

  /// The items are in the order of their instances, and of the emitters in each. Throws Error.
  pm_draft_draw_list& build(std::span<DrawItem> items, const Viewpoint& viewpoint, const BuildOptions& options);

  /// Says, the first time, that some of the item's sprites are left out: for overdraw, or else for passing `limit`.
  void warn_of_cut(const DrawItem& item, bool overdrawn, size_t limit = 0, std::optional<size_t> drawn = {}) const;

  /// That of the last `build`.
  const Viewpoint& viewpoint() const { return viewpoint_; }

 private:
  /// The commands for the particles, or for their mirror image.
  struct Pass {
    void add(const pm_draw_command& state, size_t first, size_t count);

    std::vector<pm_draw_command> commands;
    std::vector<const pm_draw_command*> pointers;
    RibbonMesh ribbons;
    std::vector<uint32_t> ribbon_styles;
    std::vector<float> ribbon_attributes;  // up to the last vertex that has any, until `finish`
  };

  void assign_styles(std::span<DrawItem> items);
  size_t count_sprites(std::span<const Draw> draws);
  /// How many of them the frame still has triangles for.
  size_t take_meshes(const DrawItem& item, size_t wanted);
  void add_ribbons(const Draw& draw);
  void start_ribbons(RibbonMesh& mesh, const Draw& draw, const Pass& pass) const;
  void add_beam_attributes(const Draw& draw, Pass& pass, size_t first);
  void add_sprites(const Draw& draw);
  void add_record_runs(const DrawItem& item, const uint32_t* places);
  /// It also sets the item's `part`.
  pm_draw_command state_of_sprites(DrawItem& item) const;
  void assign_states(std::span<DrawItem* const> items);
  void add_gpu_sprites(std::span<DrawItem* const> items, const std::shared_ptr<Gpu>& gpu);
  void sort(std::span<DrawItem* const> items, std::span<uint32_t> places);
  void add_state_changes(std::span<DrawItem* const> items, std::span<const uint32_t> places);
  void write_sprites();
  void write_sprite_attributes(size_t sprite_count);
  pm_draw_list finish(Pass& pass, size_t sprite_count);
  void warn(const DrawItem& item, std::string text) const;
  std::span<Pass> passes() { return std::span(passes_).first(options_->mirror_height ? 2 : 1); }
  bool styled() const { return styles_.size() > 1; }

  DiagnosticSink warn_;
  Threads& threads_;
  Viewpoint viewpoint_;
  const BuildOptions* options_ = nullptr;  // during `build`
  DrawOrder order_;
  pm_draft_draw_list result_{};
  std::array<Pass, 2> passes_;
  std::vector<pm_draw_style> styles_;
  std::vector<uint32_t> sprite_styles_;
  size_t attribute_stride_ = 0;           // the most that any item's shader reads
  std::vector<float> sprite_attributes_;  // empty unless some sprite has any
  std::vector<AlignedSprite> own_sprites_;
  pm_sprite* sprites_ = nullptr;
  size_t triangles_left_ = 0;
  size_t placed_ = 0;  // how many sprites have their places
  std::vector<uint32_t> places_;
  std::vector<RecordRun> runs_;
  std::vector<size_t> job_ends_;  // in `runs_`
  std::vector<pm_device_sprites> device_sprites_;

  // For one Draw.
  PathScratch paths_;
  RibbonMesh attribute_mesh_;
  std::vector<pm_draw_command> states_;
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> ties_;
  RadixSort sorter_;
  std::vector<GpuSpriteBatch::Member> members_;
};

}  // namespace polymote::drawing

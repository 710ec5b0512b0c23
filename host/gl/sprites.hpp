// Draws a frame's particles as sprites, in the order that their looks ask for.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "gl/brush.hpp"
#include "gl/gpu/pile.hpp"
#include "gl/order.hpp"
#include "gl/quads.hpp"
#include "gl/sprite_records.hpp"
#include "gl/stream.hpp"

namespace polymote::render {

/// All its memory is kept from frame to frame.
class Sprites {
 public:
  /// Layers whose sprites are sorted together: those of a sort group, or one alone.
  struct Batch {
    std::span<const Layer* const> layers;
    bool sorted = false;
    size_t first_run = 0;
    size_t end_run = 0;
  };

  explicit Sprites(DiagnosticSink warn);

  /// Loads the effects' textures and compiles their shaders. Throws Error.
  void add(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs);
  void remove(const Look* look) { styles_.erase(look); }
  void follow(const LookCopies& copies) { move_to_copies(styles_, copies); }
  const SharedProgram& program(const Look& look) const { return styles_.at(&look).brush->program(); }

  /// Does the CPU's part of a frame. The batches are in the order of their first layers, and last until the next call.
  /// Throws Error if a layer is not of one of the effects.
  std::span<const Batch> prepare(std::span<const Layer> layers, const Viewpoint& viewpoint);

  /// Draws the batch, or its image in the ground. A Blending must be in force.
  void draw(const Batch& batch, const Viewpoint& viewpoint, bool mirrored);

  /// The GPU's count of overdraw arrives after the frame. The next frame warns of it, or this does, once it is
  /// finished.
  void warn_of_gpu_overdraw(std::span<const Layer> layers);

  /// Draws one sprite of no size. It ends the frame in hand.
  void rehearse(const Look& look, const Viewpoint& viewpoint);

 private:
  static constexpr size_t no_group = SIZE_MAX;

  /// How one look is drawn.
  struct Style {
    uint64_t rank = 0;                         // it rises in the order in which looks were added
    std::shared_ptr<const Material> material;  // these two are null if it has no sprites
    std::shared_ptr<Brush> brush;
    uint32_t slot = 0;
    size_t group = no_group;
    bool warned = false;
  };

  /// What a draw call cannot change: a brush, and the params and the time for its shader.
  struct State {
    Brush* brush = nullptr;
    std::span<const double> params;
    std::optional<double> time;
  };

  /// Sprites that follow each other in the order of drawing, and have the same state.
  struct Run {
    State state;
    size_t first = 0;
    size_t count = 0;
    const gpu::Pile* pile = nullptr;  // in place of those two, for sprites on the GPU
  };

  using Styled = std::pair<const Look*, Style>;

  Style style_for(const Look& look, std::span<const Param> params, Textures& textures);
  static void deal_brushes(std::span<Styled> looks, Programs& programs);
  Style& style_of(const Layer& layer);
  void gather(std::span<const Layer> layers);
  void fill(const Batch& batch, const Viewpoint& viewpoint);
  void fill_on_gpu(const Batch& batch, const Layer& held, const Viewpoint& viewpoint);
  void warn_of_cut(const Layer& layer, bool crowded, size_t limit, std::optional<size_t> drawn);
  size_t write(const Layer& layer, const Style& style, const Viewpoint& viewpoint);
  uint32_t state_for(const Layer& layer, const Style& style);
  void sort(const Batch& batch, size_t first, size_t count);
  void add_runs(size_t first, size_t count);
  void draw(const Run& run, const Viewpoint& viewpoint, bool sorted, bool mirrored);

  DiagnosticSink warn_;
  std::unordered_map<const Look*, Style> styles_;
  uint64_t next_rank_ = 0;
  std::map<std::pair<std::string, Sort>, size_t> groups_;
  size_t max_sprites_;
  Quads quads_;
  Stream record_stream_{GL_RGBA32UI};
  Stream order_stream_{GL_R32UI};

  // The frame in hand.
  std::vector<std::vector<const Layer*>> members_;  // of each group
  std::vector<const Layer*> layers_;                // batch by batch
  std::vector<Batch> batches_;
  std::vector<Run> runs_;
  SpriteRecord* records_ = nullptr;
  uint32_t* rows_in_order_ = nullptr;
  size_t written_ = 0;
  std::deque<gpu::Pile> piles_;
  size_t piles_used_ = 0;

  // The batch in hand, by record.
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> ids_;
  std::vector<uint32_t> state_indices_;
  std::vector<State> states_;
  std::vector<gpu::Pile::Member> pile_members_;
  size_t batch_start_ = 0;
  Order order_;
};

}  // namespace polymote::render

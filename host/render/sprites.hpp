// Draws a frame's particles as sprites, in the order that their looks ask for.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "render/brush.hpp"
#include "render/order.hpp"
#include "render/quads.hpp"
#include "render/sprite_records.hpp"
#include "render/stream.hpp"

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

  /// Loads the effects' textures and compiles their shaders. Throws Error.
  Sprites(std::span<const EffectDescription* const> effects, Textures& textures, Programs& programs,
          DiagnosticSink warn);

  void follow(const LookCopies& copies) { move_to_copies(styles_, copies); }

  /// Does the CPU's part of a frame. The batches are in the order of their first layers, and last until the next call.
  /// Throws Error if a layer is not of one of the effects.
  std::span<const Batch> prepare(std::span<const Layer> layers, const Viewpoint& viewpoint);

  /// Draws the batch, or its image in the ground. A Blending must be in force. `time` is for users' shaders.
  void draw(const Batch& batch, const Viewpoint& viewpoint, double time, bool mirrored);

 private:
  static constexpr size_t no_group = SIZE_MAX;

  /// How one look is drawn.
  struct Style {
    Brush* brush = nullptr;  // null if it has no sprites
    uint32_t slot = 0;
    size_t group = no_group;
    bool warned = false;
  };

  /// What a draw call cannot change: a brush, and the params for its shader.
  struct State {
    Brush* brush = nullptr;
    std::span<const double> params;
  };

  /// Sprites that follow each other in the order of drawing, and have the same state.
  struct Run {
    State state;
    size_t first = 0;
    size_t count = 0;
  };

  Style& style_of(const Layer& layer);
  void gather(std::span<const Layer> layers);
  void fill(Batch& batch, const Viewpoint& viewpoint);
  size_t write(const Layer& layer, Style& style, const Viewpoint& viewpoint);
  uint32_t state_for(const Layer& layer, Brush* brush);
  void sort(const Batch& batch, size_t first, size_t count);
  void add_runs(size_t first, size_t count);

  DiagnosticSink warn_;
  Curves curves_;
  std::deque<Brush> brushes_;
  std::unordered_map<const Look*, Style> styles_;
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

  // The batch in hand, by record.
  std::vector<uint32_t> keys_;
  std::vector<uint32_t> ids_;
  std::vector<uint32_t> state_indices_;
  std::vector<State> states_;
  size_t batch_start_ = 0;
  Order order_;
};

}  // namespace polymote::render

// One emitter of one instance, at the moment that a frame shows.
#pragma once

#include <span>
#include <unordered_map>

#include "gl/shader_time.hpp"
#include "runtime/sim/effect.hpp"

namespace polymote::render {

/// For each look, the copy that takes its place.
using LookCopies = std::unordered_map<const Look*, const Look*>;

/// `by_look` is a map from `const Look*`.
template <class Map>
void move_to_copies(Map& by_look, const LookCopies& copies) {
  Map moved;
  for (auto& [look, value] : by_look) moved.emplace(copies.at(look), std::move(value));
  by_look = std::move(moved);
}

struct Layer {
  /// `share` is as in Shot, and `played` as its `time`.
  Layer(const Instance& instance, size_t index, double share, double played = 0)
      : emitter(instance.emitter(index, Readback::none)),
        params(instance.params()),
        frame(between(emitter.previous_frame, emitter.frame, share)),
        step(1 / instance.description().steps_per_second),
        lag((1 - share) * step),
        time(instance.time() - lag),
        shader_time(wrap_for_shader(played)) {}

  const Look& look() const { return emitter.description.look; }

  EmitterState emitter;
  std::span<const double> params;
  Pose frame;          // what the particles' positions are relative to
  double step;         // in seconds
  double lag;          // how long before the end of the last step the moment is
  double time;         // the moment, on the clock of birth times
  double shader_time;  // the same, as `p.time` in a user's shader
};

}  // namespace polymote::render

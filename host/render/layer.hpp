// One emitter of one instance, at the moment that a frame shows.
#pragma once

#include <span>

#include "particles/effect.hpp"

namespace polymote::render {

struct Layer {
  /// `share` is as in Shot.
  Layer(const Instance& instance, size_t index, double share)
      : emitter(instance.emitter(index)),
        params(instance.params()),
        frame(between(emitter.earlier_frame, emitter.frame, share)),
        step(1 / instance.description().steps_per_second),
        lag((1 - share) * step),
        time(instance.time() - lag) {}

  const Look& look() const { return emitter.description.look; }

  EmitterState emitter;
  std::span<const double> params;
  Pose frame;   // what the particles' positions are relative to
  double step;  // in seconds
  double lag;   // how long before the end of the last step the moment is
  double time;  // the moment, on the clock of birth times
};

}  // namespace polymote::render

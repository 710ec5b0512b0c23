// An effect that plays on an object.
#pragma once

#include "runtime/sim/effect.hpp"
#include "tools/scene/body.hpp"

namespace polymote {

class AttachedEffect {
 public:
  /// `options` lacks the pose and `playing`. Throws Error.
  AttachedEffect(const Attachment& attachment, Effect& effect, const Body& body, uint64_t seed,
                 InstanceOptions options);
  AttachedEffect(const Attachment& attachment, Effect& effect, const ReloadSource<Instance>& succession,
                 const InstanceOptions& options)
      : attachment_(attachment), instance_(effect, succession, options) {}

  Instance& instance() { return instance_; }

  /// Takes the effect to where the body has gone, during the next step or at once.
  void follow(const Body& body, bool at_once);

 private:
  const Attachment& attachment_;
  Instance instance_;
};

}  // namespace polymote

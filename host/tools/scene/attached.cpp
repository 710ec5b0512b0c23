#include "tools/scene/attached.hpp"

#include "tools/scene/rotation.hpp"

namespace polymote {
namespace {

InstanceOptions placed(InstanceOptions options, const Attachment& attachment, const Body& body) {
  options.pose = combined(body.pose(), attachment.pose);
  options.playing = attachment.playing;
  return options;
}

}  // namespace

AttachedEffect::AttachedEffect(const Attachment& attachment, Effect& effect, const Body& body, uint64_t seed,
                               InstanceOptions options)
    : attachment_(attachment), instance_(effect, seed, placed(options, attachment, body)) {}

void AttachedEffect::follow(const Body& body, bool at_once) {
  const Pose pose = combined(body.pose(), attachment_.pose);
  at_once ? instance_.teleport(pose) : instance_.move_to(pose);
}

}  // namespace polymote

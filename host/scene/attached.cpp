#include "scene/attached.hpp"

#include <algorithm>

#include "scene/rotation.hpp"

namespace polymote {
namespace {

InstanceOptions placed(InstanceOptions options, const Attachment& attachment, const Body& body) {
  options.pose = combined(body.pose(), attachment.pose);
  options.playing = attachment.playing;
  return options;
}

bool is_steady(const EmitterDescription& emitter) { return emitter.bursts.empty() && emitter.duration == endless; }

}  // namespace

AttachedEffect::AttachedEffect(const Attachment& attachment, Effect& effect, const Body& body, uint64_t seed,
                               InstanceOptions options)
    : attachment_(attachment),
      instance_(effect, seed, placed(options, attachment, body)),
      playing_(attachment.playing) {}

void AttachedEffect::follow(const Body& body, bool at_once) {
  const Pose pose = combined(body.pose(), attachment_.pose);
  at_once ? instance_.teleport(pose) : instance_.move_to(pose);
}

void AttachedEffect::play() {
  // Scripts call this in every step for which a key is held, and each fresh start of a rate has a birth of its own.
  const std::vector<EmitterDescription>& emitters = instance_.description().emitters;
  if (playing_ && std::all_of(emitters.begin(), emitters.end(), is_steady)) return;
  playing_ = true;
  instance_.play();
}

void AttachedEffect::stop() {
  playing_ = false;
  instance_.stop();
}

}  // namespace polymote

#include "runtime/sim/instance.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "runtime/sim/data/bind_colliders.hpp"
#include "runtime/sim/data/data_history.hpp"
#include "runtime/sim/emitter.hpp"
#include "runtime/sim/step/stepper.hpp"

namespace polymote {
namespace {

/// How many steps find the bounds after they were last asked for. A slow frame takes several.
constexpr uint8_t steps_measured = 4;

/// With a reflection of the X axis, this rotation makes the upright mirror that best faces the pose's X axis. An
/// upright mirror leaves gravity alone, however the effect is tilted.
Quaternion mirror_rotation(const Pose& pose) {
  const Vector axis = rotated(pose.rotation, {1, 0, 0});
  const double level = std::hypot(axis[0], axis[2]);
  return level < 1e-6 ? no_rotation : Quaternion{0, -axis[2] / level, 0, axis[0] / level};
}

}  // namespace

Instance::Instance(Effect& effect, uint64_t seed, const InstanceOptions& options, Empty /*tag*/)
    : effect_(effect),
      emitters_(effect.emitters_.size(), effect.runtime_.memory),
      pose_(options.pose),
      next_pose_(options.pose),
      state_(effect.runtime_.memory),
      seed_(seed) {
  state_.from = state_.to = pose_;
  state_.timed = options.timed;
  state_.interpolate = options.interpolate;
  state_.obstacles = options.obstacles;
  state_.data = {effect.data(), options.data};
  has_data_ = effect.data() != nullptr;
  collides_with_data_ = has_data_ && collides_with_data(description());
  state_.params.reserve(description().params.size());
}

Instance::Instance(Effect& effect, uint64_t seed, const InstanceOptions& options)
    : Instance(effect, seed, options, Empty{}) {
  for (const Param& param : description().params) state_.params.push_back(param.value);
  std::ranges::copy(options.params, state_.params.begin());
  state_.density = options.density;
  state_.first_random_step = options.first_random_step;
  set_scale(options.scale, options.mirror);
  for (size_t index = 0; index < effect.emitters_.size(); ++index) add_emitter(index, nullptr);
  if (!options.playing) {
    stopped_ = true;  // it has not played, so its scripts are not told
    stop();
    return;
  }
  if (description().prewarm == 0) return;
  prewarm_steps_ = static_cast<uint64_t>(std::llround(description().prewarm * description().steps_per_second));
  if (options.defer_prewarm) return;
  while (prewarm_left() > 0 && step()) continue;
  wait_for_gpu();
  prewarm_steps_ = steps_;
}

Instance::~Instance() = default;

// An emitter with no schedule may get children from any other.
CompiledEmitter& Instance::version_for_here(size_t emitter) const {
  CompiledEmitter& near = *effect_.emitters_[emitter];
  if (near.plugin == nullptr) return near;
  const EmitterDescription& own = near.description;
  const auto lies_far = [&](const EmitterDescription& one) {
    return is_far(pose_.to_outer(each_axis([&](size_t axis) {
      return one.bindings.value(state_.params, BoundKey::position, one.position[axis], axis);
    })) * (1 / one.metre()));
  };
  const bool has_schedule = own.rate > 0 || own.per_metre > 0 || !own.bursts.empty() || own.has_bound_rate();
  return (has_schedule ? lies_far(own) : std::ranges::any_of(description().emitters, lies_far)) ? near.for_far_away()
                                                                                                : near;
}

bool Instance::suits_its_place() const {
  for (size_t index = 0; index < emitters_.size(); ++index) {
    if (&emitters_[index].context().compiled != &version_for_here(index)) return false;
  }
  return true;
}

void Instance::add_emitter(size_t index, const ReloadSource<Emitter>* source) {
  CompiledEmitter& near = *effect_.emitters_[index];
  const bool was_wide = source != nullptr && source->from.context().compiled.wide_positions;
  CompiledEmitter& compiled = source == nullptr ? version_for_here(index) : was_wide ? near.for_far_away() : near;
  emitters_.emplace_back(compiled, state_, seed_, time(), source);
  has_local_ |= compiled.description.space == Space::local;
  on_gpu_ |= compiled.gpu != nullptr;
}

bool Instance::step() {
  Stepper::of(effect_.runtime_).step(std::array{this});
  return !failed();
}

void Instance::begin_step() {
  state_.step = TimeStep(steps_++, description().steps_per_second);
  if (std::exchange(has_events_, false)) state_.log.clear();
  if (has_data_) {
    state_.data.shared = effect_.data();
    if (collides_with_data_) DataHistory::advance(state_.data_history, state_.data);
  }
  state_.from = pose_;
  state_.to = pose_ = next_pose_;
  forget_readings();
}

void Instance::dispatch_events() {
  state_.has_calls = false;
  for (size_t sender = 0; sender < emitters_.size(); ++sender) {
    std::optional<EventQueue>& queue = emitters_[sender].context().queue;
    if (!queue) continue;
    emitters_[sender].attempt([&] {
      if (const auto target = queue->take_fraction()) emitters_[sender].warn_of_fraction(*target);
      for (const QueuedEvent& queued : queue->take()) {
        if (!queued.is_event) {
          if (Emitter& target = emitters_[queued.target]; !target.failed())
            target.queue_spawn(queue->spawn_event(queued));
        } else if (steps_ > prewarm_steps_) {
          has_events_ = true;
          state_.log.add(queued.target, sender, scaled_ ? state_.to_world.to_outer(queued.position) : queued.position,
                         queued.value);
        }
      }
      return true;
    });
  }
}

void Instance::end_step(Launcher& launcher) {
  for (Emitter& emitter : emitters_) {
    if (!emitter.holds_nothing()) emitter.attempt([&] { return emitter.end_step(launcher), true; });
    // Or the births would all arrive after its script is fixed.
    if (emitter.failed()) emitter.skip_births();
  }
  state_.births_allowed = UINT64_MAX;
  if (on_gpu_) return;
  summarise();
  if (steps_to_measure_ == 0) return;
  --steps_to_measure_;
  measure();
}

void Instance::report_held() {
  for (Diagnostic& diagnostic : std::exchange(state_.held, std::pmr::vector<Diagnostic>(&state_.memory)))
    effect_.emitters_.front()->report(std::move(diagnostic));
}

bool Instance::wait_for_gpu() {
  for (Emitter& emitter : emitters_) emitter.attempt([&] { return emitter.simulator().wait_for_gpu(), true; });
  report_held();
  return !failed();
}

const Instance::Summary& Instance::summarise() const {
  summary_.alive = 0;
  for (const Emitter& emitter : emitters_) summary_.alive += emitter.alive();
  summary_.finished = (summary_.alive == 0 || failed() || on_gpu_) &&
                      std::ranges::all_of(emitters_, [&](const Emitter& emitter) { return emitter.finished(time()); });
  summary_known_ = !on_gpu_;  // its counts arrive at any time
  return summary_;
}

void Instance::measure() const {
  box_ = {};
  for (const Emitter& emitter : emitters_) {
    if (emitter.holds_nothing()) continue;
    const EmitterFrame& frame = emitter.context().frame;
    if (frame.local()) {
      emitter.local_box() = emitter.measure();
    } else if (scaled_ || frame.has_origin()) {
      box_.add(emitter.measure(), frame.to_world(1));
    } else {
      box_.add(emitter.measure());
    }
  }
  boxes_known_ = true;
}

BoundingBox Instance::bounds(const Pose* shown) const {
  steps_to_measure_ = steps_measured;
  if (!boxes_known_) measure();
  if (!has_local_) return box_;
  BoundingBox box = box_;
  for (const Emitter& emitter : emitters_) {
    const EmitterContext& context = emitter.context();
    if (emitter.holds_nothing() || !context.frame.local()) continue;
    const auto frame_at = [&](double end) {
      if (shown == nullptr) return context.frame.to_world(end);
      const Pose effect = in_effect_units(*shown);
      const Vector& position = end == 0 ? context.frame.previous_position() : context.record.position;
      return state_.to_world.frame_to_outer({effect.to_outer(position), effect.rotation});
    };
    const Similarity first = frame_at(0);
    box.add(emitter.local_box(), first);
    if (const Similarity last = frame_at(1); last != first) box.add(emitter.local_box(), last);
  }
  return box;
}

void Instance::shift_in_effect_units(const Vector& travel) {
  for (Pose* const pose : {&pose_, &next_pose_, &state_.from, &state_.to}) pose->position = pose->position + travel;
  state_.shifted = state_.shifted + travel;
  for (Emitter& emitter : emitters_) emitter.shift(travel);
  forget_readings();
}

void Instance::shift_origin(const Vector& travel) {
  shift_in_effect_units(travel);
  Similarity& to_world = state_.to_world;
  if (scaled_) to_world.pose.position = to_world.pose.position + travel - to_world.vector_to_outer(travel);
}

// The effect keeps its place both in the world and in its own units, and everything else is measured from there.
void Instance::set_scale(double scale, bool mirror) {
  const Similarity before = state_.to_world;
  if (scale == before.scale && mirror == before.mirrored) return;
  const Pose in_world = before.frame_to_outer(pose_).pose;
  const Pose next_in_world = before.frame_to_outer(next_pose_).pose;
  const bool moves = next_pose_ != pose_;

  Similarity after{{.rotation = before.pose.rotation}, scale, mirror};
  if (mirror != before.mirrored) after.pose.rotation = mirror ? mirror_rotation(in_world) : no_rotation;
  scaled_ = scale != 1 || mirror;
  if (scaled_) {
    after.pose.position = in_world.position - after.vector_to_outer(pose_.position);
  } else {
    shift_in_effect_units(in_world.position - pose_.position);  // scripts see the world's positions again
  }
  for (Pose* const pose : {&pose_, &state_.from, &state_.to})
    pose->rotation = after.frame_to_inner(before.frame_to_outer(*pose).pose).rotation;
  state_.to_world = after;
  next_pose_ = moves ? in_effect_units(next_in_world) : pose_;
  forget_readings();
}

template <class Change>
void Instance::change_spawners(Change change) {
  for (Emitter& emitter : emitters_) {
    change(emitter.spawner());
    emitter.note_schedule();
  }
  summary_known_ = false;
}

void Instance::set_density(double density) {
  state_.density = density;
  change_spawners([&](Spawner& spawner) { spawner.set_density(density, time()); });
}

void Instance::stop() {
  if (!std::exchange(stopped_, true)) state_.stopped = true;
  for (Emitter& emitter : emitters_) emitter.note_stop();
  change_spawners([](Spawner& spawner) { spawner.stop(); });
}

void Instance::retire() {
  state_.retired = true;
  stop();
}

void Instance::take_over_streams(const Instance& earlier) {
  prewarm_steps_ = 0;
  const Emitter* before = earlier.emitters_.begin();
  change_spawners([&](Spawner& spawner) { spawner.take_phase_of((before++)->spawner(), earlier.time()); });
}

void Instance::burst(size_t emitter, uint64_t count) {
  emitter_at(emitter).spawner().add_burst(count);
  emitter_at(emitter).note_schedule();
  summary_known_ = false;
}

void Instance::hold_births(size_t emitter, bool held) { emitter_at(emitter).hold_births(held); }

void Instance::clear() {
  for (Emitter& emitter : emitters_) emitter.clear();
  forget_readings();
}

void Instance::compile_ahead() {
  for (Emitter& emitter : emitters_) {
    if (!emitter.failed()) emitter.simulator().compile_ahead();
  }
}

Emitter& Instance::emitter_at(size_t index) const {
  if (index >= emitters_.size()) throw std::out_of_range("the effect has no such emitter");
  return emitters_[index];
}

size_t Instance::alive(size_t emitter) const { return emitter_at(emitter).alive(); }

EmitterState Instance::emitter(size_t index, Readback detail) const { return emitter_at(index).state(detail); }

EmitterRows Instance::rows(size_t index) const { return emitters_[index].rows(state_.to_world); }

void Instance::prefetch_rows() const {
  for (const Emitter& emitter : emitters_) emitter.prefetch_rows();
}

std::vector<CallbackStatus> Instance::callbacks(size_t emitter) { return emitter_at(emitter).callbacks(); }

std::string Instance::dump_ir(size_t emitter) { return emitter_at(emitter).dump_ir(); }

std::string Instance::dump_glsl(size_t emitter) { return emitter_at(emitter).simulator().dump_glsl(); }

}  // namespace polymote

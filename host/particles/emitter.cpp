#include "particles/emitter.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "kernel/scalar.hpp"
#include "particles/flags.hpp"

namespace polymote {

Emitter::Emitter(EmitterPlan& plan, std::span<double> params, uint64_t seed, const InstanceOptions& options)
    : plan_(plan),
      key_(emitter_key(seed, plan.description.name)),
      environment_(plan.effect, plan.description, params),
      record_{static_cast<int64_t>(plan.description.capacity), plan.description.rate, plan.description.integrate,
              plan.description.position},
      births_(plan.description),
      particles_(plan.description.attributes.size()) {
  if (plan.plugin != nullptr) {
    script_.emplace(*plan.plugin, plan.description.script, environment_.table(), plan.runtime.options,
                    stream_key(key_, 0, Stream::top_level));
  }
  if (defines(Hook::setup)) call(Hook::setup, Stream::setup, {});
  ticks_ = defines(Hook::tick);
  births_.set_rate(record_.rate, 0);
  if (Trails::wanted(plan.description)) {
    trails_.emplace(plan.description, static_cast<size_t>(record_.capacity), plan.effect.steps_per_second);
    particles_.use(extra::trail, 1);
  }
  if (options.keep_history || trails_) particles_.use(extra::history, history_fields.size());
  try {
    particles_.reserve(static_cast<size_t>(record_.capacity));
  } catch (const std::bad_alloc&) {
    throw Error(plan.description.where,
                fmt::format("there is not enough memory for {} particles; lower the capacity", record_.capacity));
  }

  HostPasses& host = plan.passes(record_.integrate != 0);
  Script* const script = script_ ? &*script_ : nullptr;
  init_.emplace(plan, host, particles_, script, Hook::init);
  update_.emplace(plan, host, particles_, script, Hook::update);
}

void Emitter::call(Hook hook, Stream stream, const Step& step) {
  record_.time = step.start;
  record_.alive = static_cast<int64_t>(particles_.size());
  const EmitterRecord before = record_;
  const auto fields = record_.columns();
  double dt = step.dt;
  const pm_column dt_column{&dt, 0};
  const std::array<const pm_column*, 2> arguments{fields.data(), &dt_column};
  script_->call(static_cast<size_t>(hook), 1, arguments.data(), stream_key(key_, step.index, stream), nullptr);
  check_record(hook, before);
}

void Emitter::check_record(Hook hook, const EmitterRecord& before) {
  const auto refuse = [&](std::string_view name, auto value, std::string_view rule) {
    throw Error(plan_.description.script_where,
                fmt::format("{} in '{}' set e.{} to {}; {}", hook_names[static_cast<size_t>(hook)],
                            plan_.description.script.filename().string(), name, value, rule));
  };
  if (hook != Hook::setup) {
    if (record_.capacity != before.capacity) refuse("capacity", record_.capacity, "only setup may set it");
    if (record_.integrate != before.integrate) refuse("integrate", record_.integrate != 0, "only setup may set it");
  }
  if (record_.capacity < 0 || record_.capacity > static_cast<int64_t>(max_capacity)) {
    refuse("capacity", record_.capacity, fmt::format("it must be from 0 to {}", max_capacity));
  }
  if (!(record_.rate <= max_rate)) refuse("rate", record_.rate, fmt::format("it must be at most {}", max_rate));
  record_.rate = std::max(record_.rate, 0.0);  // so that a rate can follow a sine
  for (size_t axis = 0; axis < 3; ++axis) {
    const double value = record_.position[axis];
    if (!std::isfinite(value)) refuse(stored_fields[axis], value, "it must be finite");
  }
}

void Emitter::tick(const Step& step) {
  last_position_ = record_.position;
  if (!ticks_) return;
  call(Hook::tick, Stream::tick, step);
  births_.set_rate(record_.rate, step.start);
}

void Emitter::advance(const Step& step) {
  particles_.remember(0);
  run(*update_, Phase::update, 0, slots(step, Stream::update));
}

void Emitter::give_birth(const Step& step) {
  const size_t first = particles_.size();
  const std::span times(static_cast<double*>(particles_.at(particles_.birth_array(), first)),
                        static_cast<size_t>(record_.capacity) - first);
  const uint64_t due = births_.take(step, times);
  if (due == 0) return;
  if (due > id_limit - next_id_) {
    throw Error(plan_.description.where, fmt::format("this emitter has used all its {} ids; lower its rate", id_limit));
  }
  const size_t count = std::min<uint64_t>(due, times.size());
  auto* const ids = static_cast<int64_t*>(particles_.at(particles_.id_array(), first));
  std::iota(ids, ids + count, static_cast<int64_t>(next_id_));
  next_id_ += due;
  dropped_ += due - count;
  particles_.grow(count);

  const Slots start_slots = slots(step, Stream::start_values);
  start_uniforms_.assign(start_slots.begin(), start_slots.end());
  const Pass& start_values = plan_.passes(record_.integrate != 0).start_values();
  start_values.run(particles_, {first, particles_.size()}, start_uniforms_, plan_.runtime.threads);
  run(*init_, Phase::init, first, slots(step, Stream::init));
  particles_.remember(first);
  if (trails_)
    std::fill(particles_.trail_slots().begin() + static_cast<ptrdiff_t>(first), particles_.trail_slots().end(), 0);
  run(*update_, Phase::first_update, first, slots(step, Stream::update));
}

Emitter::Slots Emitter::slots(const Step& step, Stream stream) const {
  Slots slots{};
  slots[slot::start] = kernel::bits_of(step.start);
  slots[slot::end] = kernel::bits_of(step.end);
  slots[slot::dt] = kernel::bits_of(step.dt);
  for (size_t axis = 0; axis < 3; ++axis) {
    slots[slot::origin + axis] = kernel::bits_of(last_position_[axis]);
    slots[slot::travel + axis] = kernel::bits_of(record_.position[axis] - last_position_[axis]);
  }
  const RandomKey<uint32_t> key = stream_key(key_, step.index, stream);
  slots[slot::random_low] = key.low;
  slots[slot::random_high] = key.high;
  return slots;
}

void Emitter::run(Executor& executor, Phase phase, size_t first_row, const Slots& slots) {
  if (!executor.run(phase, {first_row, particles_.size()}, slots)) return;
  const uint8_t* const flags = particles_.flags();
  for (size_t row = first_row; (row = find_flag(flags, row, particles_.size())) < particles_.size();) {
    if ((flags[row] & flag::dead) == 0 && lost_++ == 0) {
      plan_.runtime.options.report(
          {Severity::warning,
           plan_.description.where,
           fmt::format("the position of particle {} of '{}' stopped being finite, so it was removed, as any others "
                       "will be; look for a division by zero or a runaway force",
                       particles_.ids()[row], plan_.description.name),
           {}});
    }
    particles_.remove(row);
  }
}

EmitterState Emitter::state() const {
  const std::string_view language = plan_.plugin != nullptr ? plan_.plugin->language() : "";
  return {plan_.description, particles_, language, next_id_ - dropped_, dropped_, lost_, trails_ ? &*trails_ : nullptr};
}

std::vector<CallbackStatus> Emitter::callbacks() {
  std::vector<CallbackStatus> statuses;
  for (const Hook hook : {Hook::setup, Hook::tick}) {
    if (!defines(hook)) continue;
    statuses.push_back(
        {hook_names[static_cast<size_t>(hook)], plan_.plugin->native() ? Tier::native : Tier::interpreted});
  }
  for (Executor* const executor : {&*init_, &*update_}) {
    if (auto status = executor->status()) statuses.push_back(std::move(*status));
  }
  return statuses;
}

}  // namespace polymote

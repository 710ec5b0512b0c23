#include "runtime/script/emitter_record.hpp"

#include <fmt/format.h>

#include <cmath>

namespace polymote {

EmitterRecord::EmitterRecord(const EmitterDescription& emitter)
    : capacity(static_cast<int64_t>(emitter.capacity)),
      rate(emitter.rate),
      integrate(emitter.integrate ? 1 : 0),
      position(emitter.position),
      per_metre(emitter.per_metre) {}

std::array<pm_column, 9> EmitterRecord::columns() {
  return {{{&capacity, 0},
           {&rate, 0},
           {&integrate, 0},
           {position.data(), 0},
           {&position[1], 0},
           {&position[2], 0},
           {&time, 0},
           {&alive, 0},
           {&per_metre, 0}}};
}

void EmitterRecord::take_changes(const EmitterRecord& before, const EmitterRecord& after) {
  const auto take = [&](auto member) {
    if (after.*member != before.*member) this->*member = after.*member;
  };
  take(&EmitterRecord::capacity);
  take(&EmitterRecord::rate);
  take(&EmitterRecord::per_metre);
  take(&EmitterRecord::integrate);
  take(&EmitterRecord::position);
}

void EmitterRecord::check(const EmitterDescription& emitter, Hook hook, const EmitterRecord& before) {
  const auto refuse = [&](std::string_view name, auto value, std::string_view rule) {
    throw Error(emitter.script_where, fmt::format("{} in '{}' set e.{} to {}; {}", name_of(hook),
                                                  emitter.script.filename().string(), name, value, rule));
  };
  const auto check_rate = [&](std::string_view name, double& value) {
    if (!(value <= max_rate)) refuse(name, value, fmt::format("it must be at most {}", max_rate));
    value = std::max(value, 0.0);  // so that a rate can follow a sine
  };

  if (hook != Hook::setup) {
    if (capacity != before.capacity) refuse("capacity", capacity, "only setup may set it");
    if (integrate != before.integrate) refuse("integrate", integrate != 0, "only setup may set it");
  }
  if (capacity < 0 || capacity > static_cast<int64_t>(max_capacity)) {
    refuse("capacity", capacity, fmt::format("it must be from 0 to {}", max_capacity));
  }
  check_rate("rate", rate);
  check_rate("per_metre", per_metre);
  for (size_t axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(position[axis])) refuse(stored_fields[axis], position[axis], "it must be finite");
  }
}

}  // namespace polymote

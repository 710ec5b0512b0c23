#include "particles/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace polymote {
namespace {

// These bound the memory that a loop of calls can take.
constexpr int64_t most_requests = 1'000'000;
constexpr int64_t most_requests_a_particle = 4;

}  // namespace

Requests::Requests(const Routes& routes, const Journey& journey, EventLog& events, const int64_t& capacity)
    : routes_(routes), journey_(journey), events_(events), capacity_(capacity) {}

void Requests::come_from(const Columns& particles, size_t first_row, Phase phase) {
  particles_ = &particles;
  first_row_ = first_row;
  phase_ = phase;
}

const char* Requests::emit(size_t row, const char* emitter, double count) {
  const std::optional<size_t> target = routes_.find(emitter);
  if (!target) return refuse(routes_.complaint(emitter));
  if (!(count >= 0 && count <= max_rate)) {
    return refuse(fmt::format("fx.emit needs a count from 0 to {}, not {}", max_rate,
                              std::isnan(count) ? std::abs(count) : count));
  }
  if (count < 1) return nullptr;
  Fields fields = fields_of(row);
  return add(row, {.count = static_cast<uint32_t>(count), .target = static_cast<uint16_t>(*target)}, fields);
}

const char* Requests::event(size_t row, const char* name) {
  Fields fields = fields_of(row);
  return add_event(row, name, fields);
}

void Requests::make_noted(const CallSites& calls, size_t row) {
  Fields fields;  // NOLINT(*-member-init): a site notes all that its request reads
  for (size_t index = 0; index < calls.sites.size(); ++index) {
    const auto count = static_cast<uint32_t>(calls.count(index, row));
    if (count == 0) continue;
    const CallSites::Site& site = calls.sites[index];
    for (const size_t note : site.notes) fields[calls.notes[note].field] = calls.noted(note, row);
    const char* const refusal = site.target
                                    ? add(row, {.count = count, .target = static_cast<uint16_t>(*site.target)}, fields)
                                    : add_event(row, site.name, fields);
    if (refusal != nullptr) throw Error(site.where, refusal);
  }
}

Requests::Fields Requests::fields_of(size_t row) const {
  Fields fields{};
  if (particles_ == nullptr) return fields;
  for (size_t i = 0; i < particles_->float_count(); ++i) fields[i] = particles_->floats(i)[first_row_ + row];
  return fields;
}

const char* Requests::add_event(size_t row, std::string_view name, Fields& fields) {
  const std::optional<size_t> number = events_.number_of(name);
  if (number) return add(row, {.target = static_cast<uint16_t>(*number), .is_event = true}, fields);
  return refuse(fmt::format("an effect may send events of {} names, each of up to {} bytes; keep numbers out of them",
                            max_event_names, max_event_name_bytes));
}

const char* Requests::add(size_t row, Request request, Fields& fields) {
  const int64_t limit =
      std::max(most_requests, most_requests_a_particle * std::clamp<int64_t>(capacity_, 0, max_capacity));
  if (static_cast<int64_t>(pending_.requests.size()) >= limit) {
    return refuse(
        fmt::format("this emitter has called fx.emit and fx.event {} times in one step, which is its limit; ask for "
                    "more in each call",
                    limit));
  }

  Vector position{fields[field::x], fields[field::y], fields[field::z]};
  Vector velocity{fields[field::vx], fields[field::vy], fields[field::vz]};
  move_to_world(row, position, velocity);
  for (size_t axis = 0; axis < 3; ++axis) {
    request.position[axis] = static_cast<float>(position[axis]);
    request.velocity[axis] = fields[field::vx + axis] = static_cast<float>(velocity[axis]);
  }

  request.number = static_cast<uint32_t>(pending_.requests.size());
  request.first_inherited = static_cast<uint32_t>(pending_.inherited.size());
  if (particles_ != nullptr) request.caller = particles_->ids()[first_row_ + row];
  if (particles_ != nullptr && !request.is_event) {
    for (const Heirloom heirloom : routes_.heirlooms(request.target))
      pending_.inherited.push_back(fields[heirloom.from]);
  }
  pending_.requests.push_back(request);
  return nullptr;
}

void Requests::move_to_world(size_t row, Vector& position, Vector& velocity) const {
  if (particles_ == nullptr) {
    position = journey_.frame_at(1).position;
    velocity = journey_.velocity();
    return;
  }
  if (phase_ != Phase::init && !journey_.local()) return;

  // `init` works in the emitter's frame at the time of birth. Only children are born at the very end of a step.
  const Step& step = journey_.step();
  const double time = phase_ == Phase::init ? particles_->births()[first_row_ + row] : step.end;
  if (phase_ == Phase::init && time == step.end) {
    if (const Quaternion& axes = journey_.child_axes(); axes != no_rotation) {
      position = rotated(axes, position);
      velocity = rotated(axes, velocity);
    }
    for (size_t axis = 0; axis < 3; ++axis) {
      position[axis] += particles_->floats(particles_->extra_array(extra::from + axis))[first_row_ + row];
    }
    return;
  }
  const Pose frame = journey_.frame_at((time - step.start) / (step.end - step.start));
  position = frame.to_outer(position);
  velocity = rotated(frame.rotation, velocity);
  if (journey_.local()) velocity = velocity + journey_.velocity();
}

const char* Requests::refuse(std::string message) {
  refusal_ = std::move(message);
  return refusal_.c_str();
}

std::span<const Request> Requests::take() {
  if (empty()) return {};
  std::swap(pending_, taken_);
  pending_.requests.clear();
  pending_.inherited.clear();
  const auto in_order = [](const Request& a, const Request& b) {
    return a.caller < b.caller || (a.caller == b.caller && a.number < b.number);
  };
  std::sort(taken_.requests.begin(), taken_.requests.end(), in_order);
  return taken_.requests;
}

Brood Requests::brood(const Request& request) const {
  if (request.caller == Request::from_emitter) return {&request};
  return {&request, routes_.heirlooms(request.target), taken_.inherited.data() + request.first_inherited};
}

}  // namespace polymote

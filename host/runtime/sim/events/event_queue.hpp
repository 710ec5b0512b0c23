// What one emitter's script has asked for with `fx.emit` and `fx.event`, kept until the end of the step.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/script/host_functions.hpp"
#include "runtime/sim/emitter_frame.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/events/event_log.hpp"

namespace polymote {

struct QueuedEvent {
  static constexpr int64_t from_emitter = -1;

  int64_t caller = from_emitter;  // or a particle's id
  uint32_t number = 0;            // in the order of the calls
  uint32_t count = 0;
  uint32_t first_inherited = 0;
  uint16_t target = 0;  // an emitter, or an event's name in the EventLog
  bool is_event = false;
  Triple<float> position{};  // in the world
  Triple<float> velocity{};
};

/// A request for children, as their emitter needs it.
struct SpawnEvent {
  const QueuedEvent* queued = nullptr;
  std::span<const InheritedField> inherited_fields;
  const float* inherited = nullptr;  // one for each
};

class EventQueue final : public Outbox {
 public:
  /// The emitter's `capacity` bounds how many it may make in a step.
  EventQueue(const SubEmitterTable& sub_emitters, const EmitterFrame& frame, EventLog& events, const int64_t& capacity);
  virtual ~EventQueue() = default;

  /// Says who makes the next calls: the emitter itself, or the particles of a batch that starts at this row.
  void come_from_emitter() { particles_ = nullptr; }
  void come_from(const ParticleBuffer& particles, size_t first_row, Phase phase);

  const char* emit(size_t row, const char* emitter, double count) override;
  const char* event(size_t row, const char* name) override;
  /// Makes the calls that a kernel has noted for a row. Throws Error.
  void make_noted(const CallSites& calls, size_t row);

  /// Takes over those that are waiting in place of its own, if they still lead to the same emitters and fields.
  void migrate_from(const EventQueue& earlier) {
    pending_ = sub_emitters_ == earlier.sub_emitters_ ? earlier.pending_ : Batch{};
  }

  void drop() { pending_ = {}; }
  bool empty() const { return pending_.queue.empty(); }
  /// All so far, by caller and then in the order of the calls. They and their broods last until the next `take`.
  std::span<const QueuedEvent> take();
  SpawnEvent spawn_event(const QueuedEvent& queued) const;

 private:
  using Fields = std::array<float, most_floats>;

  struct Batch {
    std::vector<QueuedEvent> queue;
    std::vector<float> inherited;
  };

  Fields fields_of(size_t row) const;
  const char* add_event(size_t row, std::string_view name, Fields& fields);
  const char* add(size_t row, QueuedEvent queued, Fields& fields);
  void move_to_world(size_t row, Vector& position, Vector& velocity) const;
  const char* refuse(std::string message);

  const SubEmitterTable& sub_emitters_;
  const EmitterFrame& frame_;
  EventLog& events_;
  const int64_t& capacity_;

  const ParticleBuffer* particles_ = nullptr;
  size_t first_row_ = 0;
  Phase phase_ = Phase::init;

  Batch pending_;
  Batch taken_;
  std::string refusal_;
};

}  // namespace polymote

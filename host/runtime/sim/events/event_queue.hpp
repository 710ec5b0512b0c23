// The calls of `fx.emit` (sub-emitter spawns) and `fx.event` from one emitter's script, and the births of its
// `children`, queued until the end of the step. It also serves the script's other calls that need a caller.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/script/host_functions.hpp"
#include "runtime/sim/emitter_frame.hpp"
#include "runtime/sim/events/call_stream.hpp"
#include "runtime/sim/rows/particle_buffer.hpp"

namespace polymote {

class CompiledEmitter;
class ScriptPositions;

struct QueuedEvent {
  static constexpr int64_t from_emitter = -1;

  int64_t caller = from_emitter;  // or a particle's id
  uint32_t number = 0;            // in the order of the calls
  uint32_t count = 0;
  uint32_t first_inherited = 0;
  uint16_t target = 0;  // an emitter, or an event's name in the EventLog
  bool is_event = false;
  Triple<float> velocity{};
  Vector position{};  // in the effect's units
  double value = 0;   // an event's number; or how many seconds before the end of the step the children are born
};

/// An `fx.emit` call, as the sub-emitter needs it.
struct SpawnEvent {
  const QueuedEvent* queued = nullptr;
  std::span<const InheritedField> inherited_fields;
  const float* inherited = nullptr;  // a value for each of those fields, and then the Axes if it has them
  const EmitterFrame* sender = nullptr;
};

class EventQueue final : public EventSink {
 public:
  /// The emitter's `capacity` bounds the calls in one step.
  EventQueue(const CompiledEmitter& compiled, const EmitterFrame& frame, InstanceState& instance,
             const int64_t& capacity);
  virtual ~EventQueue() = default;

  /// Says who makes the next calls: the emitter itself, or the particles of a batch that starts at this row. Their
  /// `positions` are null where the script works on the stored ones.
  void set_caller_to_emitter() { particles_ = nullptr; }
  void set_caller(ParticleBuffer& particles, size_t first_row, Phase phase, const ScriptPositions* positions = nullptr);

  const char* emit(size_t row, const char* emitter, double count) override;
  const char* event(size_t row, const char* name, double value) override;
  const char* set_param(const char* name, double value) override;
  /// Raises flag::jumped, in `update` and `on_hit`.
  const char* jump(size_t row) override;
  CallerFrame<double> frame(size_t row) const override;
  const std::vector<DataEntry>& data_entries() const override;
  const DataView& data() const override { return instance_.data; }
  NeighbourCaller neighbour_caller(size_t row) const override;
  /// Makes the calls that a kernel has recorded. Throws Error.
  void add_recorded(const CallSites& calls, const CallStream& stream);
  /// Queues the births that the emitter's `children` ask of these rows, which have just moved.
  void add_children(ParticleBuffer& particles, Rows rows);

  /// Keeps the surface of a row whose `on_hit` has killed it, for the marks that its `on_death` makes in this step.
  void note_killing_hit(const ParticleBuffer& hits, size_t row);
  void forget_killing_hits() { killing_hits_.clear(); }

  /// Whether `jump` has raised a flag since this was last asked.
  bool take_jumped() { return std::exchange(jumped_, false); }
  /// An emitter that has been asked for less than one birth since this was last asked.
  std::optional<uint16_t> take_fraction() { return std::exchange(fraction_target_, std::nullopt); }

  /// Replaces the queued calls with the other queue's, if those still name the same emitters and fields.
  void migrate_from(const EventQueue& earlier);
  /// Adds this to the places of the queued calls.
  void shift(const Vector& travel);

  void drop();
  bool empty() const { return pending_.queue.empty(); }
  /// Empties the queue, and gives its calls sorted by caller and then by order of call, so that no result depends on
  /// the tier. They and their SpawnEvents are valid until the next `take`.
  std::span<const QueuedEvent> take();
  SpawnEvent spawn_event(const QueuedEvent& queued) const;

 private:
  using Fields = std::array<float, max_floats>;

  struct Batch {
    explicit Batch(std::pmr::memory_resource& memory) : queue(&memory), inherited(&memory) {}

    std::pmr::vector<QueuedEvent> queue;
    std::pmr::vector<float> inherited;
  };

  /// A particle's move in this step, in the effect's units, and where its children are born on it.
  struct Stretch {
    Vector from;
    Vector path;
    double start;
    double seconds;
    double first;  // these two are fractions of the move
    double spacing;
  };

  struct KillingHit {
    int64_t id;
    Vector normal;
  };

  Fields fields_of(size_t row) const;
  /// Of the surface that the caller is hitting, or that has killed it.
  std::optional<Vector> normal_of(size_t row);
  void add_axes(size_t row, size_t target);
  int64_t call_limit() const;
  const char* add_emit(size_t row, size_t target, double count, Fields& fields);
  const char* add_event(size_t row, std::string_view name, double value, Fields& fields);
  const char* add(size_t row, QueuedEvent queued, Fields& fields);
  void add_along(size_t row, size_t target, uint64_t count, const Stretch& stretch);
  /// Adds the caller to the call, and keeps the fields that its children inherit.
  QueuedEvent prepared(size_t row, QueuedEvent queued, Fields& fields);
  void move_to_effect(size_t row, Vector& position, Vector& velocity) const;
  const char* refuse(std::string message);

  const CompiledEmitter& compiled_;
  const SubEmitterTable& sub_emitters_;
  const EmitterFrame& frame_;
  InstanceState& instance_;
  const int64_t& capacity_;

  ParticleBuffer* particles_ = nullptr;
  const ScriptPositions* positions_ = nullptr;
  size_t first_row_ = 0;
  Phase phase_ = Phase::init;
  bool jumped_ = false;
  bool hits_in_order_ = true;  // of id
  std::optional<uint16_t> fraction_target_;

  Batch pending_;
  Batch taken_;
  std::string refusal_;
  std::pmr::vector<KillingHit> killing_hits_;
};

}  // namespace polymote

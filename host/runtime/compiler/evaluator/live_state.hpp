// The evaluator's view of the script's live state. Each look-up becomes a guard, and its answer a constant, a uniform
// or an object.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "runtime/compiler/evaluator/path.hpp"

namespace polymote::compiler {

class LiveState : EvaluatorParts {
 public:
  struct Sources {
    const SpecialisationRequest& request;
    const pm_compile& script;
    Graphs& graphs;
    const TypeFeedback& feedback;
    bool fold_integers = false;  // even those that the plugin does not call steady
    bool for_replays = false;    // as for Path
  };

  /// The `key` of the record that a lane holds. Other records have their global's index.
  static constexpr uint64_t lane_record = UINT64_MAX;

  /// `guards` may hold the look-ups of an earlier evaluation, which are then not made again.
  LiveState(const Sources& sources, Guards& guards, EvaluatorParts parts);

  Value entry();
  /// A term without a handle.
  Value constant(const pm_term& term);
  Value global_field(size_t global, size_t field);

  /// What the object itself holds.
  Value read(size_t object, Key key);
  /// The object's keys, or nothing if the plugin cannot list them.
  std::optional<std::vector<Key>> keys(size_t object);
  /// The number at a computed index among `count` keys from `first`, or null if they are not all numbers.
  Value gather(size_t object, int64_t first, size_t count, Id index);
  Value resolve_type(Value number);

  void note_write(size_t object, Key key, Value value);
  void note_identity_test() { guards_.needs_distinct = true; }

  /// After the last instruction: for each scratch variable, the lanes that write it.
  std::vector<Id> scratch_masks();
  /// Throws CompileFailure if the callback has a scratch variable.
  void refuse_scratch();
  /// Why the callback cannot compile, if a variable carries state from particle to particle.
  std::optional<Reason> carried_state();

  /// Whether `fold_integers` could give another result.
  bool left_integers_unfolded() const { return left_integers_unfolded_; }

 private:
  using Variable = std::pair<size_t, Key>;
  using Form = Guards::Form;
  using Match = Guards::Match;

  struct Writes {
    Path::Position first;
    bool store = false;   // a value
    bool remove = false;  // the key
  };

  uint32_t look_up(size_t object, Key key);
  uint32_t add(Guards::LookUp look_up);
  uint32_t read_look_up(size_t object, Key key);
  Value value_of(uint32_t look_up);
  Value scalar(uint32_t look_up);
  Value object_of(uint32_t look_up);
  Change change_of(uint32_t look_up) const;
  void require(uint32_t look_up, Match match);
  /// Gives whether the key is present, and requires that to stay as it is.
  bool require_presence(uint32_t look_up);
  uint32_t feed(uint32_t look_up, Form form);
  Id uniform(uint32_t look_up, Form form);
  Id writing_lanes(const Variable& variable);
  bool holds_callback(uint32_t look_up) const;
  bool is_carried(const Variable& variable, const Writes& writes);

  Sources sources_;
  Guards& guards_;

  std::map<Variable, uint32_t> look_ups_;
  std::set<Variable> read_;
  std::map<Variable, Writes> written_;
  std::set<size_t> measured_;                     // objects whose length or keys were read
  std::unordered_map<uint64_t, size_t> objects_;  // by handle
  std::map<std::pair<uint32_t, Form>, uint32_t> slots_;
  std::map<std::tuple<uint32_t, size_t, Form>, uint64_t> tables_;
  bool left_integers_unfolded_ = false;
};

}  // namespace polymote::compiler

// The graph's operations on objects and records.
#pragma once

#include "kernel/evaluator/live.hpp"
#include "kernel/evaluator/numbers.hpp"

namespace polymote::kernel {

/// No operand here is an `either` or fluid, except a value that is stored. Null or false means "does not apply".
class Objects {
 public:
  Objects(const TraceRequest& request, Builder& code, Values& values, Heap& heap, Path& path, Live& live,
          Numbers& numbers);

  Value make() { return values_.keyed(Kind::object, heap_.add({.lanes = path_.mask})); }

  /// Nil in the lanes where the key is absent.
  Value get(Value object, Value key);
  bool set(Value object, Value key, Value value);
  bool has_class(Value object);
  Value keys(Value object);

  Value get_field(Value record, Value name);
  bool set_field(Value record, Value name, Value value);

  /// For Trace::fields, and a user who looks only at these lanes.
  std::vector<Id> written_fields(Id lanes = Builder::all_lanes) const;

 private:
  const pm_record& type_of(Value record) const;
  std::optional<size_t> find_field(Value record, Value name);
  std::optional<Key> constant_key(Value key);
  Value read(size_t object, Key key);
  void write(size_t object, Key key, Value value);
  bool adds_key_out_of_order(Place place);
  std::optional<std::vector<int64_t>> indices(size_t object, Interval range);
  Value choose(size_t object, Id index, std::span<const int64_t> keys, bool dense);
  Value get_computed(size_t object, Id index);
  void set_computed(size_t object, Id index, Value value);

  const TraceRequest& request_;
  Builder& code_;
  Values& values_;
  Heap& heap_;
  Path& path_;
  Live& live_;
  Numbers& numbers_;
  size_t lane_;  // the object whose cells are the lane's fields
};

}  // namespace polymote::kernel

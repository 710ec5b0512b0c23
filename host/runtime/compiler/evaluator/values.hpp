// What the partial evaluator knows of a script's value: its kind, and the IR that computes it.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/compiler/ir/builder.hpp"

namespace polymote::compiler {

enum class Kind : uint8_t {
  nil,
  boolean,  // these three have `id`
  integer,
  real,
  string,  // these are told apart by `key`
  symbol,
  object,
  function,  // and items[0] is its captures
  operation,
  host_function,
  record,
  opaque,
  pack,  // items
  /// A number from the live state, which `id` has as a float. While it is only used as one, the kernel does not care
  /// whether the script holds an integer or a float there. `key` is its look-up.
  untyped_number,
  either,     // items[i] in the lanes of masks[i]. No item is an `either`, and no two are alike
  unwritten,  // in a live object's cell: whatever the object itself holds
};

struct ValueNode;
using Value = const ValueNode*;

struct ValueNode {
  Kind kind = Kind::nil;
  bool is_unsigned = false;  // an integer whose true value is `id` read without a sign
  Id id = no_id;
  Id overflow = Builder::no_lanes;  // lanes in which `id` may be only the low 64 bits of an integer
  uint64_t key = 0;
  std::vector<Value> items;
  std::vector<Id> masks;

  bool is_number() const { return kind == Kind::integer || kind == Kind::real || kind == Kind::untyped_number; }
  /// Of a string, a host function or an opaque value. Graphs::adopt gives equal texts one address.
  const char* text() const { return reinterpret_cast<const char*>(key); }  // NOLINT(performance-no-int-to-ptr)
};

/// Calls `visit(lanes, item)` for each kind that the value can have.
template <class Visit>
void for_each_case(Value value, Visit visit) {
  if (value->kind != Kind::either) return visit(Builder::all_lanes, value);
  for (size_t i = 0; i < value->items.size(); ++i) visit(value->masks[i], value->items[i]);
}

template <class Test>
bool any_case(Value value, Test test) {
  return value->kind == Kind::either ? std::any_of(value->items.begin(), value->items.end(), test) : test(value);
}

inline bool may_be(Value value, Kind kind) {
  return any_case(value, [&](Value item) { return item->kind == kind; });
}

/// Whether two values that are not `either` can be merged into one of their kind.
bool alike(Value a, Value b);
bool identical(Value a, Value b);

/// Its kind, for a message: "a boolean".
std::string_view describe(Value value);

/// Makes values, and owns them.
class Values {
 public:
  /// `resolve_type` gives an untyped number the kind that it has now, and guards that kind.
  Values(Builder& code, std::function<Value(Value)> resolve_type)
      : code_(code), resolve_type_(std::move(resolve_type)) {}

  Value make(ValueNode node) { return &nodes_.emplace_back(std::move(node)); }
  Value nil() const { return &nil_; }
  Value unwritten() const { return &unwritten_; }
  Value boolean(Id mask) { return make({.kind = Kind::boolean, .id = mask}); }
  Value truth(bool value) { return boolean(value ? Builder::all_lanes : Builder::no_lanes); }
  Value integer(Id id, Id overflow = Builder::no_lanes) {
    return make({.kind = Kind::integer, .id = id, .overflow = overflow});
  }
  Value count(size_t value) { return integer(code_.integer(static_cast<int64_t>(value))); }
  Value real(Id id) { return make({.kind = Kind::real, .id = id}); }
  Value keyed(Kind kind, uint64_t key) { return make({.kind = kind, .key = key}); }
  Value function(uint64_t code, Value captures) {
    return make({.kind = Kind::function, .key = code, .items = {captures}});
  }
  Value pack(std::vector<Value> items) { return make({.kind = Kind::pack, .items = std::move(items)}); }

  Value resolved(Value value) const { return value->kind == Kind::untyped_number ? resolve_type_(value) : value; }

  /// `yes` in the lanes of the mask, and `no` in the others.
  Value merge(Id mask, Value yes, Value no);

  /// The value, simplified for use only in the lanes of the mask.
  Value given(Id mask, Value value);

  /// The merge of what `change` makes of each case.
  template <class Change>
  Value map(Value value, Change change) {
    Value result = nullptr;
    for_each_case(value, [&](Id lanes, Value item) {
      const Value changed = change(item);
      result = result == nullptr ? changed : merge(lanes, changed, result);
    });
    return result;
  }

  size_t size() const { return nodes_.size(); }

 private:
  Value merge_alike(Id mask, Value yes, Value no);
  Value one_of(ValueNode cases, Value otherwise);

  Builder& code_;
  std::function<Value(Value)> resolve_type_;
  std::deque<ValueNode> nodes_;
  ValueNode nil_;
  ValueNode unwritten_{.kind = Kind::unwritten};
};

}  // namespace polymote::compiler

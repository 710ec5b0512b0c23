#include "runtime/compiler/evaluator/values.hpp"

namespace polymote::compiler {

std::string_view describe(Value value) {
  constexpr std::array<std::string_view, 14> names{
      "nothing",    "a boolean",  "an integer", "a float",  "a string",        "a special value", "an object",
      "a function", "a function", "a function", "a record", "a foreign value", "several values",  "a number"};
  return value->kind == Kind::either ? "a value of mixed kind" : names.at(static_cast<size_t>(value->kind));
}

bool alike(Value a, Value b) { return a->kind == b->kind && a->key == b->key && a->items.size() == b->items.size(); }

bool identical(Value a, Value b) {
  return a == b || (alike(a, b) && a->id == b->id && a->overflow == b->overflow && a->masks == b->masks &&
                    std::equal(a->items.begin(), a->items.end(), b->items.begin(), identical));
}

Value Values::merge(Id mask, Value yes, Value no) {
  if (mask == Builder::all_lanes || identical(yes, no)) return yes;
  if (mask == Builder::no_lanes) return no;
  yes = resolved(yes);
  no = resolved(no);
  if (yes->kind != Kind::either && alike(yes, no)) return merge_alike(mask, yes, no);

  ValueNode cases{.kind = Kind::either};
  for_each_case(no, [&](Id lanes, Value item) {
    if (code_.implies(lanes, mask)) return;
    cases.masks.push_back(code_.without(lanes, mask));
    cases.items.push_back(item);
  });
  for_each_case(yes, [&](Id lanes, Value item) {
    if (code_.disjoint(lanes, mask)) return;
    const auto twin =
        std::find_if(cases.items.begin(), cases.items.end(), [&](Value other) { return alike(item, other); });
    if (twin == cases.items.end()) {
      cases.masks.push_back(code_.both(mask, lanes));
      cases.items.push_back(item);
    } else {
      Id& twin_lanes = cases.masks[static_cast<size_t>(twin - cases.items.begin())];
      twin_lanes = code_.either(twin_lanes, code_.both(mask, lanes));
      *twin = merge_alike(mask, item, *twin);
    }
  });
  return one_of(std::move(cases), yes);
}

Value Values::merge_alike(Id mask, Value yes, Value no) {
  if (identical(yes, no)) return yes;
  ValueNode merged{.kind = yes->kind, .key = yes->key};
  if (yes->id != no_id) merged.id = code_.select(mask, yes->id, no->id);
  merged.overflow = code_.select(mask, yes->overflow, no->overflow);
  for (size_t i = 0; i < yes->items.size(); ++i) merged.items.push_back(merge(mask, yes->items[i], no->items[i]));
  return make(std::move(merged));
}

// With no case left, no lane looks at the value, and any will do.
Value Values::one_of(ValueNode cases, Value otherwise) {
  if (cases.items.empty()) return otherwise;
  return cases.items.size() == 1 ? cases.items[0] : make(std::move(cases));
}

Value Values::given(Id mask, Value value) {
  if (mask == Builder::all_lanes) return value;
  if (value->kind == Kind::either) {
    ValueNode cases{.kind = Kind::either};
    for_each_case(value, [&](Id lanes, Value item) {
      if (code_.disjoint(mask, lanes)) return;
      cases.masks.push_back(lanes);
      cases.items.push_back(given(mask, item));
    });
    return cases.items == value->items ? value : one_of(std::move(cases), value->items[0]);
  }
  if (value->id == no_id || value->kind == Kind::untyped_number) return value;
  const Id id = code_.given(mask, value->id);
  if (id == value->id) return value;
  return make({.kind = value->kind, .id = id, .overflow = code_.given(mask, value->overflow)});
}

}  // namespace polymote::compiler

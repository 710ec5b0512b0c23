// The host's values and records, as JavaScript sees them.
#pragma once

#include <polymote/binding.hpp>

#include <cmath>

#include "heap.hpp"

namespace javascript {

inline void push_value(duk_context* duk, uint32_t type, pm_value value) {
  if (type == PM_BOOL) return duk_push_boolean(duk, value.integer != 0);
  duk_push_number(duk, type == PM_INT64 ? static_cast<double>(value.integer) : value.number);
}

/// Converts nothing, so that an `undefined` is an error here and not a NaN somewhere else.
inline pm_value take_value(duk_context* duk, duk_idx_t index, uint32_t type, const char* name) {
  const auto expect = [&](bool met, const char* what) {
    if (met) return;
    const std::string quote = duk_is_string(duk, index) ? "\"" : "";
    throw ScriptError(std::string("'") + name + "' takes " + what + ", not " + quote + text_of(duk, index) + quote);
  };
  if (type == PM_BOOL) {
    expect(duk_is_boolean(duk, index), "a boolean");
    return {.integer = duk_get_boolean(duk, index)};
  }
  if (type == PM_STRING) {
    expect(duk_is_string(duk, index) && !duk_is_symbol(duk, index), "a string");
    const std::string text = text_of(duk, index);
    expect(text.find('\0') == std::string::npos, "a string without NULs");
    return {.string = duk_push_string(duk, text.c_str())};  // the stack keeps it until the function returns
  }
  expect(duk_is_number(duk, index), "a number");
  const double number = duk_get_number(duk, index);
  if (type != PM_INT64) return {.number = number};
  expect(number == std::trunc(number) && std::abs(number) < 0x1p63, "an integer");
  return {.integer = static_cast<int64_t>(number)};
}

/// A record, behind a Proxy whose traps take (target, key) and (target, key, value).
class Record {
 public:
  Record(Heap& heap, const pm_record& type) : heap_(heap), row_(type) {
    duk_push_bare_object(heap_);  // the target, which stays empty
    duk_push_bare_object(heap_);
    heap_.push_function([this] {
      if (duk_is_symbol(heap_, 1)) return duk_push_undefined(heap_);
      const pm_field& field = row_.field(duk_safe_to_string(heap_, 1));
      push_value(heap_, field.type, row_.get(field));
    });
    duk_put_prop_string(heap_, -2, "get");
    heap_.push_function([this] {
      const pm_field& field = row_.field(duk_safe_to_string(heap_, 1));
      row_.set(field, take_value(heap_, 2, field.type, field.name));
      duk_push_true(heap_);
    });
    duk_put_prop_string(heap_, -2, "set");
    duk_push_proxy(heap_, 0);
    proxy_ = heap_.keep();
  }
  Record(const Record&) = delete;

  void push_row(const pm_column* columns, size_t row) {
    row_.open(columns, row);
    duk_push_heapptr(heap_, proxy_);
  }
  void close() { row_.close(); }

 private:
  Heap& heap_;
  polymote::RecordRow row_;
  void* proxy_;
};

}  // namespace javascript

// The `e` of `setup` and `tick`, and the rules for what they may set it to.
#pragma once

#include "runtime/script/environment.hpp"

namespace polymote {

struct EmitterRecord {
  explicit EmitterRecord(const EmitterDescription& emitter);

  /// In the order of the environment's fields.
  std::array<pm_column, 9> columns();

  /// After a callback. Throws Error if it has set something that it may not.
  void check(const EmitterDescription& emitter, Hook hook, const EmitterRecord& before);

  /// Takes each setting of `after` that differs from `before`.
  void take_changes(const EmitterRecord& before, const EmitterRecord& after);

  int64_t capacity;
  double rate;
  uint8_t integrate;
  Vector position;
  double time = 0;
  int64_t alive = 0;
  double per_metre;
};

}  // namespace polymote

// Answers an effect's look-ups by name from the host's environment.
#pragma once

#include <polymote/native_effect.h>

#include <string>
#include <vector>

namespace polymote::native {

/// A field that the effect asked for.
struct BoundField {
  size_t record;
  size_t field;

  bool operator==(const BoundField&) const = default;
};

/// The index of the environment's callback of this name. Throws ScriptError.
size_t find_callback(const pm_environment& environment, const char* name);

class Lookup : public pm_native_lookup {
 public:
  explicit Lookup(const pm_environment& environment);

  /// In the order of pm_native_batch::fields.
  const std::vector<BoundField>& fields() const { return fields_; }

  /// Why the first look-up that failed did so; empty if none has.
  const std::string& failure() const { return failure_; }

 private:
  template <class Result, class Find>
  static Result answer(pm_native_lookup* lookup, Result stand_in, const Find& find) noexcept;

  size_t bind_field(const char* record_name, const char* name, uint32_t type);

  const pm_environment& environment_;
  std::vector<BoundField> fields_;
  std::string failure_;
};

}  // namespace polymote::native

// The events that an instance's scripts have sent.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/sim/effect.hpp"

namespace polymote {

inline constexpr size_t max_event_names = 1024;
inline constexpr size_t max_event_name_bytes = 256;

class EventLog {
 public:
  /// The same number each time, or nothing if the name is too long or one too many.
  std::optional<size_t> number_of(std::string_view name);

  void begin_step() { of_step_.clear(); }
  void add(size_t name, size_t emitter, const Vector& position);
  /// Takes over the names, with their numbers. It must have none of its own.
  void migrate_from(const EventLog& earlier);

  std::span<const Event> of_step() const { return of_step_; }

 private:
  std::map<std::string, size_t, std::less<>> numbers_;
  std::vector<std::string_view> names_;
  std::vector<Event> of_step_;
};

}  // namespace polymote

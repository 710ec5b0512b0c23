#include "runtime/sim/events/event_log.hpp"

namespace polymote {

std::optional<size_t> EventLog::number_of(std::string_view name) {
  if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  if (name.size() > max_event_name_bytes || names_.size() == max_event_names) return std::nullopt;
  const auto added = numbers_.emplace(name, names_.size()).first;
  names_.emplace_back(added->first);
  return added->second;
}

void EventLog::add(size_t name, size_t emitter, const Vector& position) {
  of_step_.push_back({names_[name], emitter, position});
}

void EventLog::migrate_from(const EventLog& earlier) {
  numbers_ = earlier.numbers_;
  names_ = earlier.names_;
  for (const auto& [name, number] : numbers_) names_[number] = name;
}

}  // namespace polymote

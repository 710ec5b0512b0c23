#include "runtime/sim/events/event_log.hpp"

namespace polymote {

std::optional<size_t> EventLog::number_of(std::string_view name) {
  if (const auto found = numbers_.find(name); found != numbers_.end()) return found->second;
  if (name.size() > max_event_name_bytes || tallies_.size() == max_event_names) return std::nullopt;
  const auto added = numbers_.emplace(name, tallies_.size()).first;
  tallies_.push_back({added->first});
  return added->second;
}

void EventLog::add(size_t name, size_t emitter, const Vector& position) {
  ++tallies_[name].count;
  of_step_.push_back({tallies_[name].name, emitter, position});
}

void EventLog::migrate_from(const EventLog& earlier) {
  numbers_ = earlier.numbers_;
  tallies_ = earlier.tallies_;
  for (const auto& [name, number] : numbers_) tallies_[number].name = name;
}

void EventLog::forget() {
  of_step_.clear();
  for (Tally& tally : tallies_) tally.count = 0;
}

EventCounts EventLog::counts() const {
  EventCounts counts;
  for (const Tally& tally : tallies_) {
    if (tally.count > 0) counts.emplace(tally.name, tally.count);
  }
  return counts;
}

}  // namespace polymote

// Finds things by a hash of their content, so that equal ones are made once.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string_view>

namespace polymote::drawing {

/// It is below 2^53.
inline uint64_t id_of(std::string_view content) {
  return std::hash<std::string_view>()(content) & ((uint64_t{1} << 53U) - 1);
}

/// The one with this id if it still exists, or else a new one.
template <class Item, class Make>
std::shared_ptr<Item> shared(std::map<uint64_t, std::weak_ptr<Item>>& pool, uint64_t id, Make make) {
  std::erase_if(pool, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Item> item = pool[id].lock();
  if (!item) pool[id] = item = make();
  return item;
}

}  // namespace polymote::drawing

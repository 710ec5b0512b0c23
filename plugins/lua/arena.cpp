#include "arena.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

namespace polymote::lua {
namespace {

constexpr size_t alignment = 8;
constexpr size_t header_size = 32;   // about as much of a table, string or closure as is read
constexpr size_t most_names = 32;    // a script with more is not small
constexpr size_t most_changes = 24;  // more lines than this is the work of the collector

/// What the names lead to, among the globals and in the tables among those. `keys` gets the strings themselves.
std::vector<const void*> named_objects(lua_State* state, const Arena::Names& names, std::vector<const void*>& keys) {
  const StackScope scope(state);
  luaL_checkstack(state, most_names + 3, nullptr);
  std::vector<const void*> objects;
  lua_pushglobaltable(state);
  const int globals = lua_gettop(state);
  for (int table = globals; table <= lua_gettop(state); ++table) {
    for (const std::string& name : names) {
      lua_pushlstring(state, name.data(), name.size());
      if (table == globals) keys.push_back(lua_topointer(state, -1));
      const int type = lua_rawget(state, table);
      objects.push_back(lua_topointer(state, -1));
      if (type != LUA_TTABLE || table != globals) lua_pop(state, 1);
    }
  }
  keys.push_back(lua_topointer(state, globals));
  objects.push_back(lua_topointer(state, LUA_REGISTRYINDEX));
  objects.insert(objects.end(), keys.begin(), keys.end());
  return objects;
}

}  // namespace

Arena::Arena(bool wanted) : open_(wanted) {
  if (!wanted) return;
  storage_ = std::make_unique_for_overwrite<Storage>();
  bytes_ = storage_->bytes.data();
}

// The arena is never reused: it takes what loading allocates, and most of that stays. Freed bytes are zeroed.
void* Arena::reallocate(void* block, size_t old_size, size_t size) {
  // NOLINTBEGIN(*-no-malloc): Lua wants realloc's behaviour
  const bool own = holds(block);
  if (!own && size == 0) {
    std::free(block);
    return nullptr;
  }
  if (!own && block != nullptr) return std::realloc(block, size);
  if (own && size <= old_size) {
    std::memset(static_cast<std::byte*>(block) + size, 0, old_size - size);
    return size == 0 ? nullptr : block;
  }
  const bool fits = open_ && size <= capacity - used_;
  void* const moved = fits ? bytes_ + used_ : std::malloc(size);
  // NOLINTEND(*-no-malloc)
  if (fits) {
    const size_t padded = (size + alignment - 1) / alignment * alignment;
    std::memset(moved, 0, padded);
    used_ += padded;
  }
  if (own && moved != nullptr) {
    std::memcpy(moved, block, old_size);
    std::memset(block, 0, old_size);
  }
  return moved;
}

void Arena::close(lua_State* state, const Names& names) {
  std::vector<const void*> keys;
  if (open_ && names.size() <= most_names) {
    lua_gc(state, LUA_GCCOLLECT);  // what the parser left
    for (const void* object : named_objects(state, names, keys)) {
      if (!holds(object)) continue;
      add(object);
      add(static_cast<const std::byte*>(object) + header_size - 1);
    }
  }
  open_ = false;
  if (keys.empty()) return;
  lessons_ = 2;
  std::sort(keys.begin(), keys.end());
  for (size_t at = 0; at < used_; at += sizeof(void*)) {
    const void* word = nullptr;
    std::memcpy(&word, bytes_ + at, sizeof(word));
    if (at >= library_size_ ? word != nullptr : holds(word) && std::ranges::binary_search(keys, word)) add(bytes_ + at);
  }
}

void Arena::add_changes_since(const std::vector<std::byte>& before) {
  std::vector<const std::byte*> changed;
  for (size_t at = 0; at + line_size <= before.size(); at += line_size) {
    if (std::memcmp(bytes_ + at, &before[at], line_size) != 0) changed.push_back(bytes_ + at);
  }
  if (changed.size() > most_changes) return;
  for (const std::byte* line : changed) add(line);
}

// Real reads, since a processor drops prefetches when it is busy.
void Arena::warm() const {
  const volatile std::byte* const bytes = bytes_;
  for (const uint16_t line : std::span(lines_).first(count_))
    [[maybe_unused]] const std::byte read = bytes[line * line_size];
}

bool Arena::holds(const void* place) const {
  return reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(bytes_) < used_;
}

void Arena::add(const void* place) {
  if (!holds(place) || count_ == lines_.size()) return;
  const auto line =
      static_cast<uint16_t>(static_cast<size_t>(static_cast<const std::byte*>(place) - bytes_) / line_size);
  if (std::count(lines_.begin(), lines_.begin() + count_, line) == 0) lines_[count_++] = line;
}

}  // namespace polymote::lua

// The memory of a small script, in one piece, with a guess at which of its cache lines a call needs.
//
// Where a thousand scripts take turns, each has left the cache by its next turn, and Lua would wait for some thirty
// misses, one after another. Reading the lines first lets them overlap. The guess knows nothing of Lua's structures,
// and a wrong one costs only time.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "state.hpp"

namespace polymote::lua {

class Arena {
 public:
  using Names = std::set<std::string, std::less<>>;

  /// New blocks come from malloc if it is not wanted, once it is full, and after `close`.
  explicit Arena(bool wanted);

  /// As a lua_Alloc, except that `old_size` is 0 for a new block.
  void* reallocate(void* block, size_t old_size, size_t size);

  /// What is allocated from now on is the script's own, and not the library's.
  void begin_script() { library_size_ = used_; }

  /// Makes the guess: the script's own blocks, and whatever these names lead to.
  void close(lua_State* state, const Names& names);

  /// Runs a call. The first two, which may differ as `start` and `update` do, add the lines that they write to the
  /// guess: those of the stack, for one.
  template <class Call>
  void run(const Call& call) {
    warm();
    if (lessons_ == 0) return call();
    --lessons_;
    const std::vector<std::byte> before(bytes_, bytes_ + used_);
    call();
    add_changes_since(before);
  }

 private:
  static constexpr size_t line_size = 64;
  static constexpr size_t capacity = size_t{64} * 1024;

  struct alignas(line_size) Storage {
    std::array<std::byte, capacity> bytes;
  };

  void warm() const;
  void add_changes_since(const std::vector<std::byte>& before);
  bool holds(const void* place) const;
  void add(const void* place);

  std::byte* bytes_ = nullptr;
  size_t lessons_ = 0;
  size_t count_ = 0;
  std::array<uint16_t, 128> lines_{};
  size_t used_ = 0;
  size_t library_size_ = 0;
  bool open_ = false;
  std::unique_ptr<Storage> storage_;
};

}  // namespace polymote::lua

// Reads and clears the references that a script's objects hold.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "vm/runtime.hpp"

namespace polymote::angelscript {

/// An object that can refer to others.
struct Object {
  enum class Kind : uint8_t { instance, array, dictionary, delegate };
  void* address = nullptr;
  Kind kind = Kind::instance;
};

Object object_at(void* address, const asITypeInfo& type);
int reference_count(Object object);
void add_reference(Object object);
void release_reference(Object object);

class References {
 public:
  /// Appends the addresses that the object holds. Some may be null, or stale while an add-on is changing the object,
  /// so they can be compared but not followed.
  void list(Object object, std::vector<const void*>& targets);

  /// Releases all that could lead back to the object.
  void clear(Object object);

 private:
  struct Member {
    enum class Kind : uint8_t { handle, object, dictionary_value };
    Kind kind;
    int offset;
    asITypeInfo* type;
  };

  const std::vector<Member>& members_of(const asIScriptObject& instance);

  std::unordered_map<const asITypeInfo*, std::vector<Member>> members_;
};

}  // namespace polymote::angelscript

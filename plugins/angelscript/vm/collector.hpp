// Frees the objects that reference counts alone cannot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vm/references.hpp"
#include "vm/runtime.hpp"

namespace polymote::angelscript {

/// A generational cycle collector, for the objects that could be part of a cycle. It holds a reference to each, so a
/// chain of them is never freed by recursion.
///
/// When a destructor runs must not depend on the tier, though compiled code makes no temporary objects. So the objects
/// that a call makes are collected when it ends, and only the survivors bring the next full collection nearer. In a
/// script with destructors, a call that leaves a survivor is interpreted on every tier.
class Collector {
 public:
  /// Call it if the script has a class with a destructor.
  void expect_destructors() { has_destructors_ = true; }
  bool has_destructors() const { return has_destructors_; }
  bool is_empty() const { return objects_.empty(); }
  /// Whether it is running a destructor, and so cannot collect.
  bool is_busy() const { return busy_; }

  /// For an object that is being constructed. It may collect the others that this call has made.
  void add(void* object, asITypeInfo& type);

  /// `on_every_tier` is for a callback that is never compiled. Its calls lead to a full collection too, so that an
  /// object's destructor runs although no more objects are made.
  void end_call(bool on_every_tier) {
    if (objects_.size() > old_count_ || (on_every_tier && has_destructors_)) promote(on_every_tier);
  }

  void collect_all();

  /// Runs the destructors of all objects, reachable or not.
  void finalise_all();
  /// Runs the destructors, and frees the objects.
  void destroy_all();

 private:
  static constexpr size_t min_young_limit = 4096;

  void promote(bool on_every_tier);
  /// Collects the objects from this index on. Gives the number of survivors and their references.
  size_t collect(size_t first);
  void destroy(const std::vector<Object>& garbage);

  References references_;
  std::vector<Object> objects_;  // in the order of their creation
  size_t old_count_ = 0;         // of those that were made before the running call
  size_t young_limit_ = min_young_limit;
  size_t work_ = 0;  // survivors since the last full collection; at the threshold, another starts
  size_t work_threshold_ = 0;
  bool has_destructors_ = false;
  bool busy_ = false;
};

}  // namespace polymote::angelscript

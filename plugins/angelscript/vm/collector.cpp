#include "vm/collector.hpp"

#include <algorithm>
#include <memory_resource>
#include <span>
#include <unordered_map>
#include <utility>

#include "vm/internals.hpp"

namespace polymote::angelscript {
namespace {

constexpr size_t work_per_call = 256;

/// The references among a set of objects. An object with more references than the set holds is a root.
class ObjectGraph {
 public:
  ObjectGraph(std::span<const Object> objects, References& references) : reachable_(objects.size()) {
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<const void*, uint32_t> indices(objects.size(), &arena);
    for (uint32_t i = 0; i < objects.size(); ++i) indices.emplace(objects[i].address, i);

    std::vector<int> outside(objects.size());
    std::vector<const void*> targets;
    for (uint32_t i = 0; i < objects.size(); ++i) {
      outside[i] += reference_count(objects[i]) - 1;  // without the collector's own
      targets.clear();
      references.list(objects[i], targets);
      sizes_.push_back(1 + targets.size());
      for (const void* target : targets) {
        const auto found = target == nullptr ? indices.end() : indices.find(target);
        if (found == indices.end()) continue;
        edges_.push_back(found->second);
        --outside[found->second];
      }
      starts_.push_back(edges_.size());
    }
    for (uint32_t i = 0; i < objects.size(); ++i) {
      if (outside[i] != 0) mark_reachable(i);
    }
  }

  bool is_reachable(size_t index) const { return reachable_[index]; }
  /// What it costs to look at the object.
  size_t size_of(size_t index) const { return sizes_[index]; }

  /// The unreachable objects, each before those that it refers to, as far as cycles allow, and otherwise oldest first.
  std::vector<uint32_t> garbage() const {
    std::vector<uint32_t> order;
    std::vector<bool> seen = reachable_;
    std::vector<std::pair<uint32_t, size_t>> path;  // an object and its next edge
    const auto enter = [&](uint32_t index) {
      if (!seen[index]) path.emplace_back(index, starts_[index]);
      seen[index] = true;
    };
    for (auto root = static_cast<uint32_t>(seen.size()); root-- > 0;) {
      for (enter(root); !path.empty();) {
        auto& [index, edge] = path.back();
        if (edge < starts_[index + 1]) {
          enter(edges_[edge++]);
        } else {
          order.push_back(index);
          path.pop_back();
        }
      }
    }
    std::ranges::reverse(order);
    return order;
  }

 private:
  void mark_reachable(uint32_t root) {
    for (pending_.push_back(root); !pending_.empty();) {
      const uint32_t index = pending_.back();
      pending_.pop_back();
      if (reachable_[index]) continue;
      reachable_[index] = true;
      for (size_t edge = starts_[index]; edge < starts_[index + 1]; ++edge) pending_.push_back(edges_[edge]);
    }
  }

  std::vector<uint32_t> edges_;
  std::vector<size_t> starts_{0};  // of each object's edges
  std::vector<size_t> sizes_;
  std::vector<bool> reachable_;
  std::vector<uint32_t> pending_;
};

/// AngelScript runs an object's destructor only once.
void run_destructor(Object object) {
  if (object.kind == Object::Kind::instance) static_cast<asCScriptObject*>(object.address)->CallDestructor();
}

}  // namespace

void Collector::add(void* object, asITypeInfo& type) {
  if (!busy_ && objects_.size() - old_count_ >= young_limit_) young_limit_ = min_young_limit + 2 * collect(old_count_);
  add_reference(objects_.emplace_back(object_at(object, type)));
}

void Collector::promote(bool on_every_tier) {
  const bool sees_all = old_count_ == 0;
  const size_t survived = objects_.size() > old_count_ ? collect(old_count_) : 0;
  const size_t work = survived + (on_every_tier && has_destructors_ ? work_per_call : 0);
  work_ += work;
  if (sees_all) {
    work_ = 0;
    work_threshold_ = survived;
  } else if (work > 0 && work_ >= work_threshold_) {
    collect_all();
  }
  old_count_ = objects_.size();
  young_limit_ = min_young_limit;
}

void Collector::collect_all() {
  work_threshold_ = collect(0);
  work_ = 0;
  young_limit_ = min_young_limit + 2 * (objects_.size() - old_count_);
}

size_t Collector::collect(size_t first) {
  std::vector<Object> garbage;
  size_t survived = 0;
  {
    const std::span candidates = std::span(objects_).subspan(first);
    const ObjectGraph graph(candidates, references_);
    for (const uint32_t index : graph.garbage()) garbage.push_back(candidates[index]);

    const size_t old_before = old_count_;
    size_t kept = first;
    for (size_t i = 0; i < candidates.size(); ++i) {
      if (graph.is_reachable(i)) {
        objects_[kept++] = candidates[i];
        survived += graph.size_of(i);
      } else if (first + i < old_before) {
        --old_count_;
      }
    }
    objects_.resize(kept);
  }

  busy_ = true;
  if (has_destructors_) {
    std::ranges::for_each(garbage, run_destructor);
    // A destructor may have stored a handle to its object.
    const ObjectGraph graph(garbage, references_);
    size_t left = 0;
    for (size_t i = 0; i < garbage.size(); ++i) {
      if (graph.is_reachable(i)) {
        objects_.push_back(garbage[i]);
      } else {
        garbage[left++] = garbage[i];
      }
    }
    garbage.resize(left);
  }
  destroy(garbage);
  busy_ = false;
  return survived;
}

void Collector::destroy(const std::vector<Object>& garbage) {
  for (const Object object : garbage) references_.clear(object);
  std::ranges::for_each(garbage, release_reference);
}

void Collector::finalise_all() {
  busy_ = true;
  // NOLINTNEXTLINE(*-loop-convert): a destructor may add more
  for (size_t i = 0; has_destructors_ && i < objects_.size(); ++i) run_destructor(objects_[i]);
}

void Collector::destroy_all() {
  while (!objects_.empty()) {
    finalise_all();
    destroy(std::exchange(objects_, {}));
  }
  old_count_ = 0;
}

}  // namespace polymote::angelscript

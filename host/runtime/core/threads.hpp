// The thread pool: a parallel-for over a fixed number of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace polymote {

class Threads {
 public:
  using Job = void (*)(void* data, size_t index);
  /// A parallel-for of the embedding program's, to use in place of threads of our own.
  using ParallelFor = std::function<void(size_t jobs, Job job, void* data)>;

  /// 0 means one for each core.
  explicit Threads(unsigned count, ParallelFor external = {});
  ~Threads();

  unsigned count() const { return count_; }

  /// Calls `work(i)` for each i below `jobs`, in any order, and waits for them. `work` must not throw.
  template <class Work>
  void for_each(size_t jobs, const Work& work) {
    if (jobs > 1 && count_ > 1) {
      spread(jobs, &work, [](const void* self, size_t job) { (*static_cast<const Work*>(self))(job); });
    } else {
      for (size_t job = 0; job < jobs; ++job) work(job);
    }
  }

 private:
  struct Arena;

  void spread(size_t jobs, const void* work, void (*call)(const void*, size_t));

  unsigned count_;
  ParallelFor external_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace polymote

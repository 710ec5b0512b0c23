#include "runtime/core/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "runtime/platform/float_mode.hpp"

namespace polymote {

struct Threads::Arena {
  explicit Arena(int threads) : arena(threads) {}

  tbb::task_arena arena;
};

Threads::Threads(unsigned count, ParallelFor external) : external_(std::move(external)) {
  if (external_) {
    count_ = count == 0 ? std::max(std::thread::hardware_concurrency(), 1U) : count;
    return;
  }
  // TBB starts no more workers than there are cores, and complains if an arena asks for them.
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  count_ = count == 0 ? cores : std::min(count, cores);
  if (count_ > 1) arena_ = std::make_unique<Arena>(static_cast<int>(count_));
}

Threads::~Threads() = default;

void Threads::spread(size_t jobs, const void* work, void (*call)(const void*, size_t)) {
  auto run = [&](size_t job) {
    const DefaultFloatMode mode;
    call(work, job);
  };
  if (external_)
    return external_(
        jobs, [](void* data, size_t job) { (*static_cast<decltype(run)*>(data))(job); }, &run);
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see how the system's TBB hands work over, and would take every job for a race.
  std::vector<std::jthread> workers;
  for (size_t job = 0; job < jobs; ++job) workers.emplace_back(run, job);
#else
  // A static split gives a thread the same rows step after step, so they stay in its cache.
  arena_->arena.execute([&] { tbb::parallel_for(size_t{0}, jobs, run, tbb::static_partitioner()); });
#endif
}

}  // namespace polymote

// The functions of draft/editing.h that move through time.
#include <polymote/draft/editing.h>

#include "runtime/api/host.hpp"
#include "runtime/sim/rows/trails.hpp"

using namespace polymote;
using namespace polymote::api;

bool pm_tool_catch_up_step(pm_host* host, pm_instance_id instance) {
  return attempt(host, [&] {
    Playing& playing = host->playing(instance);
    require_reachable(*playing.effect);
    Scheduler(host->runtime).catch_up(playing, 1);
  });
}

bool pm_tool_restore_into(pm_host* host, pm_snapshot_id snapshot, pm_instance_id instance) {
  return attempt(host, [&] {
    const SavedState& saved = host->snapshot(snapshot);
    if (saved.host) refuse_argument("the snapshot is of a whole host");
    Playing& present = host->playing(instance);
    std::vector<Playing> copies = saved.copy_instances();
    copies.front().id = instance;
    present.swap(copies.front());
  });
}

size_t pm_tool_snapshot_bytes(pm_host* host, pm_instance_id instance) {
  constexpr size_t bytes_an_emitter = 2048;
  constexpr size_t bytes_a_trail_point = 16;
  return result_of(host, [&] {
    size_t bytes = 0;
    host->playing(instance).for_each_instance([&](const Instance& one) {
      for (size_t emitter = 0; emitter < one.emitter_count(); ++emitter) {
        const EmitterRows rows = one.rows(emitter);
        bytes += bytes_an_emitter;
        if (rows.particles != nullptr) bytes += rows.particles->size() * rows.particles->layout().row_bytes();
        if (rows.trails == nullptr) continue;
        bytes += rows.trails->heads(0).size_bytes();
        rows.trails->for_each_point([&](const auto& /*position*/) { bytes += bytes_a_trail_point; });
      }
    });
    return bytes;
  });
}

// The least that a step can cost: it reads and writes a workload's float32 columns with SIMD, and all but skips the
// work.
#include "peer.hpp"

namespace {

template <bool writes_all>
void touch(float* __restrict x, float* __restrict y, float* __restrict z, float* __restrict vx, float* __restrict vy,
           float* __restrict vz, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    x[i] += vx[i];
    y[i] += vy[i];
    z[i] += vz[i];
    vy[i] += 1;
    if constexpr (writes_all) {
      vx[i] += 1;
      vz[i] += 1;
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return Peer::print_version();
  Peer peer(arguments);
  peer.time_columns(peer.is_bounce ? touch<false> : touch<true>);
}

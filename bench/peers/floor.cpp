// The least that a step can cost: it reads and writes a workload's float32 columns with AVX2, and all but skips the
// work.
#include <algorithm>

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
  if (count != 5) return 2;
  Peer peer(arguments);
  std::vector<float> values(peer.values.begin(), peer.values.end());
  const auto column = [&](size_t index) { return values.data() + index * peer.count(); };
  const auto step = peer.is_bounce ? touch<false> : touch<true>;
  peer.time([&] { step(column(0), column(1), column(2), column(3), column(4), column(5), peer.count()); });
  std::copy(values.begin(), values.end(), peer.values.begin());
  peer.write();
}

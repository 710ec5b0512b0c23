// The workloads in C++ over columns, which the compiler vectorises for this processor with glibc's vector maths.
#include "peer.hpp"
#include "update.hpp"

namespace {

template <void (*update)(Particle&)>
void step(float* __restrict x, float* __restrict y, float* __restrict z, float* __restrict vx, float* __restrict vy,
          float* __restrict vz, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    Particle p{x[i], y[i], z[i], vx[i], vy[i], vz[i]};
    update(p);
    x[i] = p.x, y[i] = p.y, z[i] = p.z, vx[i] = p.vx, vy[i] = p.vy, vz[i] = p.vz;
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return Peer::print_version();
  Peer peer(arguments);
  peer.time_columns(peer.is_bounce ? step<bounce> : step<swirl>);
}

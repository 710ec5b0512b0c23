// The workloads in everyday C++: a vector of structs of floats.
#include "peer.hpp"
#include "update.hpp"

namespace {

template <void (*update)(Particle&)>
void step(std::vector<Particle>& particles) {
  for (Particle& particle : particles) update(particle);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return Peer::print_version();
  Peer peer(arguments);
  std::vector<Particle> particles(peer.count());
  const auto for_each_value = [&](auto work) {
    double* value = peer.values.data();
    for (const auto field : {&Particle::x, &Particle::y, &Particle::z, &Particle::vx, &Particle::vy, &Particle::vz}) {
      for (Particle& particle : particles) work(particle.*field, *value++);
    }
  };
  for_each_value([](float& field, double value) { field = static_cast<float>(value); });
  peer.time([&] { peer.is_bounce ? step<bounce>(particles) : step<swirl>(particles); });
  for_each_value([](float field, double& value) { value = field; });
  peer.write();
}

// The workloads in everyday C++: a vector of structs of floats, and the standard library's maths.
#include <array>
#include <cmath>

#include "peer.hpp"

namespace {

struct Particle {
  float x, y, z, vx, vy, vz;
};

constexpr float dt = 1.0F / 60;

void bounce(Particle& p) {
  constexpr float pull = 9.8F, spring = 0.75F, table_height = 3.4F, table_radius = 2, ground = 0.4F;
  const auto rebound = [&](float level) {
    p.y = level + spring * (level - p.y);
    p.vy *= -spring;
  };
  p.vy -= pull * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  if (p.vy >= 0) return;
  if (p.x * p.x + p.z * p.z < table_radius * table_radius && p.y < table_height) {
    rebound(table_height);
  } else if (p.y < ground) {
    rebound(ground);
  }
}

void swirl(Particle& p) {
  constexpr std::array<std::array<float, 4>, 3> wells{{{4, 3, 1, 6}, {-3, 6, 2, 4}, {0.5F, 2, -5, 5}}};
  float push_x = std::sin(0.7F * p.z) + std::cos(1.3F * p.y);
  float push_y = -1;
  float push_z = std::sin(0.9F * p.y) + std::cos(1.1F * p.x);
  for (const auto& [x, y, z, mass] : wells) {
    const float dx = x - p.x, dy = y - p.y, dz = z - p.z;
    const float strength = mass / (dx * dx + dy * dy + dz * dz + 0.5F);
    push_x += dx * strength;
    push_y += dy * strength;
    push_z += dz * strength;
  }
  const float kept = std::exp(-0.1F * dt * std::sqrt(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz));
  p.vx = kept * (p.vx + push_x * dt);
  p.vy = kept * (p.vy + push_y * dt);
  p.vz = kept * (p.vz + push_z * dt);
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

template <void (*update)(Particle&)>
void step(std::vector<Particle>& particles) {
  for (Particle& particle : particles) update(particle);
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 5) return 2;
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

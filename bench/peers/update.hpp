// The workloads for one particle in everyday C++, with the standard library's maths.
#pragma once

#include <array>
#include <cmath>

struct Particle {
  float x, y, z, vx, vy, vz;
};

inline constexpr float dt = 1.0F / 60;

inline void bounce(Particle& p) {
  constexpr float pull = 9.8F, spring = 0.75F, table_height = 3.4F, table_radius = 2, ground = 0.4F;
  p.vy -= pull * dt;
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
  const float level = p.x * p.x + p.z * p.z < table_radius * table_radius ? table_height : ground;
  if (p.y < level && p.vy < 0) {
    p.y = level + spring * (level - p.y);
    p.vy *= -spring;
  }
}

inline void swirl(Particle& p) {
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

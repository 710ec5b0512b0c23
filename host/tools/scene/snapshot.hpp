// A copy of all that a scene has computed, for finding where two runs differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/scene/scene.hpp"

namespace polymote {

struct Snapshot {
  /// Either a value, which is its text and then its numbers, or an emitter's particles.
  struct Entry {
    std::string place;
    std::string text;
    std::vector<double> numbers;

    std::vector<int64_t> ids;
    std::vector<std::string> fields;
    std::vector<std::vector<float>> columns;  // one for each field
  };

  uint64_t step = 0;
  std::vector<Entry> entries;  // objects, then each emitter's particles and counts, then events
};

Snapshot snapshot_of(const Scene& scene);

/// Keeps about one particle in `stride`, the same ones in every run, and adds a digest of them all.
Snapshot sample_of(Snapshot snapshot, uint64_t stride);

struct Difference {
  std::string place;  // "emitter 'water', particle 7, field vy"
  std::string one;    // the value in each run
  std::string other;
  bool in_particle = false;
};

struct Comparison {
  std::optional<Difference> first;  // particles count in the order of their ids
  size_t particles = 0;             // alive in either run
  size_t agreeing = 0;
};

/// Values are compared bit for bit, except that all NaNs are equal. A tolerance is for the particles' fields; it is
/// absolute below 1, and relative above.
Comparison compare(const Snapshot& one, const Snapshot& other, double tolerance = 0);

}  // namespace polymote

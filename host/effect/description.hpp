// An effect as its file describes it, already checked.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "effect/look.hpp"

namespace polymote {

inline constexpr size_t max_capacity = 100'000'000;
inline constexpr size_t max_attributes = 64;
inline constexpr double max_rate = 1e9;
inline constexpr double endless = std::numeric_limits<double>::infinity();

/// The fields that every particle stores as float32, in the order of their columns.
inline constexpr std::array<std::string_view, 16> stored_fields{
    "x", "y", "z", "vx", "vy", "vz", "r", "g", "b", "a", "size", "aspect", "angle", "spin", "frame", "lifetime"};

/// The other fields that a script sees.
inline constexpr std::array<std::string_view, 4> derived_fields{"alive", "age", "progress", "id"};

using Vector = std::array<double, 3>;

/// A start value: uniform from `min` to `max`, or exactly `min` where they are equal.
struct Range {
  double min = 0;
  double max = 0;
};

struct Burst {
  double at = 0;
  uint64_t count = 0;
  double every = endless;
};

struct Attribute {
  std::string name;
  double value = 0;
};

struct Param {
  std::string name;
  double value = 0;
  double min = -endless;
  double max = endless;
};

struct EmitterDescription {
  std::string name;
  Location where;
  std::filesystem::path script;  // empty for an emitter that is pure data
  Location script_where;

  size_t capacity = 10'000;
  double rate = 0;
  std::vector<Burst> bursts;
  double duration = endless;

  Vector position{};
  Vector velocity{};
  Vector velocity_spread{};
  Range lifetime{2, 2};
  Range size{0.1, 0.1};
  Range angle;
  Range spin;
  std::array<double, 4> color{1, 1, 1, 1};  // linear, with straight alpha
  std::vector<Attribute> attributes;

  bool integrate = true;
  Vector gravity{};

  Look look;
};

enum class Precision : uint8_t { exact, fast };

struct EffectDescription {
  std::filesystem::path file;
  double steps_per_second = 60;
  Precision precision = Precision::exact;
  std::vector<Param> params;
  std::vector<EmitterDescription> emitters;
  View view;
};

}  // namespace polymote

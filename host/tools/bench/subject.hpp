// What is measured: an effect or a scene, in each language that it exists in and at any size.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/bench/languages.hpp"
#include "tools/scene/description.hpp"

namespace polymote::bench {

struct Subject {
  std::string name;
  SceneDescription scene;
  std::string about;
  size_t copies = 1;  // of each of the scene's objects
  /// With some scripts swapped by --lang. It is then the only other version.
  std::optional<SceneDescription> port{};
};

/// One of the bundled suite. Its file is NAME.toml.
struct Workload {
  std::string_view name;
  std::string_view about;
  size_t copies = 1;
};

inline constexpr std::array<Workload, 5> suite{{{"bounce", "light arithmetic"},
                                                {"swirl", "heavy maths"},
                                                {"churn", "constant births and deaths"},
                                                {"crowd", "1,000 small instances", 1000},
                                                {"walkers", "behaviours", 1000}}};

/// A subject with one choice of scripts.
struct Version {
  std::string language;  // as in Row
  SceneDescription scene;
  std::vector<std::filesystem::path> plugins;
  std::filesystem::path without_plugin;  // a script that none reads
  bool native = false;
  bool trusted = false;
};

/// As it is written, and then as its port, or else in each other language that has all its scripts. One that has only
/// some gets a note. Throws Error if a script is missing.
std::vector<Version> versions_of(const Subject& subject, std::span<const Language> languages,
                                 const DiagnosticSink& report);

/// Whether a native version has a float32 build, NAME.fast.so, beside a script.
bool has_fast_build(const Version& version);

struct Size {
  double density = 1;  // as in InstanceOptions, and for bursts too
  size_t copies = 1;
};

/// What to play. A prewarm is left to the caller, as ordinary steps.
SceneDescription scene_for(const Version& version, Size size, Precision precision);

}  // namespace polymote::bench

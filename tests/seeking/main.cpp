// Times the viewer's worst seek in each effect of the gallery, in each language, once its snapshots have been taken.
// Usage: bench_seeking [SECONDS [EFFECT...]]
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <string>

#include "tools/platform/system.hpp"
#include "tools/scene/input/key_file.hpp"
#include "tools/scene/read_scene.hpp"
#include "tools/scene/variants.hpp"
#include "tools/session/session.hpp"

namespace {

using namespace polymote;
namespace fs = std::filesystem;

/// A seek to the step before a snapshot has the most steps to run. Going backwards, none can go on from the last.
void measure(Client& client, const fs::path& folder, const LanguageVariant& variant, double seconds) {
  SceneOptions options{.timed = true};
  if (exists(folder / "drive.keys")) options.keys = read_key_file(folder / "drive.keys");
  Session session(
      client, [&](Client&) { return variant.scene; }, options);
  const auto last = static_cast<uint64_t>(std::round(seconds * variant.scene.steps_per_second));
  const CpuClock clock;
  const auto milliseconds_of = [&](const auto& work) {
    const double start = clock.seconds();
    work();
    return 1000 * (clock.seconds() - start);
  };
  const HasTime always = [] { return true; };

  session.timeline().policy.clock = [&] { return clock.seconds(); };
  const double filling = milliseconds_of([&] { session.fill_snapshots(last, always); });
  std::set<uint64_t, std::greater<>> goals{last, 0};
  for (const uint64_t step : session.timeline().snapshot_steps()) goals.insert(std::max<uint64_t>(step, 1) - 1);
  double worst = 0;
  for (const uint64_t goal : goals) worst = std::max(worst, milliseconds_of([&] { session.seek(goal, always); }));
  fmt::print("{:<12}{:<22}{:>10.0f}{:>11}{:>8.1f}{:>12.1f}\n", folder.filename().string(), variant.language, filling,
             session.timeline().snapshot_steps().size(), static_cast<double>(session.timeline().snapshot_bytes()) / 1e6,
             worst);
}

}  // namespace

int main(int count, char** words) try {
  const double seconds = count > 1 ? std::stod(words[1]) : 10;
  std::set<fs::path> folders;
  for (int word = 2; word < count; ++word) folders.insert(fs::path(GALLERY_FOLDER) / words[word]);
  if (folders.empty()) folders.insert(fs::directory_iterator(GALLERY_FOLDER), {});

  Client client({.plugin_paths = {PLUGIN_FOLDER}, .threads = 1, .interpolate = true});
  fmt::print("{} s of each effect, on one thread, in processor time\n", seconds);
  fmt::print("{:<12}{:<22}{:>10}{:>11}{:>8}{:>12}\n", "effect", "language", "fill, ms", "snapshots", "MB", "worst, ms");
  for (const fs::path& folder : folders) {
    const SceneDescription scene = read_scene(folder / (folder.filename().string() + ".toml"));
    measure(client, folder, make_variant(scene, client.languages()), seconds);
    for (const LanguageVariant& variant : other_variants(scene, client.languages(), [](const Diagnostic&) {})) {
      if (!variant.native) measure(client, folder, variant, seconds);
    }
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}

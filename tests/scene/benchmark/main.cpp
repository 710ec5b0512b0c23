// What a small behaviour costs, in each language: 1,000 objects, less a scene with none.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "scene/read_scene.hpp"
#include "scene/scene.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

constexpr int object_count = 1000;
constexpr int steps = 300;

struct Workload {
  const char* file;
  const char* source;
};

// Each reads a key, changes its own state, turns and moves.
constexpr std::array<Workload, 3> workloads{{
    {"walker.lua", R"(
local speed = 1
function update(dt)
  if not keys.held("down") then speed = math.min(speed + dt, 5) end
  body.rotate(0, dt, 0)
  body.translate_local(0, 0, speed * dt)
end)"},
    {"walker.as", R"(
double speed = 1;
void update(double dt) {
  if (!keys::held("down")) speed = min(speed + dt, 5);
  body::rotate(0, dt, 0);
  body::translate_local(0, 0, speed * dt);
})"},
    {"walker.py", R"(
speed = 1.0
def update(dt):
    global speed
    if not keys.held("down"):
        speed = min(speed + dt, 5)
    body.rotate(0, dt, 0)
    body.translate_local(0, 0, speed * dt)
)"},
}};

/// Microseconds of processor time. A thousand scripts overflow a core's own caches, so other programs move the median.
struct StepTime {
  double best;
  double median;
};

StepTime time_step(Runtime& runtime, const std::filesystem::path& file) {
  Scene scene(runtime, read_scene(file));
  std::vector<double> times;
  for (int step = 0; step < steps; ++step) {
    const std::clock_t start = std::clock();
    scene.step();
    times.push_back(static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC);
  }
  for (const Object& object : scene.objects()) {
    const bool moved = object.body.pose().position != object.description.pose.position;
    if (!object.language.empty() && (object.stopped || !moved)) throw Error({}, "an object did not keep moving");
  }
  std::sort(times.begin(), times.end());
  return {times.front(), times[times.size() / 2]};
}

std::string crowd(const Workload& workload, bool controllers) {
  std::string text = controllers ? "[[object]]\nposition = [0, -1, 0]\nsize = [999, 1, 999]\nsolid = true\n" : "";
  for (int i = 0; i < object_count; ++i) {
    text += fmt::format("[[object]]\nposition = [{}, 0, {}]\nbehaviour = '{}'\ncontroller = {}\n", i % 32 * 3,
                        i / 32 * 3, workload.file, controllers);
  }
  return text;
}

void run() {
  Runtime runtime({.plugin_folders = {POLYMOTE_PLUGIN_DIR}, .threads = 1, .report = [](const Diagnostic& diagnostic) {
                     std::fputs(to_string(diagnostic).c_str(), stderr);
                   }});
  const test::Folder folder;
  const StepTime empty = time_step(runtime, folder.write("scene.toml", "object = []"));
  fmt::print("Microseconds an object a step, with {} objects: the best step (and the median)\n", object_count);
  fmt::print("{:<12}{:>14}{:>14}\n", "", "plain", "controller");
  for (const Workload& workload : workloads) {
    const Plugin* plugin = runtime.plugins.for_script(folder.write(workload.file, workload.source));
    if (plugin == nullptr) continue;
    const auto cost = [&](bool controllers) {
      const StepTime full = time_step(runtime, folder.write("scene.toml", crowd(workload, controllers)));
      return fmt::format("{:.2f} ({:.2f})", (full.best - empty.best) / object_count, (full.median - empty.median) / object_count);
    };
    fmt::print("{:<12}{:>14}{:>14}\n", plugin->language(), cost(false), cost(true));
  }
}

}  // namespace
}  // namespace polymote

int main() try { polymote::run(); } catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}

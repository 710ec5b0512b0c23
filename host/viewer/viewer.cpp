#include "viewer/viewer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <vector>

#include "render/scene_renderer.hpp"
#include "viewer/pacer.hpp"
#include "viewer/window.hpp"

namespace polymote::viewer {
namespace {

constexpr double turn_per_window_height = std::numbers::pi;
constexpr double zoom_per_notch = 0.9;

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

/// The scene follows the pointer.
void steer(Camera& camera, const Input& input) {
  camera.yaw -= turn_per_window_height * input.drag_x;
  camera.pitch = std::clamp(camera.pitch + turn_per_window_height * input.drag_y, -max_pitch, max_pitch);
  camera.distance =
      std::clamp(camera.distance * std::pow(zoom_per_notch, input.wheel), min_stage_extent, max_stage_extent);
}

void add_once(std::vector<std::string_view>& words, std::string_view word) {
  if (!word.empty() && std::find(words.begin(), words.end(), word) == words.end()) words.push_back(word);
}

}  // namespace

std::string title_of(const Scene& scene) {
  std::vector<std::string_view> words;
  for (const Object& object : scene.objects()) add_once(words, object.language);
  for (const Playing& playing : scene.effects()) {
    for (size_t emitter = 0; emitter < playing.instance.emitter_count(); ++emitter) {
      add_once(words, playing.instance.emitter(emitter).language);
      for (const CallbackStatus& callback : playing.instance.callbacks(emitter)) {
        if (callback.name == "init" || callback.name == "update") add_once(words, name_of(callback.tier));
      }
    }
  }
  const std::string name = scene.description().file.stem().string();
  return words.empty() ? name + " - Polymote" : fmt::format("{} - {} - Polymote", name, fmt::join(words, ", "));
}

bool play(Scene& scene, uint64_t frames, const DiagnosticSink& warn) {
  // Only now is it known how the callbacks run, since `tick` may set up what they need.
  if (!scene.step()) return false;

  const SceneDescription& description = scene.description();
  Window window(title_of(scene));
  render::SceneRenderer renderer(scene, warn);
  Camera camera = description.view.camera;
  Pacer pacer(description.steps_per_second, now());

  for (uint64_t frame = 0; frame < frames && !window.closing(); ++frame) {
    pacer.begin_frame(now());
    while (pacer.take_step(now())) {
      if (!scene.step()) return false;
    }
    if (const render::Size size = window.size(); size.area() > 0) {
      const double time = scene.time() - (1 - pacer.share()) / description.steps_per_second;
      renderer.draw({.camera = camera, .time = time, .share = pacer.share()}, size);
      window.show_frame();
    }
    const Input input = window.wait(pacer.idle_time(now()));
    steer(camera, input);
    for (const KeyChange& change : input.keys) scene.keyboard().change(change.key, change.down);
  }
  return true;
}

}  // namespace polymote::viewer

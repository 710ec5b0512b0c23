#include "tools/export/loop.hpp"

#include <polymote/draw_list.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tools/export/transition.hpp"

namespace polymote::exporting {
namespace {

/// It starts where the camera is at the range's start, and makes the nearest whole number of turns, which may be none.
Camera looping_camera(Camera camera, const FrameRange& range) {
  const double one_turn = 2 * std::numbers::pi / range.time_of(range.count);
  camera.yaw += camera.orbit * range.time_of(range.first);
  camera.orbit = std::round(camera.orbit / one_turn) * one_turn;
  return camera;
}

bool has_pixel_art(const Scene& scene) {
  const auto is_nearest = [](const pm_material* material) { return material->texture->nearest; };
  return std::ranges::any_of(scene.effects(), [&](pm_effect_id effect) {
    size_t count = 0;
    const pm_material* const* const materials = scene.client().call(pm_materials, effect, false, &count);
    return std::any_of(materials, materials + count, is_nearest);
  });
}

}  // namespace

Loop::Loop(const RunSource& source, const FrameRange& range)
    : range_(range), plan_(plan_loop(source, range)), camera_(looping_camera(source.description.view.camera, range)) {
  const auto period = static_cast<int64_t>(plan_.period);
  const auto start = static_cast<int64_t>(plan_.start);
  if (!plan_.all_lasting) {
    const auto repeats = [this](size_t emitter, uint64_t step) { return plan_.repeats(emitter, step); };
    const auto end = static_cast<int64_t>(plan_.end);
    const int64_t oldest = end - ((end - start) % period + period) % period;
    for (int64_t at = oldest; at + period > static_cast<int64_t>(plan_.first_birth); at -= period)
      repeating_.push_back({GatedRun(source, repeats), at});
  }
  if (plan_.reason.empty()) return;
  GatedRun::Gate lasts;
  if (!plan_.all_lasting) lasts = [this](size_t emitter, uint64_t) -> bool { return plan_.lasting[emitter]; };
  for (const int64_t at : {start + period, start}) lasting_.push_back({GatedRun(source, lasts), at});
}

std::vector<const Scene*> Loop::scenes() const {
  std::vector<const Scene*> all;
  for (const auto* copies : {&lasting_, &repeating_}) {
    for (const Copy& copy : *copies) all.push_back(&copy.run.scene());
  }
  return all;
}

render::Image Loop::take(uint64_t index, render::SceneRenderer& renderer) {
  if (lasting_.empty()) return draw(index, nullptr, renderer);
  const double share = 2 * static_cast<double>(index) / static_cast<double>(range_.count) - 0.5;
  if (share >= 1) return draw(index, &lasting_.back(), renderer);
  render::Image picture = draw(index, &lasting_.front(), renderer);
  if (share <= 0) return picture;
  const render::Image earlier = draw(index, &lasting_.back(), renderer);
  if (has_pixel_art(lasting_.front().run.scene())) {
    const double zoom = camera_.pixels ? camera_.pixels->zoom_for(range_.size.height) : 1;
    dissolve(picture, earlier, share, std::max(static_cast<int>(zoom), 1));
  } else {
    cross_fade(picture, earlier, share, range_.backdrop);
  }
  return picture;
}

// The frames share the period's steps evenly, so every copy is equally far through a step.
render::Image Loop::draw(uint64_t index, Copy* lasting, render::SceneRenderer& renderer) {
  const uint64_t rest = index * plan_.period % range_.count;
  const auto steps = static_cast<int64_t>(index * plan_.period / range_.count + (rest > 0 ? 1 : 0));
  const double alpha = rest > 0 ? static_cast<double>(rest) / static_cast<double>(range_.count) : 1;

  std::vector<const Scene*> shown;
  const auto show = [&](Copy& copy) {
    copy.run.play_to(copy.start + steps);
    shown.push_back(&copy.run.scene());
  };
  if (lasting != nullptr) show(*lasting);
  std::ranges::for_each(repeating_, show);
  renderer.set_scene(*shown.front(), false);
  for (const Scene* scene : std::span(shown).subspan(1)) renderer.add_instances_of(*scene);
  return renderer.capture(
      {.camera = camera_, .time = range_.time_of(index), .alpha = alpha, .backdrop = range_.backdrop}, range_.size);
}

}  // namespace polymote::exporting

#include "tools/bench/costs.hpp"

#include <polymote/draw_list.h>

#include <algorithm>
#include <array>
#include <bit>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "tools/platform/system.hpp"

namespace polymote::bench {
namespace {

constexpr int width = 1280, height = 720;

/// Plays one more instance of the first effect, and removes it again.
template <bool time_first_step>
double play_us(Scene& scene, CostContext& /*context*/) {
  Client& client = scene.client();
  pm_instance_id instance = 0;
  double seconds = seconds_of([&] { instance = client.call(pm_play, scene.effects().front(), nullptr); });
  if (time_first_step) seconds = seconds_of([&] { client.call(pm_single_step, instance); });
  client.call(pm_remove, instance);
  return 1e6 * seconds;
}

/// The camera of the scene's view, before it orbits.
struct Matrices {
  explicit Matrices(const Scene& scene) {
    const Camera& camera = scene.description().view.camera;
    const auto target = std::bit_cast<glm::dvec3>(camera.target + scene.focus(1));
    const glm::dvec3 back = glm::dquat(glm::dvec3(-camera.pitch, camera.yaw, 0)) * glm::dvec3(0, 0, camera.distance);
    view = glm::lookAt(target + back, target, glm::dvec3(0, 1, 0));
    projection = glm::perspective(camera.fov, double{width} / height, camera.distance / 100, camera.distance * 100);
  }

  glm::mat4 view;
  glm::mat4 projection;
};

double draw_list_ns(Scene& scene, CostContext& /*context*/) {
  const Matrices camera(scene);
  const pm_draw_desc desc{.size = sizeof desc,
                          .view = glm::value_ptr(camera.view),
                          .projection = glm::value_ptr(camera.projection),
                          .width = width,
                          .height = height,
                          .mix_materials = true};
  const double seconds = seconds_of([&] { scene.client().call(pm_build_draw_list, &desc); });
  return 1e9 * seconds / std::max(1.0, static_cast<double>(pm_totals(scene.client().host())->particles));
}

constexpr std::array costs{
    Cost{"play us", "play_us", "microseconds to play one more instance, without its prewarm", play_us<false>},
    Cost{"step 1 us", "first_step_us", "microseconds for that instance's first step", play_us<true>},
    Cost{"list ns", "draw_list_ns_per_particle", "nanoseconds a particle to build a frame's draw list", draw_list_ns}};

}  // namespace

std::span<const Cost> all_costs() { return costs; }

}  // namespace polymote::bench

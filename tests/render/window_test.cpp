#include "tools/viewer/window.hpp"

#include <gmock/gmock.h>

#include "render/studio.hpp"

namespace polymote::test {
namespace {

Playground::Files small_scene() {
  return {{"effect.toml", sprite("a", "size = 2\nposition = [1, 2, 0]\ncolor = [3, 1, 0]") +
                              "[view]\nbloom = 0.2\nground = { reflection = 0.5 }\nprops = [{ type = 'box' }]"}};
}

TEST(Window, ShowsWhatTheHeadlessContextDraws) {
  Playground playground(small_scene());
  ASSERT_TRUE(playground.step());
  const EffectDescription& effect = playground.effect().description();
  render::Image shown;
  {
    const viewer::Window window("test");
    shown.size = window.size();
    const std::array<const Instance*, 1> instances{&playground.instance()};
    const render::Shot shot{.instances = instances, .camera = effect.view.camera, .time = instances[0]->played()};
    render::Renderer(effect, {}).draw(shot, shown.size);
    shown = window.capture();
  }
  const render::HeadlessContext context;
  const render::Image captured = render::Renderer(effect, {}).capture(playground.instance(), shown.size);

  // The dither's rows, and the last bit of interpolation, depend on which way up the driver keeps a window.
  int worst = 0;
  for (int y = 0; y < shown.size.height; ++y) {
    for (int x = 0; x < shown.size.width; ++x) {
      worst = std::max(worst, std::abs(pixel(shown, x, y)[0] - pixel(captured, x, y)[0]));
    }
  }
  EXPECT_LE(worst, 1);
  EXPECT_GT(total_light(shown), 1000);
}

}  // namespace
}  // namespace polymote::test

#include "tools/viewer/window.hpp"

#include <gmock/gmock.h>

#include "render/fixture.hpp"

namespace polymote::test {
namespace {

Playground::Files small_scene() {
  return {{"effect.toml", sprite("a", "size = 2\nposition = [1, 2, 0]\ncolor = [3, 1, 0]") +
                              "[view]\nbloom = 0.2\nground = { reflection = 0.5 }\nprops = [{ type = 'box' }]"}};
}

TEST(Window, ShowsWhatTheHeadlessContextDraws) {
  Player player(small_scene());
  player.step();
  render::Image shown;
  {
    const viewer::Window window("test");
    player.renderer().draw(player.frame(), window.size());
    shown = window.capture();
    player.release_renderer();
  }
  const render::HeadlessContext context;
  const render::Image captured = player.renderer().capture(player.frame(), shown.size);
  player.release_renderer();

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

// A 2D effect in a game that has Y down, whether through its projection or its view.
#include <glm/gtc/type_ptr.hpp>

#include "draw/game.hpp"
#include "draw_list/triangles.hpp"

namespace polymote::test {
namespace {

class GameInPixels : public HeadlessGame {
 protected:
  /// The texture is 20 pixels square, and only its top left quarter is visible.
  GameInPixels() {
    std::vector<uint8_t> channels;
    for (int i = 0; i < 400; ++i)
      channels.insert(channels.end(), {255, 255, 255, static_cast<uint8_t>(i % 20 < 10 && i < 200 ? 255 : 0)});
    files["corner.png"] = png(20, channels);
    files["row.lua"] = "function init(p) p.x = 20 * p.id - 10 end";
  }

  /// The middle of what is drawn is this far right of the instance and below it, with either camera and renderer.
  void expect_drawn_at(glm::vec2 offset, const std::string& keys, PlayOptions options = {}, int count = 1) {
    options.transform.position = {30, 40, 0};
    const InstanceId instance = host.play(
        load("units = 'pixels'\n[[emitter]]\ntexture = 'corner.png'\nbursts = [{ count = " + std::to_string(count) +
             " }]\n" + keys),
        options);
    host.advance(0.05);
    for (const bool by_view : {false, true}) {
      view = by_view ? glm::lookAt(glm::vec3(0, side, 0), glm::vec3(0, side, 1), glm::vec3(0, -1, 0)) : glm::mat4(1);
      projection = by_view ? glm::ortho<float>(0, side, 0, side, -50, 50) : glm::ortho<float>(0, side, side, 0, -2, 2);
      const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
      for (const auto& pixels : {frame().upside_down().pixels, Triangles(host.get(), camera).draw()}) {
        glm::vec3 sum(0);
        for (int y = 0; y < side; ++y) {
          for (int x = 0; x < side; ++x) sum += pixels[y * side + x].a * glm::vec3(x + 0.5, y + 0.5, 1);
        }
        const glm::vec2 found = glm::vec2(sum) / sum.z - glm::vec2(30, 40);
        EXPECT_LT(glm::distance(found, offset), 0.5) << keys << "\n" << by_view << ": " << found.x << ", " << found.y;
      }
    }
    host.remove(instance);
  }
};

TEST_F(GameInPixels, SpritesAreUprightAndTurnClockwise) {
  for (const std::string tier : {"tier = 'auto'\n", "tier = 'gpu'\n"}) {
    for (const std::string align : {"camera", "flat", "oriented"}) {
      const std::string keys = tier + "align = '" + align + "'\n";
      expect_drawn_at({-5, -5}, keys);
      expect_drawn_at({5, -5}, keys + "angle = 1.5708");
      expect_drawn_at({-5, -5}, keys + "angle = 1.5708", {.mirror = true});
    }
    expect_drawn_at({5, -15}, tier + "pivot = [0, 1]");
    expect_drawn_at({5, -5}, tier + "size = -20");
    expect_drawn_at({5, -5}, tier + "align = 'velocity'\nvelocity = [1, 0]");
    expect_drawn_at({5, -5}, tier + "space = 'local'", {.transform = {.rotation = {0, 0, 0.70711, 0.70711}}});
  }
}

TEST_F(GameInPixels, AOneSidedMeshShowsItsFront) {
  files["card.obj"] = "v -0.5 0 0\nv 0 0 0\nv 0 0.5 0\nv -0.5 0.5 0\nvt 0.25 0.75\nf 1/1 2/1 3/1 4/1\n";
  for (const std::string tier : {"auto", "gpu"}) {
    const std::string keys = "mesh = 'card.obj'\nblend = 'alpha'\nsize = 20\ntier = '" + tier + "'\n";
    expect_drawn_at({-5, -5}, keys);
    expect_drawn_at({5, -5}, keys, {.mirror = true});
  }
}

TEST_F(GameInPixels, ARibbonThatRunsToTheRightIsUpright) {
  expect_drawn_at({-5, -5}, "script = 'row.lua'\nalign = 'beam'\nsize = 20", {}, 2);
}

}  // namespace
}  // namespace polymote::test

// Plain triangles cover the same pixels as the OpenGL renderer does.
#include "draw_list/triangles.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "draw/game.hpp"

namespace polymote::test {
namespace {

class TrianglesBesideGl : public HeadlessGame {
 protected:
  /// The texture is white, and its alpha has no symmetry. As a flipbook, it has four different frames.
  TrianglesBesideGl() {
    std::vector<uint8_t> channels;
    for (int y = 0; y < 16; ++y) {
      for (int x = 0; x < 16; ++x) {
        channels.insert(channels.end(), {255, 255, 255, static_cast<uint8_t>(x < 5 && y < 11 ? 200 : 4 * x + 2 * y)});
      }
    }
    files["marked.png"] = png(16, channels);
    files["arc.lua"] =
        "function init(p) p.x, p.y, p.z = 1.5 * math.cos(p.id / 6), 1.5 * math.sin(p.id / 6), p.id / 10 end";
  }

  /// Through four cameras, the differences in alpha add up to no more than this share of OpenGL's alpha.
  void expect_same_cover(const std::string& effect, double tolerance) {
    const InstanceId instance = host.play(load(effect), {.transform = {.rotation = {0.3, 0.2, 0.1, 0.9}}});
    host.advance(0.51);
    view = glm::lookAt(glm::vec3(3, 5, 8), glm::vec3(0), glm::vec3(0.1, 1, 0));
    const glm::mat4 perspective = glm::frustum(-0.25F, 0.25F, -0.25F, 0.25F, 1.0F, 50.0F);
    const std::map<std::string, glm::mat4> cameras{
        {"perspective", perspective},
        {"orthographic", glm::ortho(-2.5F, 2.5F, -2.5F, 2.5F, 1.0F, 50.0F)},
        {"mirrored and off-centre", glm::frustum(-0.2F, 0.3F, 0.22F, -0.28F, 1.0F, 50.0F)},
        {"turned", glm::rotate(glm::mat4(1), 1.0F, glm::vec3(0, 0, 1)) * perspective}};
    for (const auto& [name, matrix] : cameras) {
      projection = matrix;
      const Picture expected = frame().upside_down();
      const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
      const std::vector<glm::vec4> drawn = Triangles(host.get(), camera).draw();
      double cover = 0;
      double error = 0;
      for (size_t i = 0; i < drawn.size(); ++i) {
        cover += expected.pixels[i].a;
        error += std::abs(expected.pixels[i].a - drawn[i].a);
      }
      EXPECT_GT(cover, 20) << name << "\n" << effect;
      EXPECT_LT(error / cover, tolerance) << name << "\n" << effect;
    }
    host.remove(instance);
  }

  static std::string marked(const std::string& keys) {
    return square("a", "texture = 'marked.png'\nposition = [0.4, -0.3, 0.2]\n" + keys);
  }
};

TEST_F(TrianglesBesideGl, SpritesOfEachAlignmentAndAspect) {
  for (const std::string align : {"'camera'", "'flat'", "'velocity'\nstretch = 0.4"}) {
    for (const std::string aspect : {"1", "-0.7"}) {
      files["aspect.lua"] = "function init(p) p.aspect = " + aspect + " end";
      expect_same_cover(marked("script = 'aspect.lua'\nsize = 2\nangle = 0.7\nvelocity = [1, 2, -1]\nalign = " + align),
                        0.04);
    }
  }
}

TEST_F(TrianglesBesideGl, AFlatSpriteThatPassesTheNearPlane) {
  expect_same_cover(marked("align = 'flat'\nsize = 40"), 0.03);
}

TEST_F(TrianglesBesideGl, ASpriteThinnerThanAPixel) {
  files["thin.lua"] = "function init(p) p.aspect = 0.01 end";
  expect_same_cover(square("a", "script = 'thin.lua'\nsize = 4\nangle = 0.3"), 0.03);
}

TEST_F(TrianglesBesideGl, FlipbooksAndTheirCrossFades) {
  for (const std::string rate : {"1", "3", "5", "7"}) {
    const std::string book = "size = 4\nflipbook = { columns = 2, rows = 2, rate = " + rate;
    expect_same_cover(marked(book + " }"), 0.1);
    expect_same_cover(marked(book + ", blend = true }"), 0.15);
  }
}

TEST_F(TrianglesBesideGl, TrailsAndBeams) {
  for (const std::string texture : {"texture = 'dot'", "texture = 'marked.png'"}) {
    expect_same_cover(square("a",
                             "size = 0.01\nposition = [-1.5, -1, 0]\nvelocity = [6, 9, 0]\ngravity = [0, -25, 0]\n"
                             "trail = { width = 100, taper = 0.7, fade = 0.5, " +
                                 texture + " }"),
                      0.1);
    expect_same_cover(
        "[[emitter]]\nname = 'a'\nbursts = [{ count = 24 }]\nlifetime = 9\nalign = 'beam'\nsize = 0.8\n"
        "script = 'arc.lua'\n" +
            texture,
        0.1);
  }
}

}  // namespace
}  // namespace polymote::test

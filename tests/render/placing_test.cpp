// Where the renderer puts a sprite's corners: its orientation, its pivot and its depth bias.
#include "render/squares.hpp"

namespace polymote::test::squares {
namespace {

using PixelBox = std::array<int, 4>;
using SpritePlacing = SquaresFixture;

constexpr const char* wall_at_origin =
    "props = [{ type = 'box', position = [0, -5, -0.5], size = [10, 10, 1], color = [0, 0, 0] }]\n";

TEST_F(SpritePlacing, AnOrientedSpriteLiesInThePlaneOfItsRotation) {
  const auto box_of = [&](const std::string& keys) {
    return lit_box(draw(effect(square("a", "align = 'oriented'\n" + keys))));
  };
  EXPECT_EQ(box_of(""), (PixelBox{40, 40, 20, 20}));
  EXPECT_EQ(box_of("rotation = [0, 1.0472, 0]")[2], 10);
  EXPECT_EQ(box_of("rotation = [1.0472, 0, 0]")[3], 10);
  EXPECT_EQ(box_of("rotation = [0, 3.14159, 0]\npivot = [0, 0]"), (PixelBox{30, 50, 20, 20})) << "from behind";
}

TEST_F(SpritePlacing, ASpriteTurnsScalesAndMirrorsAboutItsPivot) {
  const auto box_of = [&](const std::string& keys) {
    return lit_box(draw(effect(square("a", "pivot = [0, 1]\n" + keys))));
  };
  EXPECT_EQ(box_of(""), (PixelBox{50, 30, 20, 20}));
  EXPECT_EQ(box_of("size_over_life = [2]"), (PixelBox{50, 10, 40, 40}));
  EXPECT_EQ(box_of("size_over_life = [-1]"), (PixelBox{30, 30, 20, 20}));
  EXPECT_EQ(box_of("angle = 3.14159"), (PixelBox{30, 50, 20, 20}));
  EXPECT_EQ(box_of("align = 'velocity'\nvelocity = [0.001, 0, 0]"), (PixelBox{50, 50, 20, 20}));
}

TEST_F(SpritePlacing, ADepthBiasBringsASpriteOutOfASolidAndKeepsItsSize) {
  for (const std::string keys : {"", "align = 'oriented'\nrotation = [0.3, 0.4, 0]\n"}) {
    const std::string place = keys + "position = [0.5, 0, -1]\n";
    const PixelBox in_the_open = lit_box(draw(effect(square("a", place))));
    const auto behind_wall = [&](const char* bias) {
      return lit_box(draw(effect(square("a", place + "depth_bias = " + bias), wall_at_origin)));
    };
    EXPECT_GT(in_the_open[2], 15);
    EXPECT_EQ(behind_wall("0.3"), PixelBox{});
    EXPECT_EQ(behind_wall("2"), in_the_open);
    EXPECT_EQ(behind_wall("1000"), in_the_open) << "it stops short of the eye";
  }
}

TEST_F(SpritePlacing, ADepthBiasBringsATrailOutToo) {
  const auto width_with = [&](const std::string& bias) {
    const std::string keys = "position = [-2, 0, -1]\nvelocity = [8, 0, 0]\ntrail = { length = 1 }\ndepth_bias = ";
    return lit_box(draw(effect(square("a", keys + bias), wall_at_origin), 30))[2];
  };
  EXPECT_EQ(width_with("0.3"), 0);
  EXPECT_GT(width_with("2"), 50);
}

TEST_F(SpritePlacing, AMarkCoversTheSolidThatItLiesOnFromAnyAngle) {
  for (const std::string yaw : {"0", "1.3"}) {
    const std::string camera = "camera = { target = [0, 0, 0], distance = 6, orbit = 0, yaw = " + yaw + " }\n";
    const auto light_of = [&](const std::string& view) {
      Playground::Files files =
          effect(sprite("ball",
                        "script = 'a.lua'\nposition = [0, 0, 0.1]\nvelocity = [0, 0, -9]\ncolliders = [{ type = "
                        "'plane', normal = [0, 0, 1] }]") +
                     "[[emitter]]\nname = 'mark'\nalign = 'flat'\ntexture = 'white.png'\nsize = 2\n",
                 view);
      files["a.lua"] = "function on_hit(p) p.alive = false; fx.emit('mark', 1) end";
      return total_light(draw(files, 3));
    };
    const double alone = light_of(camera);
    EXPECT_GT(alone, 400);
    EXPECT_NEAR(light_of(camera + wall_at_origin), alone, 0.01 * alone) << yaw;
  }
}

}  // namespace
}  // namespace polymote::test::squares

// Meshes and height fields as props, and the view's lights.
#include <gmock/gmock.h>

#include "render/fixture.hpp"

namespace polymote::test {
namespace {

using LitStages = PreviewFixture;

const std::string white_light = "lights = [{ type = 'ambient' }]\n";

std::string lit_cube(const std::string& keys = "") {
  return sprite("cube", "mesh = 'cube'\nsize = 1\nlit = true\n" + keys);
}

TEST_F(LitStages, TheViewsLightsFallOnPropsAndLitParticlesAlike) {
  const render::Image image =
      draw(effect(lit_cube("color = [0.5, 0.5, 0.5]\nposition = [-1, 0, 0]"),
                  "props = [{ type = 'mesh', mesh = 'cube', position = [1, 0, 0], color = [0.5, 0.5, 0.5] }]\n"
                  "lights = [{ type = 'directional', direction = [0, 0, -1], color = '#ff0000', intensity = 0.5 }]"));
  EXPECT_EQ(pixel(image, 30, 50), (Pixel{137, 0, 0}));
  EXPECT_EQ(pixel(image, 70, 50), (Pixel{137, 0, 0}));
}

TEST_F(LitStages, APropOfGlassIsSolid) {
  Playground::Files files =
      effect(lit_cube("position = [2, 0, 0]"), white_light + "props = [{ type = 'mesh', mesh = 'a.obj' }]");
  files["a.obj"] = "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nusemtl glass\nf 1 2 3";
  files["a.mtl"] = "newmtl glass\nKd 0 1 0\nd 0.3";
  EXPECT_EQ(pixel(draw(files), 50, 50), (Pixel{0, 255, 0}));
}

TEST_F(LitStages, TheGlowFallsOnLitParticles) {
  pm_device device = open_device();
  for (const std::string tier : {"auto", "gpu"}) {
    const std::string emitters =
        lit_cube() +
        sprite("fire", "blend = 'additive'\nsize = 1\ncolor = [0, 2, 0]\nposition = [2, 0, 2]\ntier = '" + tier + "'");
    const auto middle_with = [&](const std::string& view) {
      return pixel(draw(Player(effect(emitters, view), Tier::automatic, {}, &device).step()), 50, 50);
    };
    EXPECT_EQ(middle_with("lights = []"), (Pixel{0, 0, 0})) << tier;
    EXPECT_NEAR(middle_with("lights = []\nglow = 1")[1], 121, 3) << tier;
  }
}

TEST_F(LitStages, TheGroundMirrorsAMesh) {
  const std::string view =
      "camera = { target = [0, 0, 0], distance = 10, pitch = 0.1, orbit = 0, fov = 0.49 }\n" + white_light;
  const auto below = [&](const std::string& reflection) {
    return pixel(draw(effect(lit_cube("color = [0, 1, 0]\nposition = [0, 1, 0]"),
                             view + "ground = { color = '#000000', reflection = " + reflection + " }")),
                 50, 70);
  };
  EXPECT_LT(below("0")[1], 10);
  EXPECT_GT(below("0.5")[1], 100);
  EXPECT_LT(below("0.5")[1], 200);
}

// The image is low on the left and high on the right, so the ground rises from -1 to 1 between x = -2 and 2.
TEST_F(LitStages, AHeightFieldIsWhereItsColliderIs) {
  const std::string keys = "type = 'heightfield', position = [0, -1, 0], size = [4, 2, 1], ";
  const std::string ball = sprite("ball",
                                  "mesh = 'sphere'\nsize = 0.4\ncolor = [1, 0, 0]\nposition = [0.5, 0.6, 0]\n"
                                  "gravity = [0, -50, 0]\ncolliders = [{ " +
                                      keys + "data = 'hill', bounce = 0, friction = 1 }]");
  for (const char* source : {"data = 'hill'", "image = 'hill.png'"}) {
    Playground::Files files =
        effect("[data]\nhill = { image = 'hill.png' }\n" + ball,
               "camera = { target = [0, 0, 0], orthographic = true, height = 5, pitch = 1.2, orbit = 0 }\n" +
                   white_light + "props = [{ " + keys + source + ", color = [0, 0.5, 0] }]");
    files["hill.png"] = png_of(2, {{0, 0, 0, 255}, {255, 0, 0, 255}});
    // The ball rests half sunk at y = 0.25, which is 1.8 pixels up, and so its uphill side is hidden.
    const render::Image image = draw(files, 10);
    EXPECT_EQ(pixel(image, 61, 47), (Pixel{255, 0, 0})) << source;
    EXPECT_EQ(pixel(image, 63, 49), (Pixel{0, 188, 0})) << source;
    EXPECT_EQ(pixel(image, 15, 57), (Pixel{0, 188, 0})) << source;
    EXPECT_EQ(pixel(image, 15, 44)[1], 0) << source;
    EXPECT_EQ(pixel(image, 8, 57)[1], 0) << source;
  }
}

TEST_F(LitStages, AMistakeInAPropOrALightNamesItsCause) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"props = [{ type = 'mesh' }]", "one of 'mesh'"},
      {"props = [{ type = 'mesh', mesh = 'absent.glb' }]", "absent.glb' does not exist"},
      {"props = [{ type = 'heightfield', data = 'hill' }]", "'hill'"},
      {"lights = [{ color = '#ffffff' }]", "'type' is missing"},
      {"lights = [{ type = 'directional', direction = [0, 0, 0] }]", "all zeros"},
      {"lights = [{ type = 'ambient', position = [0, 1, 0] }]", "position"}};
  for (const auto& [view, cause] : cases) {
    const Playground::Files files = effect(lit_cube(), view);
    EXPECT_THAT([&] { draw(files); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause))) << view;
  }
}

}  // namespace
}  // namespace polymote::test

#include <gmock/gmock.h>

#include "render/fixture.hpp"
#include "tools/preview/scene_renderer.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;

/// A lamp a metre square and a sprite above it, on an object that falls 1 m in its first step.
class DrawnScene : public PreviewFixture {
 protected:
  std::array<int, 4> lit_part(const std::string& view, size_t steps, double alpha) {
    folder.write(
        "e.toml",
        "[[emitter]]\nbursts = [{ count = 1 }]\nspace = 'local'\nsize = 1\nlifetime = inf\ntexture = 'white.png'");
    folder.write("white.png", png_of(1, {{255, 255, 255, 255}}));
    const std::string text =
        "steps_per_second = 1\ngravity = 2\n[[object]]\nname = 'box'\ncontroller = true\n"
        "parts = [{ offset = [-1, 0, 0], size = [1, 1, 0.001], color = [2, 2, 2] }]\n"
        "effects = [{ file = 'e.toml', offset = [1, 1, 0] }]\n[view]\nbackground = [0, 0, 0]\n";
    Scene scene(client, read_scene(folder.write("scene.toml", text + test_camera + view)));
    for (size_t step = 0; step < steps; ++step) EXPECT_TRUE(scene.step());
    render::SceneRenderer renderer(scene);
    return lit_box(renderer.capture({.camera = scene.description().view.camera, .alpha = alpha}, picture_size));
  }

  Folder folder;
  Client client{{.interpolate = true}};
};

auto IsBox(int left, int top, int width, int height) {
  const auto about = [](int pixels) { return testing::AllOf(testing::Ge(pixels - 2), testing::Le(pixels + 2)); };
  return ElementsAre(about(left), about(top), about(width), about(height));
}

TEST_F(DrawnScene, PartsAndEffectsMoveTogetherBetweenSteps) {
  EXPECT_THAT(lit_part("", 1, 1), IsBox(20, 40, 60, 30));
  EXPECT_THAT(lit_part("", 1, 0.5), IsBox(20, 30, 60, 30));
}

TEST_F(DrawnScene, TheCameraFollows) { EXPECT_THAT(lit_part("follow = 'box'", 5, 0.5), IsBox(20, 20, 60, 30)); }

}  // namespace
}  // namespace polymote::test

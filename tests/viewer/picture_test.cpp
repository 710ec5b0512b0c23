#include "viewer/viewer_fixture.hpp"

namespace polymote::test {
namespace {

using Grip = viewer::Handle::Kind;

class Picture : public ViewerFixture {
 protected:
  /// From the front, at 100 pixels to the metre.
  void open_front(const std::string& effect, const std::string& camera = "orthographic = true",
                  Playground::Files files = {}) {
    files["effect.toml"] =
        effect + "\n[view]\ncamera = { target = [0, 0, 0], pitch = 0, orbit = 0, height = 5.6, " + camera + " }\n";
    open(files, true);
  }

  ImVec2 place(std::string_view key, Grip kind = Grip::move, size_t number = 0) {
    const viewer::Pixel at = viewer->gizmos().place_of(key, kind, number).value();
    return {static_cast<float>(at.x), static_cast<float>(at.y)};
  }

  void pull(ImVec2 from, float right, float down) { drag(from, {from.x + right, from.y + down}); }

  std::string text(const std::string& file = "effect.toml") {
    return viewer->session().document().draft(folder.path() / file)->text;
  }

  static std::array<uint8_t, 3> pixel(const render::Image& image, ImVec2 at) {
    const uint8_t* const first =
        &image.pixels.at(3 * (static_cast<size_t>(at.y) * image.size.width + static_cast<size_t>(at.x)));
    return {first[0], first[1], first[2]};
  }
};

TEST_F(Picture, ADragMovesAnEmitterAsOneStepOfUndoAndDoesNotOrbit) {
  for (const char* camera : {"orthographic = true", "distance = 6"}) {
    viewer.reset();
    open_front("[[emitter]]\nbursts = [{ count = 1 }]", camera);
    const std::string before = text();
    const Camera home = viewer->camera();
    const ImVec2 dot = place("position");
    drag_through({dot, {dot.x + 30, dot.y}, {dot.x + 100, dot.y - 50}});
    EXPECT_THAT(text(), testing::HasSubstr("position = [1, 0.5, 0]")) << camera;
    EXPECT_THAT(values("x"), testing::ElementsAre(1)) << "the particle was born there";
    EXPECT_EQ(viewer->camera(), home);
    tap("z", control_mask);
    EXPECT_EQ(text(), before);

    pull(place("position", Grip::arrow, 1), 40, 120);
    EXPECT_THAT(text(), testing::ContainsRegex(R"(position = \[0, -1\.(2|19|21), 0\])"))
        << "an arrow keeps to its axis";
  }
}

TEST_F(Picture, SizesAndNormalsHaveHandlesOnceTheirGizmoIsSelected) {
  open_front(
      "[[emitter]]\nshape = { type = 'sphere', radius = 1 }\n"
      "colliders = [{ type = 'box', position = [0, 2, 0] }, { type = 'plane', position = [0, -1, 0] }]");
  EXPECT_FALSE(viewer->gizmos().place_of("radius", Grip::size));
  const ImVec2 middle = place("position");
  pull(middle, 0, 0);
  pull(place("radius", Grip::size), -50, 0);
  EXPECT_THAT(text(), testing::HasSubstr("radius = 1.5 }"));

  pull({middle.x, middle.y - 200}, 0, 0);
  pull(place("size", Grip::size, 0), -25, 10);
  EXPECT_THAT(text(), testing::HasSubstr("position = [0, 2, 0], size = [1.5, 1, 1] }"));

  pull({middle.x, middle.y + 100}, 0, 0);
  const ImVec2 tip = place("normal", Grip::turn);
  pull(tip, middle.y + 100 - tip.y, 0);
  EXPECT_THAT(text(), testing::ContainsRegex(R"(normal = \[0\.7.?, 0\.7.?, 0\])"));
}

TEST_F(Picture, AKeyThatFollowsAParamMovesTheParam) {
  open_front(
      "params.lift = 1\nparams.aim = { vector = [-1, 0, 0], min = -1.5 }\n[[emitter]]\nposition = [0, '$lift', 0]");
  const ImVec2 aim = place("position");
  pull({aim.x + 100, aim.y - 100}, 50, -100);
  EXPECT_THAT(text(), testing::AllOf(testing::HasSubstr("lift = 2\n"), testing::HasSubstr("[0.5, '$lift', 0]")));
  pull(aim, -70, 100);
  EXPECT_THAT(text(), testing::HasSubstr("vector = [-1.5, -1, 0]"));
}

TEST_F(Picture, GizmosAreInTheSpaceOfTheirInstanceAndLocalEmitter) {
  open_front(
      "[[object]]\nname = 'a'\nposition = [0, -1, 0]\nparts = []\n"
      "effects = [{ name = 'e', file = 'e.toml', scale = 2, mirror = true, params = { at = [0.5, 0, 0] } }]",
      "orthographic = true",
      {{"e.toml",
        "params.at.vector = [0, 0, 0]\n[[emitter]]\nspace = 'local'\nposition = [0, 0.5, 0]\n"
        "attractors = [{ type = 'point', position = [0.25, 0.5, 0] }]\n"}});
  const std::string before = text("e.toml");
  const ImVec2 param = place("position");  // at (-1, -1) in the world
  pull(param, 40, 0);
  EXPECT_EQ(text("e.toml"), before) << "the scene fixes this param";
  pull({param.x + 50, param.y - 200}, 100, 0);
  EXPECT_THAT(text("e.toml"), testing::HasSubstr("position = [-0.25, 0.5, 0] }"));
}

TEST_F(Picture, InPixelsADragDownwardsAddsToY) {
  open({{"effect.toml",
         "units = 'pixels'\n[[emitter]]\nshape = { type = 'disc', radius = 40 }\n[view]\ncamera = { zoom = 2 }"}},
       true);
  pull(place("position"), 60, 40);
  pull(place("radius", Grip::size), -20, 0);
  EXPECT_THAT(text(), testing::AllOf(testing::HasSubstr("position = [30, 20]"), testing::HasSubstr("radius = 50 }")));
}

TEST_F(Picture, GizmosCanBeHiddenAndAreInNoScreenshot) {
  open_front("[[emitter]]");
  const ImVec2 dot = place("position");
  const render::Image image = screenshot();
  EXPECT_EQ(pixel(image, dot), pixel(image, {dot.x + 40, dot.y}));
  tap("F4");
  pull(dot, 60, 0);
  EXPECT_FALSE(viewer->session().has_unsaved());
  EXPECT_NE(viewer->camera().yaw, 0);
}

TEST_F(Picture, TheOverdrawViewCountsLayersAndThePanelGivesDrawTime) {
  open_front(
      "[[emitter]]\nname = 'a'\nbursts = [{ count = 1 }]\nsize = 2\n"
      "[[emitter]]\nname = 'b'\nbursts = [{ count = 7 }]\nsize = 1\nblend = 'distort'");
  EXPECT_TRUE(until([&] { return viewer->profiler().draw_time.gpu > 0; }));
  EXPECT_GT(viewer->profiler().draw_time.cpu, 0);
  EXPECT_TRUE(displays("CPU,"));

  const ImVec2 middle = place("position");
  const render::Image plain = screenshot();
  tap("F8");
  EXPECT_TRUE(displays("Times that a pixel is drawn"));
  const render::Image heat = screenshot();
  for (const auto& [offset, band] : {std::pair(20.0F, 4), {80.0F, 1}, {120.0F, 0}}) {
    const auto is_near = [](int a, int b) { return std::abs(a - b) <= 1; };
    EXPECT_TRUE(
        std::ranges::equal(pixel(heat, {middle.x + offset, middle.y}), render::overdraw_bands.at(band).color, is_near))
        << offset;
  }
  tap("F8");
  EXPECT_EQ(pixel(screenshot(), middle), pixel(plain, middle));
}

}  // namespace
}  // namespace polymote::test

// Multiply, screen and subtract, against the game's picture and against earlier particles.
#include <glm/gtc/type_ptr.hpp>

#include "draw/screens.hpp"
#include "draw_list/triangles.hpp"

namespace polymote::test {
namespace {

using Blends = OnEveryScreen;

glm::vec3 blend_of(std::string_view blend, glm::vec3 under, glm::vec3 color, float alpha) {
  if (blend == "multiply") return under * glm::mix(glm::vec3(1), color, alpha);
  if (blend == "screen") return under + alpha * color * (1.0F - under);
  return glm::max(under - alpha * color, 0.0F);
}

TEST_F(Blends, ChangeThePictureAndEarlierParticlesButNotLaterOnes) {
  const glm::vec3 backdrop(0.2, 0.4, 0.8);
  const glm::vec3 earlier(0.9, 0.3, 0.1);
  const glm::vec3 color(0.8, 0.4, 0.1);
  for (const std::string blend : {"multiply", "screen", "subtract"}) {
    SCOPED_TRACE(blend);
    const std::string keys = "blend = '" + blend + "'\ncolor = [0.8, 0.4, 0.1, 0.5]";
    const InstanceId instance =
        show(square("earlier", "color = [0.9, 0.3, 0.1]\nposition = [-1, 0, 0]") +
             square("sprite", keys + "\nsize = 2") + level_beam("beam", 1.7F, keys) +
             square("faded", "blend = '" + blend + "'\ncolor = [0.5, 0.5, 0.5, 0]\nposition = [0, -2, 0]") +
             square("later", "blend = 'additive'\ncolor = [0.1, 0, 0]\nposition = [1, 0, 0]"));
    const glm::vec3 blended = blend_of(blend, backdrop, color, 0.5);
    everywhere(to_srgb(backdrop), [&](const Picture& picture) {
      EXPECT_LT(levels_between(picture.at(50, 50), to_srgb(blended)), 1.6);
      EXPECT_LT(levels_between(picture.at(50, 84), to_srgb(blended)), 1.6);
      EXPECT_LT(levels_between(picture.at(35, 50), to_srgb(blend_of(blend, earlier, color, 0.5))), 1.6);
      EXPECT_LT(levels_between(picture.at(65, 50), to_srgb(blended + glm::vec3(0.1, 0, 0))), 1.6);
      EXPECT_LT(levels_between(picture.at(50, 10), to_srgb(backdrop)), 1);
    });
    host.remove(instance);
  }
}

TEST_F(Blends, LeaveTheOtherParticlesAndTheRestOfThePictureAsTheyWere) {
  show_everything();
  make_screen({GL_RGBA8, GL_DEPTH24_STENCIL8, 4});
  background = {0.3, 0.6, 0.9, 1};
  const InstanceId white = show(square("a", "blend = 'multiply'"));
  const Picture with_white = frame();
  host.remove(white);
  EXPECT_LE(difference(frame(), with_white), level);
}

TEST_F(Blends, KeepTheirOrderInASortGroup) {
  const auto member = [](const std::string& blend, const std::string& color, int z) {
    return square(blend,
                  fmt::format("blend = '{}'\ncolor = {}\nposition = [0, 0, {}]\nsort_group = 'g'", blend, color, z));
  };
  show(member("additive", "[0.25, 0, 0]", 1) + member("multiply", "[0.5, 0.5, 0]", 0) +
       member("alpha", "[1, 1, 1]", -1));
  EXPECT_EQ(glm::vec3(frame().at(50, 50)), glm::vec3(0.75, 0.5, 0));
}

TEST_F(Blends, DarkeningIsBlackAndScreeningIsLightInACutOut) {
  load(square("dark", "blend = 'multiply'\ncolor = [0.2, 0.2, 0.2]") +
       square("light", "blend = 'screen'\ncolor = [0.2, 0.2, 0.2]\nposition = [2, 0, 0]"));
  const Picture cut = previewed(glm::vec3(0), render::Backdrop::premultiplied);
  const glm::vec3 grey = to_srgb(glm::vec3(0.2));
  EXPECT_EQ(glm::vec3(cut.at(50, 50)), glm::vec3(0));
  EXPECT_LT(levels_between(glm::vec3(1 - cut.at(50, 50).a), grey), 1.1);  // its look over white
  EXPECT_LT(levels_between(cut.at(90, 50), grey), 1.1);
  EXPECT_EQ(cut.at(10, 10), glm::vec4(0));
}

TEST_F(Blends, TrianglesGiveTheSameInSrgbAndMuchTheSameInLight) {
  files["half.png"] = png(1, {255, 200, 255, 128});
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  const glm::vec3 backdrop(0.5, 0.6, 0.7);
  for (const std::string space : {"srgb", "linear"}) {
    for (const std::string blend : {"alpha", "multiply", "screen", "subtract"}) {
      const InstanceId instance =
          show("color_space = '" + space + "'\n" +
               square("a", "texture = 'half.png'\ncolor = [0.3, 0.2, 0.1, 0.7]\nblend = '" + blend + "'"));
      const glm::vec3 expected = shown_on(screens[2], backdrop).at(50, 50);
      const glm::vec3 drawn = Triangles(host.get(), camera).draw({backdrop, 1}).at(50 * side + 50);
      EXPECT_LT(levels_between(drawn, expected), space == "srgb" ? 1.5 : 22) << space << " " << blend;
      EXPECT_GT(levels_between(drawn, backdrop), 10) << space << " " << blend;
      host.remove(instance);
    }
  }
}

TEST_F(Blends, OpaqueTrianglesAreSolidOrAbsent) {
  files["strip.png"] = png(1, {255, 0, 0, 140, 255, 0, 0, 140, 255, 0, 0, 115, 255, 0, 0, 115});
  show(square("cut", "blend = 'opaque'\ntexture = 'strip.png'\nsize = 2") +
       square("small", "blend = 'opaque'\nsize = 0.04\nposition = [2.025, 0.025, 0]"));
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  const Picture drawn = Picture{Triangles(host.get(), camera).draw()}.upside_down();
  for (const Picture& picture : {frame(), drawn}) {
    EXPECT_LT(glm::distance(picture.at(45, 65), glm::vec4(1, 0, 0, 1)), level);
    EXPECT_EQ(picture.at(45, 35), glm::vec4(0));
    EXPECT_LT(glm::distance(picture.at(90, 50), glm::vec4(1)), level);
    EXPECT_EQ(picture.at(91, 50), glm::vec4(0));
  }
}

TEST_F(Blends, ScreensThatOverlapAreAsBrightInTriangles) {
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  background = {0.02, 0.02, 0.02, 1};
  for (const auto& [count, light] : {std::pair(1, 0.2), {1, 1.0}, {10, 0.02}, {10, 0.1}, {40, 0.03}}) {
    const InstanceId mist = show(
        fmt::format("[[emitter]]\nbursts = [{{ count = {0} }}]\nsize = 3\nblend = 'screen'\ncolor = [{1}, {1}, {1}]",
                    count, light));
    const glm::vec3 drawn = Triangles(host.get(), camera).draw({to_srgb(background), 1}).at(50 * side + 51);
    EXPECT_LT(levels_between(drawn, to_srgb(frame().at(51, 49))), 13) << count << " of " << light;
    host.remove(mist);
  }
}

}  // namespace
}  // namespace polymote::test

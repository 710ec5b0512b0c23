// Effects that blend sRGB values as 2D engines do, and pixel art.
#include <glm/gtc/type_ptr.hpp>
#include <set>

#include "draw/screens.hpp"
#include "draw_list/triangles.hpp"

namespace polymote::test {
namespace {

using SrgbEffects = OnEveryScreen;

const std::string in_srgb = "color_space = 'srgb'\n";

glm::vec3 in_eight_bits(glm::vec3 values) { return glm::round(255.0F * glm::min(values, 1.0F)) / 255.0F; }

TEST_F(SrgbEffects, AFireAddsUpAndClipsAsEightBitsDo) {
  files["puff.png"] = png(1, {240, 220, 200, 128});
  std::string text = in_srgb;
  for (int i = 0; i < 12; ++i) {
    text += square(
        std::to_string(i),
        fmt::format("texture = 'puff.png'\nblend = 'additive'\ncolor = [1, 0.5, 0.2, 0.8]\nsize = {}", 4.8 - 0.4 * i));
  }
  show(text + square("smoke", "color = [0, 0, 0, 0.5]\nsize = 0.2"));
  const glm::vec3 backdrop = glm::vec3(20, 10, 40) / 255.0F;
  const glm::vec3 added = glm::vec3(240, 220, 200) / 255.0F * glm::vec3(1, 0.5, 0.2) * (0.8F * 128 / 255);
  const auto check = [&](const Picture& picture, float tolerance) {
    glm::vec3 expected = backdrop;
    for (int layer = 0; layer < 12; ++layer) {
      expected = in_eight_bits(expected + added);
      EXPECT_LT(levels_between(picture.at(3 + 4 * layer, 50), expected), tolerance) << layer;
    }
    EXPECT_EQ(glm::vec2(expected), glm::vec2(1));
    EXPECT_LT(levels_between(picture.at(50, 50), expected / 2.0F), tolerance);
  };
  everywhere(backdrop, [&](const Picture& picture) { check(picture, 1.1F); });
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  check({Triangles(host.get(), camera).draw({backdrop, 1})}, 2);
}

TEST_F(SrgbEffects, ColoursMultiplyAndCurvesInterpolateInSrgb) {
  show(in_srgb + "[params]\nteam = { color = '#80ff40' }\n" +
       "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 100\ntexture = 'white.png'\nsize = 1\ncolor = '$team'\n"
       "color_over_life = [{ at = 0, value = '#ff0080' }, { at = 0.01, value = '#ffff80' }]\n");
  everywhere(glm::vec3(0), [&](const Picture& picture) {
    EXPECT_LT(levels_between(picture.at(50, 50), glm::vec3(128, 127.5, 32) / 255.0F),
              9);  // a step is 4 levels of green
    EXPECT_NEAR(picture.at(50, 50).b, 32 / 255.0, level);
  });
}

TEST_F(SrgbEffects, KeepTheirOrderAmongLinearOnes) {
  show(square("far", "color = [0, 0, 0.2]\nsize = 4"), {0, 0, -1});
  show(in_srgb + square("middle", "color = [1, 0, 0, 0.5]\nsize = 2"));
  show(square("near", "color = [0, 0.4, 0, 0.5]\nsize = 0.5"), {0, 0, 1});
  const glm::vec3 middle = 0.5F * (to_srgb({0, 0, 0.2}) + glm::vec3(1, 0, 0));
  for (const Screen& screen : screens) {
    const Picture picture = shown_on(screen, glm::vec3(0.5));
    EXPECT_LT(levels_between(picture.at(35, 50), middle), 1.5) << screen.name;
    EXPECT_LT(levels_between(picture.at(50, 50), to_srgb(0.5F * to_light(middle) + glm::vec3(0, 0.2, 0))), 1.5)
        << screen.name;
  }
}

TEST_F(SrgbEffects, LeaveLightAboveWhiteWhereTheyDoNotCoverIt) {
  show(in_srgb + square("a", "color = [0, 0, 0]") +
       square("b", "color = [0, 1, 0]\nblend = 'additive'\nposition = [2, 0, 0]"));
  background = {5, 0.3, 0, 1};
  const Picture picture = frame();
  EXPECT_EQ(picture.at(50, 50), glm::vec4(0, 0, 0, 1));
  EXPECT_EQ(picture.at(90, 50), glm::vec4(5, 1, 0, 1));
  EXPECT_NEAR(picture.at(10, 10).g, 0.3, 3e-4);
}

TEST_F(SrgbEffects, PixelArtHasExactlyItsSourcesColours) {
  const std::vector<uint8_t> texels{255, 255, 255, 255, 1,  2,  3,   255, 9, 9, 9, 255, 9, 9, 9, 255,
                                    254, 180, 7,   255, 90, 33, 201, 77,  9, 9, 9, 255, 9, 9, 9, 255};
  files["art.png"] = png(4, texels);
  show(in_srgb + square("a", "texture = 'art.png'\nflipbook = { columns = 2 }\nfilter = 'nearest'\nsize = 3.13"));
  const auto source = [&](size_t texel) { return glm::vec4(glm::make_vec4(&texels[4 * texel])) / 255.0F; };
  const auto check = [&](const Picture& picture) {
    for (const int near : {0, 29}) {
      EXPECT_LT(levels_between(picture.at(49 - near, 50 + near), source(0)), 0.3);
      EXPECT_LT(levels_between(picture.at(50 + near, 50 + near), source(1)), 0.3);
      EXPECT_LT(levels_between(picture.at(49 - near, 49 - near), source(4)), 0.3);
    }
  };
  everywhere(glm::vec3(0.3), check);
  check(previewed(glm::vec3(0.3), render::Backdrop::stage, "bloom = 0.5"));
  const Picture cut = previewed(glm::vec3(0), render::Backdrop::straight, "bloom = 0.5");
  check(cut);
  EXPECT_EQ(cut.at(60, 40), source(5));
  EXPECT_EQ(cut.at(10, 10).a, 0);
}

TEST_F(SrgbEffects, NearestNeitherWidensNorFades) {
  files["two.png"] = png(1, {255, 0, 0, 255, 0, 0, 255, 255});
  show(square("dot", "filter = 'nearest'\nsize = 0.05\nposition = [0.025, -1.025, 0]") +
       "[[emitter]]\nname = 'beam'\nrate = 20\nalign = 'beam'\ntexture = 'two.png'\nfilter = 'nearest'\n"
       "position = [-2, 1, 0]\nvelocity = [9, 0.7, 0]\nsize = 0.5\n");
  const Picture picture = frame();
  EXPECT_EQ(picture.at(50, 29), glm::vec4(1));
  std::set<std::array<float, 4>> colors;
  for (const glm::vec4& pixel : picture.pixels) colors.insert({pixel.r, pixel.g, pixel.b, pixel.a});
  EXPECT_EQ(colors, (std::set<std::array<float, 4>>{{0, 0, 0, 0}, {1, 0, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}}));
}

TEST_F(SrgbEffects, LightsAndAMeshsColoursLookAsTheyDoInALinearEffect) {
  files["card.obj"] = "mtllib card.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nusemtl dark\nf 1 2 3\n";
  files["card.mtl"] = "newmtl dark\nKd 0.5 0.1 0.01\n";
  show(in_srgb + square("mesh", "mesh = 'card.obj'") + square("lit", "lit = true\nposition = [-1.5, 0, 0]") +
       square("lit_mesh", "mesh = 'cube'\nlit = true\nposition = [1.5, 0, 0]"));
  const pm_light light = Light::ambient({0.2F, 0.2F, 0.2F});
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  pm_triangle_desc layout = vertex_layout;
  layout.lights = &light;
  layout.light_count = 1;
  make_screen({GL_RGBA8});
  for (const Picture& picture : {frame({.lights = {&light, 1}}), {Triangles(host.get(), camera, layout).draw()}}) {
    EXPECT_LT(levels_between(picture.at(50, 50), to_srgb({0.5, 0.1, 0.01})), 1.1);
    for (const int x : {20, 80}) EXPECT_LT(levels_between(picture.at(x, 47), to_srgb(glm::vec3(0.2))), 1.1);
  }
}

TEST_F(SrgbEffects, TheRibbonsOfOpaqueEmittersFormFewRuns) {
  const std::array effects{load(in_srgb + level_beam("a", 0, "blend = 'opaque'")), load(square("a"), "linear.toml")};
  for (int i = 0; i < 40; ++i) host.play(effects.at(i % 2), {.transform = {.position = {0, 0, i * 1e-2}}});
  host.advance(0.2);
  const pm_draw_desc camera{sizeof camera, glm::value_ptr(view), glm::value_ptr(projection), side, side};
  const pm_draw_list& list = *pm_build_draw_list(host.get(), &camera);
  const auto is_srgb = [](const pm_draw_command* command) { return command->material->srgb; };
  EXPECT_EQ(std::count_if(list.commands, list.commands + list.command_count, is_srgb), 4);
}

}  // namespace
}  // namespace polymote::test

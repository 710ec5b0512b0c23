#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "render/squares.hpp"

namespace polymote::test::squares {
namespace {

using testing::HasSubstr;
using Box = std::array<int, 4>;
using Sprites = SquaresFixture;

TEST_F(Sprites, BlendInLinearLight) {
  struct Case {
    std::string emitters;
    Pixel expected;
  };
  const std::string red = square("red", "color = [1, 0, 0, 0.5]");
  const std::string blue = square("blue", "color = [0, 0, 1, 0.5]");
  const std::string glow = "color = [0.5, 0.25, 0, 0.5]\nblend = 'additive'";
  // In sRGB, 0.5 is 188, 0.25 is 137 and 0.125 is 99.
  const std::vector<Case> cases{
      {square("grey", "color = [1, 1, 1, 0.5]"), {188, 188, 188}},
      {red + blue, {137, 0, 188}},
      {blue + red, {188, 0, 137}},
      {square("one", glow), {137, 99, 0}},
      {square("one", glow) + square("two", glow), {188, 137, 0}},
      {blue + square("one", glow), {137, 99, 188}},
      // Light above 1 survives until it is covered: an eight-bit target would give 99.
      {square("bright", "color = [4, 4, 4]") + square("smoke", "color = [0, 0, 0, 0.875]"), {188, 188, 188}},
  };
  for (const auto& [emitters, expected] : cases) {
    EXPECT_THAT(pixel(draw(effect(emitters)), 50, 50), is_about(expected[0], expected[1], expected[2])) << emitters;
  }
}

TEST_F(Sprites, SizeIsTheFullWidthInPerspective) {
  EXPECT_EQ(lit_box(draw(effect(square("a", "")))), (Box{40, 40, 20, 20}));
  EXPECT_EQ(lit_box(draw(effect(square("a", "position = [1, 1.5, 0]")))), (Box{60, 10, 20, 20}));
  EXPECT_EQ(lit_box(draw(effect(square("a", "position = [0, 0, -10]")))), (Box{45, 45, 10, 10}));
  EXPECT_EQ(lit_box(draw(effect(square("a", "")), 1, {301, 200})).back(), 40);
  EXPECT_EQ(lit_box(draw(effect(square("a", "")), 1, {300, 200})), (Box{130, 80, 40, 40}));
  EXPECT_EQ(lit_box(draw(effect(square("a", "position = [0, 0, 11]")))), Box{});
}

TEST_F(Sprites, AspectAndAngleShapeTheQuad) {
  const auto files = effect(square("a", ""));
  EXPECT_EQ(lit_box(draw_with(files, {{field::aspect, 2}})), (Box{40, 30, 20, 40}));
  EXPECT_EQ(lit_box(draw_with(files, {{field::aspect, -2}})), (Box{40, 30, 20, 40}));
  EXPECT_EQ(lit_box(draw_with(files, {{field::aspect, 2}, {field::angle, M_PI_2}})), (Box{30, 40, 40, 20}));
}

TEST_F(Sprites, ATextureIsUprightTurnsAnticlockwiseAndMirrors) {
  auto files = effect(sprite("a", "texture = 'art/corners.png'\nsize = 2"));
  files["art/corners.png"] = png_of(2, {{188, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 50, 255}, {255, 255, 255, 128}});
  const auto top_left = [&](size_t field, float value) { return pixel(draw_with(files, {{field, value}}), 33, 33); };
  EXPECT_THAT(top_left(field::angle, 0), is_about(188, 0, 0));
  EXPECT_THAT(top_left(field::angle, M_PI_2), is_about(0, 100, 0));
  EXPECT_THAT(top_left(field::angle, -M_PI_2), is_about(0, 0, 50));
  EXPECT_THAT(top_left(field::angle, M_PI), is_about(188, 188, 188));
  EXPECT_THAT(top_left(field::aspect, -1), is_about(0, 100, 0));
}

TEST_F(Sprites, TransparentTexelsLeaveNoFringe) {
  auto files = effect(sprite("a", "texture = 'half.png'\nsize = 2"));
  files["half.png"] = png_of(2, {{188, 0, 0, 255}, {0, 255, 0, 0}});
  const render::Image image = draw(files);
  EXPECT_GT(pixel(image, 50, 50)[0], 100);
  EXPECT_EQ(total_light(image), 0);
}

TEST_F(Sprites, BuiltInTexturesFadeBeforeTheirEdges) {
  const render::Image dot = draw(effect(sprite("a", "size = 4\ncolor = [0.5, 0.5, 0.5]")));
  EXPECT_THAT(pixel(dot, 50, 50), is_about(187, 187, 187));
  EXPECT_NEAR(pixel(dot, 70, 50)[0], pixel(dot, 64, 64)[0], 2);
  EXPECT_EQ(pixel(dot, 12, 12), Pixel{});

  const render::Image spark = draw(effect(sprite("a", "size = 4\ntexture = 'spark'")));
  EXPECT_GT(pixel(spark, 70, 50)[0], 2 * pixel(spark, 64, 64)[0]);
  EXPECT_EQ(pixel(spark, 12, 12), Pixel{});
}

TEST_F(Sprites, OneSmallerThanAPixelKeepsItsLight) {
  for (const char* x : {"0", "0.01", "0.025", "0.04"}) {
    const auto keys = std::string("texture = 'white.png'\nsize = 0.025\nposition = [") + x + ", 0, 0]";
    EXPECT_NEAR(total_light(draw(effect(sprite("a", keys)))), 0.25, 0.01) << x;
  }
}

TEST_F(Sprites, ABrokenParticleSpoilsNoOther) {
  const auto files = effect(square("bad", "blend = 'additive'") + square("good", "position = [2, 2, 0]"),
                            "bloom = 0.2\nglow = 1\nground = { height = -1, reflection = 1 }");
  const render::Image expected = draw_with(files, {{field::a, 0}});
  const std::vector<std::pair<size_t, float>> faults{
      {field::size, not_a_number},  {field::size, 0},         {field::aspect, not_a_number}, {field::aspect, 0},
      {field::angle, not_a_number}, {field::angle, infinity}, {field::r, not_a_number},      {field::a, not_a_number},
      {field::a, -infinity}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(draw_with(files, {fault}).pixels == expected.pixels) << fault.first << " = " << fault.second;
  }
}

TEST_F(Sprites, HugeValuesSaturate) {
  const auto files = effect(square("a", "color = [0.5, 0.5, 0.5]"));
  for (const float huge : {1e6F, 3e38F, infinity}) {
    EXPECT_THAT(pixel(draw_with(files, {{field::size, huge}}), 1, 1), is_about(188, 188, 188)) << huge;
    EXPECT_EQ(lit_box(draw_with(files, {{field::aspect, huge}})), (Box{40, 0, 20, 100})) << huge;
    EXPECT_THAT(pixel(draw_with(files, {{field::r, huge}}), 50, 50), is_about(255, 255, 255)) << huge;
    EXPECT_THAT(pixel(draw_with(files, {{field::a, huge}}), 50, 50), is_about(188, 188, 188)) << huge;
  }
  EXPECT_EQ(lit_box(draw_with(files, {{field::x, 3e38F}})), Box{});
}

TEST_F(Sprites, LightPastFloat16StaysWhite) {
  const auto files = effect(
      "[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 50 }]\nsize = 1\ncolor = [1e30, 1e30, 1e30]\n"
      "blend = 'additive'\n" +
          square("cover", ""),
      "bloom = 0.1");
  EXPECT_THAT(pixel(draw(files), 50, 50), testing::Each(testing::Ge(240)));
}

TEST_F(Sprites, RunawayOverdrawIsCutShortWithOneWarning) {
  Player player(effect("[[emitter]]\nname = 'fog'\nbursts = [{ at = 0, count = 10000 }]\nsize = 1e9\n"));
  player.step();
  draw(player);
  EXPECT_GT(pixel(draw(player), 0, 0)[0], 200);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].message, HasSubstr("only 256 of 10000 are drawn"));
  EXPECT_EQ(warnings[0].where.line, 1);
}

TEST_F(Sprites, WhatIsOutOfSightIsNoOverdraw) {
  draw(effect("[[emitter]]\nname = 'fog'\nbursts = [{ at = 0, count = 300 }]\nsize = 0.5\n"), 1, {1, 1000});
  draw(effect("[[emitter]]\nname = 'fog'\nbursts = [{ at = 0, count = 1000 }]\nsize = 9\nposition = [50, 0, 0]\n"));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Sprites, ABadTextureIsAnErrorAtItsLine) {
  const std::string whole = png_of(8, std::vector<std::array<uint8_t, 4>>(64, {1, 2, 3, 4}));
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "cannot read the texture"},
      {"not a picture at all", "cannot read the texture"},
      {whole.substr(0, whole.size() / 2 + 5), "cannot read the texture"},
      {png_of(4097, std::vector<std::array<uint8_t, 4>>(4097)), "is 4097x1; make it from 1 to 4096"},
      {"P6 30000 30000 255 ", "is 30000x30000"},
  };
  for (const auto& [bytes, message] : cases) {
    auto files = effect(sprite("a", "texture = 'bad.png'"));
    files["bad.png"] = bytes;
    try {
      draw(files);
      ADD_FAILURE() << "drew " << bytes.size() << " bytes";
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr(message));
      EXPECT_EQ(error.diagnostic().where.line, 5);
    }
  }
}

}  // namespace
}  // namespace polymote::test::squares

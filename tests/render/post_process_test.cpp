#include <gmock/gmock.h>

#include <cmath>

#include "render/fixture.hpp"

namespace polymote::test {
namespace {

using render::Backdrop;
using render::Image;

class PostProcessing : public PreviewFixture {
 protected:
  Image cut_out(const std::string& emitters, Backdrop backdrop, const std::string& view = "") {
    Player player(effect(emitters, view));
    render::FrameDesc frame = player.step().frame();
    frame.backdrop = backdrop;
    return draw(player, frame);
  }

  static int alpha(const Image& image, int x, int y) { return image.alpha.at(y * image.size.width + x); }

  static std::string square(const std::string& keys) { return sprite("a", "texture = 'white.png'\nsize = 1\n" + keys); }
};

TEST_F(PostProcessing, SurfacesKeepTheirColourUpToWhite) {
  const Image image = draw(effect(square("color = '#ffe010'"), "background = '#ffffff'"));
  EXPECT_EQ(pixel(image, 50, 50), (Pixel{0xFF, 0xE0, 0x10}));
  EXPECT_EQ(pixel(image, 5, 5), (Pixel{255, 255, 255}));
}

TEST_F(PostProcessing, AddedLightEasesTowardsWhite) {
  int before = 0;
  for (const char* red : {"0.6", "0.8", "1", "1.3", "2"}) {
    const std::string keys = std::string("blend = 'additive'\ncolor = [") + red + ", 0, 0]";
    const int now = pixel(draw(effect(square(keys))), 50, 50)[0];
    EXPECT_GT(now, before) << red;
    before = now;
  }
}

TEST_F(PostProcessing, AddedLightDarkensNoBackground) {
  const std::string glow = sprite("a", "size = 4\nblend = 'additive'\ncolor = [3, 0.2, 0]");
  for (const auto& [color, level] : {std::pair{"#808080", 0x80}, {"#e0e0e0", 0xE0}, {"#ffffff", 0xFF}}) {
    const Image image = draw(effect(glow, std::string("background = '") + color + "'"));
    EXPECT_THAT(image.pixels, testing::Each(testing::Ge(level))) << color;
  }
}

TEST_F(PostProcessing, ASparksHaloIsRoundAndCentredOnIt) {
  // A pixel is 0.0125 m, so these put the spark at each place within the bloom's texels.
  for (int shift = 0; shift < 4; ++shift) {
    const std::string keys =
        "size = 0.05\ntexture = 'white.png'\ncolor = [12, 12, 12]\nblend = 'additive'\nposition = [";
    const Image image =
        draw(effect(sprite("a", keys + std::to_string(0.0125 * shift) + ", 0, 0]"), "bloom = 0.5"), 1, {400, 400});
    const int right = pixel(image, 200 + shift + 7, 200)[1];
    EXPECT_GT(right, 30);
    EXPECT_NEAR(pixel(image, 199 + shift - 7, 200)[1], right, 0.1 * right) << shift;
    EXPECT_NEAR(pixel(image, 200 + shift + 5, 205)[1], right, 0.1 * right) << shift;
  }
}

TEST_F(PostProcessing, ACutOutHasNoStage) {
  const std::string stage =
      "background = '#4080c0'\nground = { height = -1, reflection = 1 }\nprops = [{ type = 'box' }]";
  for (const Backdrop backdrop : {Backdrop::straight, Backdrop::premultiplied}) {
    const Image image = cut_out(square("color = '#ff8000'"), backdrop, stage);
    EXPECT_EQ(pixel(image, 50, 50), (Pixel{255, 128, 0}));
    EXPECT_EQ(std::count(image.alpha.begin(), image.alpha.end(), 255), 20 * 20);
    EXPECT_EQ(std::count(image.alpha.begin(), image.alpha.end(), 0), 100 * 100 - 20 * 20);
  }
}

TEST_F(PostProcessing, AStraightCutOutHasNoDarkFringe) {
  for (const std::string blend : {"alpha", "additive"}) {
    const Image image =
        cut_out(sprite("a", "size = 2\ncolor = [1, 1, 0]\nblend = '" + blend + "'"), Backdrop::straight);
    EXPECT_EQ(alpha(image, 25, 25), 0);
    // The dot reaches from 30 to 70. A filter reads the invisible pixels round it too.
    for (int y = 25; y < 75; ++y) {
      for (int x = 25; x < 75; ++x) ASSERT_EQ(pixel(image, x, y), (Pixel{255, 255, 0})) << x << ", " << y;
    }
  }
}

TEST_F(PostProcessing, BothFormsOfAlphaGiveOnePictureOverBlack) {
  const std::string emitters =
      sprite("smoke", "size = 3\ncolor = [0.1, 0.2, 0.3, 0.7]") +
      sprite("fire", "size = 2\nposition = [1, 0, 0]\ncolor = [6, 1, 0.1]\nblend = 'additive'");
  const Image straight = cut_out(emitters, Backdrop::straight, "bloom = 0.3");
  const Image premultiplied = cut_out(emitters, Backdrop::premultiplied, "bloom = 0.3");
  EXPECT_GT(total_light(premultiplied), 100);
  for (size_t index = 0; index < straight.pixels.size(); ++index) {
    ASSERT_NEAR(straight.pixels[index] * straight.alpha[index / 3] / 255.0, premultiplied.pixels[index], 1.5) << index;
  }
}

TEST_F(PostProcessing, ACutOutsHaloEndsInsideTheFrame) {
  const std::string glow = square("color = [20, 0, 0]\nblend = 'additive'");
  const Image image = cut_out(glow, Backdrop::straight, "bloom = 0.5");
  EXPECT_GT(alpha(image, 25, 50), 30);
  for (int along = 0; along < 100; ++along) EXPECT_LE(alpha(image, 0, along) + alpha(image, along, 99), 1) << along;
}

}  // namespace
}  // namespace polymote::test

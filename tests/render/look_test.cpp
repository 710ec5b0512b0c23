#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "render/squares.hpp"

namespace polymote::test::squares {
namespace {

using Box = std::array<int, 4>;
using Looks = SquaresFixture;

/// A white square that lives for a second, or as long as it is told.
std::string mortal(const std::string& keys, const std::string& lifetime = "1") {
  return "[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 1 }]\ntexture = 'white.png'\nsize = 1\nlifetime = " +
         lifetime + "\n" + keys + "\n";
}

std::string camera(const std::string& keys) { return "camera = { target = [0, 0, 0], orbit = 0, " + keys + " }\n"; }

TEST_F(Looks, CurvesMultiplyWhatIsDrawnAndLeaveTheFields) {
  Player player(
      effect(mortal("color = [0.5, 1, 1]\nsize_over_life = [1, 3]\ncolor_over_life = [[1, 1, 0], [1, 0, 0]]\n"
                    "alpha_over_life = [{ at = 0.25, value = 1 }, { at = 0.75, value = 0 }]")));
  player.step(30);
  const render::Image image = draw(player);
  EXPECT_EQ(lit_box(image), (Box{30, 30, 40, 40}));
  EXPECT_THAT(pixel(image, 50, 50), is_about(137, 137, 0));
  EXPECT_EQ(player.particles().columns[field::size][0], 1);
  EXPECT_EQ(player.particles().columns[field::a][0], 1);
  player.step(16);
  EXPECT_EQ(lit_box(draw(player)), Box{});
}

TEST_F(Looks, AParticleThatNeverAgesStaysAtTheStartOfItsCurves) {
  EXPECT_EQ(lit_box(draw(effect(mortal("size_over_life = [2, 0]", "inf")), 200)), (Box{30, 30, 40, 40}));
}

TEST_F(Looks, APremultipliedColourIsNotScaledByItsAlpha) {
  const std::string blue = square("blue", "color = [0, 0, 0.5]");
  const auto over_blue = [&](const std::string& alpha) {
    return pixel(draw(effect(blue + square("a", "blend = 'premultiplied'\ncolor = [0.25, 0, 0, " + alpha + "]"))), 50,
                 50);
  };
  EXPECT_THAT(over_blue("0"), is_about(137, 0, 188));
  EXPECT_THAT(over_blue("0.5"), is_about(137, 0, 137));
  EXPECT_THAT(over_blue("1"), is_about(137, 0, 0));
}

TEST_F(Looks, ASpriteIsStretchedBackAlongItsVelocity) {
  const auto after_a_second = [&](const std::string& position, const std::string& velocity, const char* stretch) {
    const std::string keys = "align = 'velocity'\nposition = " + position + "\nvelocity = " + velocity;
    return lit_box(draw(effect(square("a", keys + "\nstretch = " + stretch)), 60));
  };
  EXPECT_EQ(after_a_second("[-2, 0, 0]", "[2, 0, 0]", "0.5"), (Box{20, 40, 40, 20}));
  EXPECT_EQ(after_a_second("[0, 2, 0]", "[0, -2, 0]", "0.5"), (Box{40, 20, 20, 40}));
  EXPECT_EQ(after_a_second("[-1, 0, 0]", "[1, 0, 0]", "50"), (Box{20, 40, 40, 20})) << "no farther than its birth";
  EXPECT_EQ(after_a_second("[0, 0, 0]", "[0, 0, 0]", "1"), (Box{40, 40, 20, 20})) << "at rest";
  EXPECT_EQ(after_a_second("[0, 0, -2]", "[0, 0, 2]", "0"), (Box{40, 40, 20, 20})) << "towards the camera";
}

TEST_F(Looks, TheTopOfATextureLeadsAlongTheVelocity) {
  auto files = effect(sprite("a", "texture = 'arrow.png'\nsize = 2\nalign = 'velocity'\nvelocity = [0.01, 0, 0]"));
  files["arrow.png"] = png_of(2, {{188, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 50, 255}, {0, 0, 50, 255}});
  const render::Image image = draw(files);
  EXPECT_THAT(pixel(image, 67, 33), is_about(188, 0, 0));
  EXPECT_THAT(pixel(image, 67, 67), is_about(0, 100, 0));
}

TEST_F(Looks, AFlatSpriteLiesLevelAndShowsOnTheGroundAndOnAProp) {
  const std::string flat = square("a", "align = 'flat'\ncolor = [0, 0.5, 0]");
  const auto from = [](const char* pitch) {
    return camera(std::string("orthographic = true, height = 5, pitch = ") + pitch);
  };
  EXPECT_EQ(lit_box(draw(effect(flat, from("1.57")))), (Box{40, 40, 20, 20}));
  EXPECT_EQ(lit_box(draw(effect(flat, from("0.5235988")))), (Box{40, 45, 20, 10}));
  for (const char* stage :
       {"ground = { reflection = 1 }", "props = [{ type = 'box', position = [0, -1, 0], size = [3, 1, 3] }]"}) {
    for (const std::string& view : {from("0.7"), camera("pitch = 0.7, yaw = 0.3, distance = 5")}) {
      const render::Image image = draw(effect(flat, view + stage));
      for (int x = 45; x < 55; ++x) EXPECT_THAT(pixel(image, x, 47 + x % 6), is_about(0, 188, 0)) << view << stage;
    }
  }
}

TEST_F(Looks, AnOrthographicViewKeepsSizesAtAnyDepth) {
  for (const char* z : {"0", "-50", "30"}) {
    const auto files = effect(square("a", std::string("position = [1, 0, ") + z + "]"),
                              camera("orthographic = true, height = 5, pitch = 0"));
    EXPECT_EQ(lit_box(draw(files)), (Box{60, 40, 20, 20})) << z;
  }
  const auto hidden =
      effect(square("a", "position = [0, 0, -3]"),
             camera("orthographic = true, height = 5, pitch = 0") +
                 "props = [{ type = 'box', position = [0.5, -1, 0], size = [1, 2, 1], color = [0, 0, 0] }]");
  EXPECT_EQ(lit_box(draw(hidden)), (Box{40, 40, 10, 20}));
}

TEST_F(Looks, SoftEdgesFadeTowardsAPropAndTheGround) {
  const std::string wall = "props = [{ type = 'box', position = [0, -2, -1], size = [4, 4, 2], color = [0, 0, 0] }]";
  for (const std::string& view : {std::string(test_camera), camera("orthographic = true, pitch = 0")}) {
    const auto at = [&](const char* z) {
      const std::string keys = std::string("soft = 1\ncolor = [0.5, 0.5, 0.5]\nposition = [0, 0, ") + z + "]";
      return pixel(draw(effect(square("a", keys), view + wall)), 50, 50);
    };
    EXPECT_THAT(at("1.2"), is_about(188, 188, 188)) << view;
    EXPECT_THAT(at("0.5"), is_about(137, 137, 137)) << view;
    EXPECT_THAT(at("0.01"), is_about(0, 0, 0)) << view;
  }
  const auto above_ground = [&](const char* soft) {
    return draw(effect(square("a", soft), "ground = { height = -0.25, color = [0, 0, 0] }"));
  };
  EXPECT_GT(pixel(above_ground("soft = 0"), 50, 54)[1], 230);
  EXPECT_LT(pixel(above_ground("soft = 0.5"), 50, 54)[1], 30);
  EXPECT_GT(pixel(above_ground("soft = 0.5"), 50, 42)[1], 230);
}

TEST_F(Looks, BrokenVelocitiesAndLifetimesAreHarmless) {
  const auto files = effect(square("a", "align = 'velocity'\nstretch = 1\nsize_over_life = [1, 1]"));
  for (const float broken : {not_a_number, infinity, 3e38F}) {
    EXPECT_EQ(lit_box(draw_with(files, {{field::vy, broken}})), Box{}) << broken;
  }
  EXPECT_EQ(lit_box(draw_with(files, {{field::vy, 1e12F}})), (Box{40, 40, 20, 60}));
  for (const float broken : {not_a_number, -1.0F, 0.0F}) {
    EXPECT_EQ(lit_box(draw_with(files, {{field::lifetime, broken}})), (Box{40, 40, 20, 20})) << broken;
  }
}

TEST_F(Looks, NoKeyGetsRoundTheLimitOnOverdraw) {
  for (const char* keys : {"size_over_life = [1e6]", "align = 'flat'\nsize = 1e4\nposition = [0, -1, 20]"}) {
    warnings.clear();
    draw(effect(std::string("[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 5000 }]\n") + keys + "\n"), 1,
         {8, 8});
    EXPECT_EQ(warnings.size(), 1) << keys;
  }
}

class Flipbooks : public SquaresFixture {
 protected:
  /// Three columns and two rows of cells. Cell n has n tenths of full red, and every other one is green.
  static Playground::Files book(const std::string& keys, int cell = 4, const std::string& size = "2") {
    std::vector<std::array<uint8_t, 4>> texels;
    for (int index = 0; index < 6 * cell * cell; ++index) {
      const int frame = index / (3 * cell * cell) * 3 + index % (3 * cell) / cell;
      texels.push_back({reds.at(frame), static_cast<uint8_t>(frame % 2 * 200), 0, 255});
    }
    auto files = effect(
        "[[emitter]]\nname = 'a'\nbursts = [{ at = 0, count = 1 }]\nlifetime = 1\ntexture = 'book.png'\n"
        "size = " +
        size + "\nflipbook = { columns = 3, rows = 2" + keys + " }\n");
    files["book.png"] = png_of(3 * cell, texels);
    return files;
  }

  /// The frame in the middle of the picture, which may lie between two.
  static double frame_in(const render::Image& image) {
    return 10 * std::pow((pixel(image, 50, 50)[0] / 255.0 + 0.055) / 1.055, 2.4);
  }

  static constexpr std::array<uint8_t, 6> reds{0, 89, 124, 149, 170, 188};
};

TEST_F(Flipbooks, TheFrameFieldPicksACellAndWraps) {
  const std::vector<std::pair<float, int>> cases{{0, 0}, {1.9F, 1}, {3, 3}, {4, 4}, {5, 0}, {12, 2}, {-1, 4}};
  for (const auto& [frame, shown] : cases) {
    EXPECT_NEAR(frame_in(draw_with(book(", frames = 5"), {{field::frame, frame}})), shown, 0.1) << frame;
  }
}

TEST_F(Flipbooks, PlayAtARateOrOverALife) {
  EXPECT_NEAR(frame_in(draw(book(", rate = 15"), 30)), 1, 0.1);
  EXPECT_NEAR(frame_in(draw(book(", over_life = true"), 25)), 2, 0.1);
  EXPECT_NEAR(frame_in(draw(book(", over_life = true"), 59)), 5, 0.1);
}

TEST_F(Flipbooks, BlendIntoTheNextFrame) {
  EXPECT_NEAR(frame_in(draw_with(book(", blend = true"), {{field::frame, 2.25F}})), 2.25, 0.1);
  EXPECT_NEAR(frame_in(draw_with(book(", blend = true"), {{field::frame, 5.5F}})), 2.5, 0.1) << "from last to first";
  EXPECT_NEAR(frame_in(draw(book(", blend = true, over_life = true"), 59)), 4.92, 0.1);
}

TEST_F(Flipbooks, NoCellBleedsIntoAnotherAtAnySize) {
  for (const int cell : {1, 32, 45}) {
    for (const char* size : {"4", "0.9", "0.16"}) {
      const render::Image image = draw_with(book("", cell, size), {{field::frame, 4}, {field::angle, 0.4F}});
      EXPECT_NEAR(frame_in(image), 4, 0.1) << cell << ", " << size;
      EXPECT_EQ(total_light(image), 0) << cell << ", " << size;
    }
  }
}

TEST_F(Flipbooks, ABrokenFrameIsNotDrawnAndAHugeOneIsSomeFrame) {
  for (const float broken : {not_a_number, infinity, -infinity}) {
    EXPECT_EQ(lit_box(draw_with(book(", blend = true"), {{field::frame, broken}})), Box{}) << broken;
  }
  for (const float huge : {3e38F, -1e12F}) {
    EXPECT_LT(frame_in(draw_with(book(", frames = 2"), {{field::frame, huge}})), 1.1) << huge;
  }
  EXPECT_NE(lit_box(draw_with(effect(square("a", "")), {{field::frame, not_a_number}})), Box{}) << "it has no flipbook";
}

}  // namespace
}  // namespace polymote::test::squares

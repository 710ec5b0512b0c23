#include <epoxy/gl.h>
#include <gmock/gmock.h>

#include <numeric>

#include "render/fixture.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;
using Box = std::array<int, 4>;
using Stages = PreviewFixture;

constexpr const char* no_particles = "[[emitter]]\nname = 'idle'\n";

std::string green_square(const std::string& position, const std::string& name = "green") {
  return sprite(name, "texture = 'white.png'\nsize = 1\ncolor = [0, 0.5, 0]\nposition = " + position);
}

TEST_F(Stages, TheBackgroundIsTheColourThatWasWritten) {
  const render::Image image = draw(effect(no_particles, "background = '#0540c0'\nbloom = 0.5"), 1, {33, 17});
  for (int y = 0; y < 17; ++y) {
    for (int x = 0; x < 33; ++x) ASSERT_EQ(pixel(image, x, y), (Pixel{0x05, 0x40, 0xC0})) << x << ", " << y;
  }
}

TEST_F(Stages, TheHorizonFadesIntoTheBackground) {
  const render::Image image = draw(effect(no_particles, "horizon = '#800000'"));
  EXPECT_NEAR(pixel(image, 50, 50)[0], 0x80, 2);
  EXPECT_LT(pixel(image, 50, 0)[0], 0x40);
}

TEST_F(Stages, BrightColoursEaseTowardsWhite) {
  Pixel before{};
  for (const char* red : {"0.5", "0.8", "1.2", "3"}) {
    const Pixel now =
        pixel(draw(effect(no_particles, std::string("background = [") + red + ", 0, 0]"), 1, {1, 1}), 0, 0);
    EXPECT_GT(now[0] + now[1], before[0] + before[1]) << red;
    before = now;
  }
  EXPECT_GT(before[1], 50);
  EXPECT_LT(before[1], before[0]);
}

TEST_F(Stages, BloomSpreadsLightAndAddsNone) {
  const std::string square = green_square("[0, 0, 0]");
  const render::Image plain = draw(effect(square), 1, {200, 200});
  const render::Image soft = draw(effect(square, "bloom = 0.5"), 1, {200, 200});
  EXPECT_EQ(pixel(plain, 130, 100)[1], 0);
  EXPECT_GT(pixel(soft, 130, 100)[1], 10);
  EXPECT_NEAR(total_light(soft) / total_light(plain), 1, 0.03);
}

TEST_F(Stages, AFarPropFadesWithTheGroundUnlessItIsALamp) {
  const auto far_wall = [&](const std::string& color) {
    const std::string wall = "{ type = 'box', position = [0, -5, -90], size = [20, 20, 1], color = " + color + " }";
    return pixel(draw(effect(no_particles, "ground = { height = -5 }\nprops = [" + wall + "]")), 50, 45)[0];
  };
  EXPECT_LT(far_wall("[1, 0, 0]"), 50);
  EXPECT_GT(far_wall("[2, 0, 0]"), 240);
}

TEST_F(Stages, PropsStandOnTheirPosition) {
  // Their widest parts are at z = 0, where a metre is 20 pixels.
  const auto box = effect(no_particles, "props = [{ type = 'box', position = [1, -1, -0.5], size = [1, 2, 1] }]");
  EXPECT_EQ(lit_box(draw(box)), (Box{59, 30, 21, 40}));
  const render::Image cylinder =
      draw(effect(no_particles, "props = [{ type = 'cylinder', radius = 1, height = 0.9 }]"));
  EXPECT_THAT(lit_box(cylinder), testing::ElementsAre(testing::AnyOf(29, 30), 30, testing::AnyOf(40, 42), 20));
  EXPECT_GT(pixel(cylinder, 38, 40)[0], pixel(cylinder, 66, 40)[0] + 20) << "the key light is on the left";
}

TEST_F(Stages, APropBrighterThanWhiteIsALamp) {
  const render::Image lamp = draw(effect(no_particles, "props = [{ type = 'cylinder', color = [0, 1.001, 0.5] }]"));
  EXPECT_NEAR(pixel(lamp, 42, 40)[2], 188, 1);
  EXPECT_NEAR(pixel(lamp, 58, 40)[2], 188, 1);
}

TEST_F(Stages, ShadeFallsOnlyAroundAProp) {
  const std::string view = "camera = { target = [0, 0, 0], pitch = 1.5, orbit = 0 }\nground = {}\n";
  const render::Image bare = draw(effect(no_particles, view));
  const render::Image shaded = draw(effect(no_particles, view + "props = [{ type = 'box', size = [2.4, 0.6, 2.4] }]"));
  EXPECT_LT(pixel(shaded, 73, 56)[0], pixel(bare, 73, 56)[0] - 5);
  for (int x = 80; x < 100; ++x) EXPECT_NEAR(pixel(shaded, x, 56)[0], pixel(bare, x, 56)[0], 1) << x;
}

TEST_F(Stages, PropsHideSpritesBehindThem) {
  for (const std::string type : {"box", "cylinder"}) {
    const std::string view = "props = [{ type = '" + type + "', position = [0.5, -0.5, 0], color = [0.5, 0, 0] }]";
    const render::Image behind = draw(effect(green_square("[0, 0, -1]"), view));
    EXPECT_EQ(pixel(behind, 56, 50)[1], 0) << type;
    EXPECT_NEAR(pixel(behind, 44, 50)[1], 188, 1) << type;
    EXPECT_NEAR(pixel(draw(effect(green_square("[0, 0, 1]"), view)), 56, 50)[1], 188, 1) << type;
  }
}

TEST_F(Stages, SpritesWriteNoDepth) {
  const std::string near = sprite("near", "texture = 'white.png'\nsize = 1\ncolor = [0.5, 0, 0]\nposition = [0, 0, 2]");
  EXPECT_NEAR(pixel(draw(effect(near + green_square("[0, 0, -2]"))), 50, 50)[1], 188, 1);
}

TEST_F(Stages, TheGroundHidesWhatIsUnderItFromAboveOnly) {
  const auto lit_with = [&](const std::string& height) {
    return lit_box(draw(effect(green_square("[0, -1, 0]"), "ground = { color = [0, 0, 0], height = " + height + " }")));
  };
  EXPECT_EQ(lit_with("-1"), (Box{40, 60, 20, 10}));
  EXPECT_EQ(lit_with("-0.25"), Box{});
  EXPECT_EQ(lit_with("1"), (Box{40, 60, 20, 20}));
}

TEST_F(Stages, OnlyPavedGroundHasJoints) {
  const auto contrast = [&](const std::string& ground) {
    const render::Image image =
        draw(effect(no_particles, "camera = { target = [0, 0, 0], pitch = 1.5, orbit = 0 }\nground = " + ground));
    int darkest = 255;
    int lightest = 0;
    for (int x = 25; x < 75; ++x) {
      darkest = std::min<int>(darkest, pixel(image, x, 56)[0]);
      lightest = std::max<int>(lightest, pixel(image, x, 56)[0]);
    }
    return lightest - darkest;
  };
  EXPECT_GT(contrast("{}"), 4);
  EXPECT_LE(contrast("{ paved = false }"), 1);
}

TEST_F(Stages, TheGroundMirrorsSpritesAndProps) {
  const auto scene = [&](const std::string& reflection) {
    return draw(effect(green_square("[-1, 0, 0]"),
                       "props = [{ type = 'box', position = [1, -1, 0], color = [0.5, 0, 0] }]\n"
                       "ground = { color = [0, 0, 0], height = -1, reflection = " +
                           reflection + " }"));
  };
  const render::Image matt = scene("0");
  EXPECT_EQ(pixel(matt, 30, 90), Pixel{});
  EXPECT_EQ(pixel(matt, 74, 83), Pixel{});
  const render::Image wet = scene("1");
  EXPECT_GT(pixel(wet, 30, 90)[1], 60);
  EXPECT_LT(pixel(wet, 30, 90)[1], pixel(wet, 30, 50)[1]);
  EXPECT_GT(pixel(wet, 74, 83)[0], 60);
}

TEST_F(Stages, AdditiveParticlesLightTheGround) {
  const auto ground_under = [&](const std::string& blend, const std::string& glow) {
    return pixel(draw(effect(green_square("[0, 1, 0]") + "blend = '" + blend + "'\n",
                             "ground = { height = -1 }\nglow = " + glow)),
                 55, 72);
  };
  const Pixel unlit = ground_under("additive", "0");
  const Pixel lit = ground_under("additive", "10");
  EXPECT_GT(unlit[0], 40);
  EXPECT_EQ(lit[0], unlit[0]);
  EXPECT_GT(lit[1], unlit[1] + 20);
  EXPECT_EQ(ground_under("alpha", "10"), unlit);
}

TEST_F(Stages, ASmallEffectAndItsStageLookTheSameFarFromTheOrigin) {
  pm_device device = open_device();
  for (const std::string keys :
       {"space = 'local'", "space = 'world'", "space = 'local'\ntier = 'gpu'", "tier = 'gpu'"}) {
    const auto picture_at = [&](const std::string& far) {
      const std::string place = "[" + far + ".125, " + far + ", -" + far + "]";
      Player player(effect("[[emitter]]\nbursts = [{ count = 400 }]\nshape = { type = 'ring', radius = 0.15 }\n"
                           "size = 0.012\nvelocity = [0, 0.5, 0]\nblend = 'additive'\nposition = " +
                               place + "\n" + keys + "\n",
                           "camera = { height = 0.5, pitch = 0.8, orbit = 0, distance = 1, target = " + place +
                               " }\n"
                               "ground = { height = " +
                               far +
                               ", reflection = 0.5 }\nglow = 1\n"
                               "props = [{ type = 'box', size = [0.1, 0.1, 0.1], position = " +
                               place + " }]"),
                    Tier::automatic, {}, &device);
      return draw(player.step(6)).pixels;
    };
    const std::vector<uint8_t> near = picture_at("0");
    const std::vector<uint8_t> far = picture_at("500000");
    EXPECT_GT(std::ranges::count_if(near, [](uint8_t level) { return level > 240; }), 300) << keys;
    const auto differs = [](int one, int other) { return static_cast<int>(std::abs(one - other) > 3); };
    EXPECT_LT(std::inner_product(near.begin(), near.end(), far.begin(), 0, std::plus(), differs), 10) << keys;
  }
}

TEST_F(Stages, TheLightOfParticlesHasTheirTintAndScale) {
  pm_device device = open_device();
  const pm_play_desc settings{.size = sizeof settings, .scale = 3, .tint = {1, 0.5, 1, 0.25}, .mirror = true};
  for (const std::string tier : {"", "tier = 'gpu'\n"}) {
    Player player(effect(green_square("[1, 1, 0]") + "blend = 'additive'\n" + tier), Tier::automatic, {}, &device);
    const auto measured = [&] {
      pm_draft_light result =
          *player.client.call(pm_draft_measure_light, player.step().instances.data(), size_t{1}, 1.0, pm_vec3{0, 1, 0});
      if (result.buffer == 0) return result;
      glBindBuffer(GL_UNIFORM_BUFFER, result.buffer);
      glGetBufferSubData(GL_UNIFORM_BUFFER, 0, offsetof(pm_draft_light, buffer), &result);
      return result;
    };
    const float plain = measured().power[1];
    ASSERT_GT(plain, 0);
    player.instances[0] = player.client.call(pm_play, player.effects[0], &settings);
    const pm_draft_light changed = measured();
    EXPECT_FLOAT_EQ(changed.power[1], plain * 9 * 0.5F * 0.25F) << tier;
    EXPECT_FLOAT_EQ(changed.centre_and_radius[0], -3);
    EXPECT_FLOAT_EQ(changed.centre_and_radius[1], 2);
  }
}

TEST_F(Stages, TheCameraOrbitsWithTheEffectsTime) {
  const auto files = effect(green_square("[1, 0, 0]"),
                            "camera = { target = [0, 0, 0], distance = 10, pitch = 0, orbit = 1.5707963267948966, "
                            "fov = 0.4899573262537283 }");
  EXPECT_EQ(lit_box(draw(files, 60)), (Box{39, 39, 22, 22})) << "a quarter turn puts the camera on +X";
  EXPECT_EQ(lit_box(draw(files, 120)), (Box{20, 40, 20, 20}));
}

TEST_F(Stages, ARendererFollowsAChangeOfSize) {
  const auto files = effect(green_square("[0, 0, 0]"), "bloom = 0.3\nprops = [{ type = 'box' }]");
  Player player(files);
  player.step();
  for (const render::Size size : {render::Size{64, 48}, {1, 1}, {131, 7}, {64, 48}}) {
    EXPECT_TRUE(draw(player, size).pixels == draw(files, 1, size).pixels) << size.width;
  }
}

TEST(Look, WrongKeysAreErrorsAtTheirLine) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"\nblend = 'add'", "alpha, additive, premultiplied, opaque"},
      {"\ntexture = 'steam'", "or an image file"},
      {"\ntexture = 'smoke.png'", "smoke.png' does not exist"},
      {"\ntexture = 3", "must be a string"},
      {"[view]\nblom = 1", "did you mean 'bloom'"},
      {"[view]\nbloom = 2", "from 0 to 1"},
      {"[view]\nglow = nan", "must be a number"},
      {"[view]\nbackground = [0, 0, 0, 0.5]", "without alpha"},
      {"[view]\ncamera = { distance = 0 }", "'distance' must be from"},
      {"[view]\ncamera = { fov = 60 }", "'fov' must be from 0.01 to 3"},
      {"[view]\ncamera = { pich = 1 }", "did you mean 'pitch'"},
      {"[view]\nground = true", "must be a table"},
      {"[view]\nprops = [{ size = [1, 1, 1] }]", "'type' is missing"},
      {"[view]\nprops = [{ type = 'cone' }]", "box, cylinder, mesh or heightfield"},
      {"[view]\nprops = [{ type = 'box', radius = 1 }]", "'radius'"},
      {"[view]\nprops = [{ type = 'box', size = [1, -1, 1] }]", "'size' must be from"},
  };
  for (const auto& [keys, message] : cases) {
    Diagnostic error;
    try {
      Player({{"effect.toml", no_particles + keys}});
    } catch (const Error& refusal) {
      error = refusal.diagnostic();
    }
    EXPECT_THAT(error.message, HasSubstr(message)) << keys;
    EXPECT_EQ(error.where.line, 4) << keys;
  }
}

}  // namespace
}  // namespace polymote::test

// The fields rx, ry and rz and their rates: which emitters have them, and how they change.
#include <gmock/gmock.h>

#include <numbers>

#include "api/game.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

std::string everlasting(const std::string& keys, int count = 1) {
  return "bursts = [{ count = " + std::to_string(count) + " }]\nlifetime = inf\n" + keys + "\n";
}

/// The three angles of the first particle, and then their rates.
std::vector<float> rotation_in(const Game& game, InstanceId instance, const char* emitter = "e") {
  std::vector<float> values;
  for (const char* field : {"rx", "ry", "rz", "tumble_x", "tumble_y", "tumble_z"})
    values.push_back(game.values(instance, field, emitter).at(0));
  return values;
}

auto is_about_rotation(const std::vector<float>& values) { return testing::Pointwise(FloatNear(1e-4F), values); }

TEST(RotationFields, OnlyAnEmitterThatUsesThemHasThem) {
  const auto columns = [](const std::string& keys) {
    Game game(one_emitter(everlasting(keys)));
    return pm_particles(game.host.get(), game.start().id(), "e")->column_count;
  };
  for (const char* keys : {"", "align = 'flat'", "spin = 1"}) EXPECT_EQ(columns(keys), 16) << keys;
  for (const char* keys : {"align = 'oriented'", "rotation = 0", "tumble = [1, 2, 3]", "inherit = ['ry']"})
    EXPECT_EQ(columns(keys), 22) << keys;
}

TEST(RotationFields, TheyStartInTheirRangesAndLeaveOtherValuesAlone) {
  const std::string others = "size = [1, 2]\nangle = [0, 6]\nspeed = [1, 2]\ncone = 1\n";
  Game game(one_emitter(everlasting(others + "rotation = [[0, 5, -1], [1, 5, -3]]", 200)));
  Game plain(one_emitter(everlasting(others, 200)));
  const InstanceId instance = game.start(), other = plain.start();
  ASSERT_TRUE(game.run(1) && plain.run(1));
  const auto ends = [&](const char* field) {
    const auto [low, high] = std::ranges::minmax(game.values(instance, field));
    return std::vector{low, high};
  };
  EXPECT_THAT(ends("rx"), ElementsAre(FloatNear(0.025F, 0.025F), FloatNear(0.975F, 0.025F)));
  EXPECT_THAT(ends("ry"), ElementsAre(5, 5));
  EXPECT_THAT(ends("rz"), ElementsAre(FloatNear(-2.95F, 0.05F), FloatNear(-1.05F, 0.05F)));
  for (const char* field : {"x", "size", "angle"}) EXPECT_EQ(game.values(instance, field), plain.values(other, field));
}

TEST(RotationFields, TheHostAddsTheRatesUnlessTheScriptIntegrates) {
  for (const bool integrate : {true, false}) {
    Game game(one_emitter(everlasting(std::string("rotation = [1, 2, 3]\ntumble = [2, 0, -4]\nintegrate = ") +
                                      (integrate ? "true" : "false")),
                          "function init(p) p.tumble_y = p.rx * 6 end"));
    const InstanceId instance = game.start();
    ASSERT_TRUE(game.run(30)) << game.log;
    const float time = integrate ? 0.5F : 0;
    EXPECT_THAT(rotation_in(game, instance), is_about_rotation({1 + 2 * time, 2 + 6 * time, 3 - 4 * time, 2, 6, -4}));
  }
}

TEST(RotationFields, WholeTurnsComeOffALargeAngle) {
  Game game(one_emitter(everlasting("rotation = [2000, 2000, 0]\ntumble = [0.06, 0, 0]")));
  const InstanceId instance = game.start();
  ASSERT_TRUE(game.run(1));
  const auto wrapped = static_cast<float>(2000 - 636 * std::numbers::pi);
  EXPECT_THAT(rotation_in(game, instance), is_about_rotation({wrapped + 0.001F, 2000, 0, 0.06F, 0, 0}));
}

TEST(RotationFields, TheyFollowParams) {
  for (const char* keys : {"rotation = '$turn'\ntumble = [0, '$rate', 0]",
                           "rotation = ['$turn', '$turn']\ntumble = [[0, '$rate', 0], [0, '$rate', 0]]"}) {
    Game game({{"fx/a.toml",
                "[params]\nturn = { vector = [0, 0, 0] }\nrate = 0\n[[emitter]]\nname = 'e'\n" + everlasting(keys)}});
    const InstanceId instance = game.start();
    ASSERT_TRUE(game.host.set_param(instance, "turn", Vec3{1, 2, 3}) && game.host.set_param(instance, "rate", 6));
    ASSERT_TRUE(game.run(10));
    EXPECT_THAT(rotation_in(game, instance), is_about_rotation({1, 3, 3, 0, 6, 0})) << keys;
  }
}

TEST(RotationFields, AChildInheritsWhatAnyScriptSets) {
  Game game(one_emitter(everlasting("[[emitter]]\nname = 'child'\ninherit = ['rotation', 'tumble_z']"),
                        "function init(p) p.rx, p.ry, p.rz, p.tumble_x, p.tumble_z = 1, 2, 3, 4, 5\n"
                        "fx.emit('child', 1) end"));
  const InstanceId instance = game.start();
  ASSERT_TRUE(game.run(1)) << game.log;
  EXPECT_THAT(rotation_in(game, instance, "child"), ElementsAre(1, 2, 3, 0, 0, 5));
}

TEST(RotationFields, AnAttributeOfTheSameNameWins) {
  Game game(one_emitter(everlasting("attributes = { rx = 7 }\ntumble = [60, 0, 0]"),
                        "function update(p, dt) p.rx = p.rx + 10 end"));
  const InstanceId instance = game.start();
  ASSERT_TRUE(game.run(2)) << game.log;
  EXPECT_THAT(game.values(instance, "rx"), ElementsAre(27));
  EXPECT_THAT(game.values(instance, "rx_"), ElementsAre(FloatNear(2, 1e-5F)));
}

TEST(RotationFields, TheyFitBesideTheMostAttributes) {
  std::string attributes = "tumble = [0, 0, 60]\nneighbours = { radius = 1 }\n[emitter.attributes]\n";
  for (int i = 0; i < 64; ++i) attributes += "a" + std::to_string(i) + " = 1\n";
  Game game(one_emitter(everlasting(attributes, 2),
                        "function update(p, dt)\n"
                        "if fx.neighbours() > 0 then p.a63 = fx.neighbour(0, 'tumble_z') end end"));
  const InstanceId instance = game.start();
  ASSERT_TRUE(game.run(3)) << game.log;
  EXPECT_THAT(game.values(instance, "a63"), ElementsAre(60, 60));
  EXPECT_THAT(game.values(instance, "rz"), Each(FloatNear(3, 1e-5F)));
}

TEST(RotationFields, AScriptThatLacksThemIsToldWhatToAdd) {
  for (const auto& [extension, script] : {std::pair("lua", "function init(p) p.rx = 1 end"),
                                          std::pair("as", "void init(Particle@ p) { p.tumble_y = 1; }"),
                                          std::pair("py", "def init(p, t):\n    p.rz = 1\n")}) {
    Game game(one_emitter(everlasting(""), script, extension));
    game.start();
    game.run(1);
    EXPECT_THAT(game.log, HasSubstr("; add rotation = [0, 0, 0] to its emitter")) << extension;
  }
}

TEST(RotationFields, WrongFormsAreRefused) {
  for (const auto& [keys, message] :
       {std::pair("tumble = 3", "or a range of them"), std::pair("rotation = [0, 6.28]", "or a range of them"),
        std::pair("rotation = [[0, 0, 0], [1, nan, 1]]", "a number"),
        std::pair("rotation = '$none'", "no param 'none'"), std::pair("pivot = [0, 0, 0]", "two numbers"),
        std::pair("inherit = ['rotatoin']", "did you mean 'rotation'")}) {
    Game game(one_emitter(keys));
    EXPECT_FALSE(game.host.load("fx/a.toml"));
    EXPECT_THAT(game.log, testing::AllOf(HasSubstr("a.toml:3"), HasSubstr(message)));
  }
}

TEST(RotationFields, FrictionSlowsATumbleAsItSlowsSliding) {
  for (const char* script : {"", "function on_hit(p) p.frame = p.frame + 1 end"}) {
    Game game(one_emitter(everlasting("position = [0, 0.2, 0]\nvelocity = [3, 0, 0]\ntumble = [0, 0, -6]\n"
                                      "gravity = [0, -9.8, 0]\ncolliders = [{ type = 'plane', friction = 0.05 }]"),
                          script));
    const InstanceId instance = game.start();
    ASSERT_TRUE(game.run(60));
    const float speed = game.values(instance, "vx").at(0);
    EXPECT_THAT(speed, FloatNear(1, 0.9F));
    EXPECT_NEAR(game.values(instance, "tumble_z").at(0), -2 * speed, 1e-4);
    ASSERT_TRUE(game.run(400));
    const std::vector<float> at_rest = game.values(instance, "rz");
    ASSERT_TRUE(game.run(5));
    EXPECT_EQ(game.values(instance, "rz"), at_rest);
  }
}

TEST(RotationFields, EveryTierAndLanguageGivesTheSameBits) {
  const auto play = [](const char* language, TierChoice tier) {
    Game game(one_emitter(
        everlasting(
            "position = [0, 1, 0]\nvelocity_spread = [4, 4, 4]\ngravity = [0, -9.8, 0]\n"
            "rotation = [[0, 0, 0], [6, 6, 6]]\ntumble = [[-9, -9, -9], [9, 9, 9]]\n"
            "colliders = [{ type = 'plane', friction = 0.2 }, { type = 'sphere', radius = 0.5, friction = 0.1 }]",
            20),
        "function update(p, dt) p.tumble_x = p.tumble_x + p.ry * dt end"));
    game.files["fx/a.as"] = "void update(Particle@ p, double dt) { p.tumble_x = p.tumble_x + p.ry * dt; }";
    game.files["fx/a.py"] = "def update(p, dt):\n    p.tumble_x = p.tumble_x + p.ry * dt\n";
    const InstanceId instance = game.host.play(game.host.load("fx/a.toml", {.language = language, .tier = tier}));
    EXPECT_TRUE(game.run(60)) << game.log;
    return std::array{game.values(instance, "rx"), game.values(instance, "rz"), game.values(instance, "tumble_y")};
  };
  const auto expected = play("lua", TierChoice::interpreted);
  EXPECT_EQ(play("lua", TierChoice::vector), expected);
  for (const char* language : {"lua", "angelscript", "python"})
    EXPECT_EQ(play(language, TierChoice::automatic), expected);
}

}  // namespace
}  // namespace polymote::test

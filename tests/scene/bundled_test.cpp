// The tank and the classic adapters, as they are in the project.
#include "scene/scene_fixture.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::FloatNear;

constexpr size_t exhaust = 0;
constexpr size_t gun = 1;

Playground::Files tank(const std::string& keys) {
  Playground::Files files = project_files("scripts/tank", "tank.toml");
  files["keys.txt"] = keys;
  return files;
}

/// Along Z, in the next step.
double speed_of(SceneFixture& fixture, size_t object = 0) {
  const double before = fixture.position(object)[2];
  EXPECT_TRUE(fixture.step()) << fixture.messages();
  return (fixture.position(object)[2] - before) * 60;
}

TEST(Tank, SpeedsUpFrom5To20OverTheStairsAndStopsAtTheWall) {
  SceneFixture fixture(tank("0 up down"));
  double highest = 0;
  for (int step = 1; step < 130; ++step) {
    ASSERT_NEAR(speed_of(fixture), std::min(5 + step / 6.0, 20.0), 1e-6) << step;
    highest = std::max(highest, fixture.position()[1]);
  }
  EXPECT_NEAR(highest, 1.25, 1e-6);
  fixture.step(60);
  EXPECT_THAT(fixture.position(), IsAt({0, 0, 40 - 2.1}));
}

TEST(Tank, TwoWithOneScriptKeepSeparateSpeeds) {
  Playground::Files files = tank("0 up down");
  files["scene.toml"] = "[[object]]\nbehaviour = 'tank.lua'\neffects = [{ file = 'exhaust.toml' }]\n";
  files["scene.toml"] += files["scene.toml"];
  SceneFixture fixture(files);
  ASSERT_TRUE(fixture.step(29));
  // If they shared a speed, it would rise twice in a step.
  EXPECT_NEAR(speed_of(fixture, 0), 10, 1e-9);
  EXPECT_NEAR(speed_of(fixture, 1), 10 + 1 / 6.0, 1e-9);
}

TEST(Tank, ItsExhaustFollowsTheThrottle) {
  SceneFixture fixture(tank("1 up down"));
  const auto births_in_a_second = [&] {
    const SceneInstance& instance = fixture.scene().instances()[exhaust];
    const uint64_t before = instance.emitters()[0].born;
    EXPECT_TRUE(fixture.step(60));
    return static_cast<double>(instance.emitters()[0].born - before);
  };
  EXPECT_NEAR(births_in_a_second(), 14, 1);
  fixture.step(90);
  EXPECT_NEAR(births_in_a_second(), 150, 1);
}

TEST(Tank, ATapOfSpaceFiresAShotThatBurstsOnTheWall) {
  SceneFixture fixture(tank("0.101 space down\n0.102 space up"));
  while (fixture.scene().event_counts().empty() && fixture.scene().time() < 2)
    ASSERT_TRUE(fixture.step()) << fixture.messages();
  EXPECT_EQ(fixture.scene().event_counts(), (EventCounts{{"hit", 1}}));
  EXPECT_THAT(fixture.values(field::z, gun, 0), testing::IsEmpty());
  EXPECT_THAT(fixture.values(field::z, gun, 5), testing::AllOf(testing::SizeIs(70), Each(FloatNear(39.6F, 0.01F))));
}

TEST(Classic, TheParticleSampleCompilesAndGivesTheInterpretersBits) {
  const Playground::Files files = project_files("examples/classic", "geyser.toml");
  SceneFixture interpreted(files, Tier::interpreted);
  SceneFixture compiled(files, Tier::vector);
  ASSERT_TRUE(interpreted.step(30) && compiled.step(30)) << interpreted.messages() << compiled.messages();
  EXPECT_THAT(compiled.values(field::x), testing::SizeIs(500));
  for (size_t column = 0; column < field::first_attribute; ++column) {
    EXPECT_EQ(compiled.values(column), interpreted.values(column)) << stored_fields[column];
  }
  EXPECT_GT(compiled.values(field::y).front(), 2.5);
}

TEST(Classic, TheParticleAdapterTurnsZUpAndCountsLifeDown) {
  Playground::Files files = project_files("examples/classic", "geyser.toml");
  files["samples/geyser.lua"] += R"(
max_particles, particle_life, particle_pos_x, particle_pos_y, particle_pos_z = 1, 0.99, 1, 2, 30
function InitXVel() return 4 end
function InitYVel() return 6 end
function InitZVel() return 0 end)";
  SceneFixture fixture(files);
  ASSERT_TRUE(fixture.step(30));
  EXPECT_NEAR(fixture.values(field::x).at(0), 3, 1e-4);
  EXPECT_NEAR(fixture.values(field::z).at(0), -5, 1e-4);
  EXPECT_NEAR(fixture.values(field::vy).at(0), -4.9, 1e-4);
  EXPECT_NEAR(fixture.values(field::a).at(0), 1 - 0.5 / 0.99, 1e-4);
  fixture.step(30);
  EXPECT_EQ(fixture.scene().instances()[0].emitters()[0].born, 2) << "the first has made room for the second";
}

TEST(Classic, TheBehaviourSampleDrivesUpItsStepsAndSteersLeft) {
  Playground::Files files = project_files("examples/classic", "rover.toml");
  files["keys.txt"] = "0 w down\n0 space down\n1 w up\n1 a down\n1.75 a up";
  SceneFixture fixture(files);
  ASSERT_TRUE(fixture.step(120)) << fixture.messages();
  EXPECT_THAT(fixture.position(), IsAt({0, 0.5, 10}));
  EXPECT_THAT(fixture.forward(), IsAt({1, 0, 0}));
}

TEST(Classic, TheBehaviourAdapterMirrorsMovesAndTurnsAlike) {
  Playground::Files files = project_files("examples/classic", "rover.toml");
  files["samples/rover.lua"] =
      R"(function Start() SetEuler(0, -90, 0) GlobalTranslate(-1, 0, 0, 2) LocalTranslate(0, 0, 1, 3) end
function Update() IsKeyUp(KeyCode.VK_RETURN) IsKey(KeyCode.VK_LFET) end)";
  SceneFixture fixture(files);
  EXPECT_THAT(fixture.position(), IsAt({5, 0, 0}));
  fixture.step();
  EXPECT_EQ(fixture.messages(), "samples/rover.lua:2: there is no key 'lfet'; did you mean 'left'?\n");
}

}  // namespace
}  // namespace polymote::test

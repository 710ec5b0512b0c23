// The tank and the classic adapters, as they are in the project.
#include "scene/yard.hpp"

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
double speed_of(Yard& yard, size_t object = 0) {
  const double before = yard.position(object)[2];
  EXPECT_TRUE(yard.step()) << yard.messages();
  return (yard.position(object)[2] - before) * 60;
}

TEST(Tank, SpeedsUpFrom5To20OverTheStairsAndStopsAtTheWall) {
  Yard yard(tank("0 up down"));
  double highest = 0;
  for (int step = 1; step < 130; ++step) {
    ASSERT_NEAR(speed_of(yard), std::min(5 + step / 6.0, 20.0), 1e-6) << step;
    highest = std::max(highest, yard.position()[1]);
  }
  EXPECT_NEAR(highest, 1.25, 1e-6);
  yard.step(60);
  EXPECT_THAT(yard.position(), IsAt({0, 0, 40 - 2.1}));
}

TEST(Tank, TwoWithOneScriptKeepSeparateSpeeds) {
  Playground::Files files = tank("0 up down");
  files["scene.toml"] = "[[object]]\nbehaviour = 'tank.lua'\neffects = [{ file = 'exhaust.toml' }]\n";
  files["scene.toml"] += files["scene.toml"];
  Yard yard(files);
  ASSERT_TRUE(yard.step(29));
  // If they shared a speed, it would rise twice in a step.
  EXPECT_NEAR(speed_of(yard, 0), 10, 1e-9);
  EXPECT_NEAR(speed_of(yard, 1), 10 + 1 / 6.0, 1e-9);
}

TEST(Tank, ItsExhaustFollowsTheThrottle) {
  Yard yard(tank("1 up down"));
  const auto births_in_a_second = [&] {
    const Instance& instance = yard.scene().effects()[exhaust].instance;
    const uint64_t before = instance.emitter(0).born;
    EXPECT_TRUE(yard.step(60));
    return static_cast<double>(instance.emitter(0).born - before);
  };
  EXPECT_NEAR(births_in_a_second(), 14, 1);
  yard.step(90);
  EXPECT_NEAR(births_in_a_second(), 150, 1);
}

TEST(Tank, ATapOfSpaceFiresAShotThatBurstsOnTheWall) {
  Yard yard(tank("0.101 space down\n0.102 space up"));
  while (yard.scene().event_counts().empty() && yard.scene().time() < 2) ASSERT_TRUE(yard.step()) << yard.messages();
  EXPECT_EQ(yard.scene().event_counts(), (EventCounts{{"hit", 1}}));
  EXPECT_THAT(yard.values(field::z, gun, 0), testing::IsEmpty());
  EXPECT_THAT(yard.values(field::z, gun, 5), testing::AllOf(testing::SizeIs(70), Each(FloatNear(39.6F, 0.01F))));
}

TEST(Classic, TheParticleSampleCompilesAndGivesTheInterpretersBits) {
  const Playground::Files files = project_files("examples/classic", "geyser.toml");
  Yard interpreted(files, Tier::interpreted);
  Yard compiled(files, Tier::vector);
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
  Yard yard(files);
  ASSERT_TRUE(yard.step(30));
  EXPECT_NEAR(yard.values(field::x).at(0), 3, 1e-4);
  EXPECT_NEAR(yard.values(field::z).at(0), -5, 1e-4);
  EXPECT_NEAR(yard.values(field::vy).at(0), -4.9, 1e-4);
  EXPECT_NEAR(yard.values(field::a).at(0), 1 - 0.5 / 0.99, 1e-4);
  yard.step(30);
  EXPECT_EQ(yard.scene().effects()[0].instance.emitter(0).born, 2) << "the first has made room for the second";
}

TEST(Classic, TheBehaviourSampleDrivesUpItsStepsAndSteersLeft) {
  Playground::Files files = project_files("examples/classic", "rover.toml");
  files["keys.txt"] = "0 w down\n0 space down\n1 w up\n1 a down\n1.75 a up";
  Yard yard(files);
  ASSERT_TRUE(yard.step(120)) << yard.messages();
  EXPECT_THAT(yard.position(), IsAt({0, 0.5, 10}));
  EXPECT_THAT(yard.forward(), IsAt({1, 0, 0}));
}

TEST(Classic, TheBehaviourAdapterMirrorsMovesAndTurnsAlike) {
  Playground::Files files = project_files("examples/classic", "rover.toml");
  files["samples/rover.lua"] =
      R"(function Start() SetEuler(0, -90, 0) GlobalTranslate(-1, 0, 0, 2) LocalTranslate(0, 0, 1, 3) end
function Update() IsKeyUp(KeyCode.VK_RETURN) IsKey(KeyCode.VK_LFET) end)";
  Yard yard(files);
  EXPECT_THAT(yard.position(), IsAt({5, 0, 0}));
  yard.step();
  EXPECT_EQ(yard.messages(), "samples/rover.lua:2: there is no key 'lfet'; did you mean 'left'?\n");
}

}  // namespace
}  // namespace polymote::test

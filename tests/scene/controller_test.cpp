#include <fmt/format.h>

#include <numbers>
#include <random>

#include "common/maths/vector.hpp"
#include "scene/scene_fixture.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote::test {
namespace {

/// A controller a metre wide, as the first object, whose update is `code`.
Playground::Files walker(const std::string& code, const std::string& others, const std::string& more = "") {
  return {{"scene.toml", "[[object]]\ncontroller = true\nbehaviour = 'b.lua'\n" + more + "\n" + others},
          {"b.lua", "function update(dt) " + code + " end"}};
}

/// They start at z = 2, and the top one goes on to z = 100.
std::string stairs(int count, double rise, double tread) {
  std::string text = floor_table;
  for (int i = 0; i < count; ++i) {
    const double front = 2 + i * tread;
    text += solid({0, i * rise, (front + 100) / 2}, {10, rise, 100 - front});
  }
  return text;
}

TEST(Controller, FallsAlongAParabolaAndLands) {
  SceneFixture fixture(walker("", floor_table, "position = [0, 10, 0]"));
  ASSERT_TRUE(fixture.step(60));
  EXPECT_THAT(fixture.position(), IsAt({0, 10 - 4.9, 0}));
  fixture.step(60);
  EXPECT_THAT(fixture.position(), IsAt({0, 0, 0}, 1e-12));
}

TEST(Controller, APlainObjectNeitherFallsNorCollides) {
  SceneFixture fixture(
      {{"scene.toml", "[[object]]\nbehaviour = 'b.lua'\nposition = [0, 1, 0]\n" + solid({0, 0, 3}, {9, 9, 1})},
       {"b.lua", "function update(dt) body.translate(0, 0, 6 * dt) end"}});
  ASSERT_TRUE(fixture.step(60));
  EXPECT_THAT(fixture.position(), IsAt({0, 1, 6}));
}

TEST(Controller, SlidesAlongWallsAndOverJoints) {
  std::string tiles;
  for (int i = -1; i < 12; ++i) {
    tiles += solid({i * 1.0, -0.3, 0}, {1, 0.3, 20}) + solid({i * 1.0, 0, 3}, {1, 2, 0.2});
  }
  SceneFixture fixture(walker("body.translate(4 * dt, 0, 4 * dt)", tiles));
  ASSERT_TRUE(fixture.step(120));
  EXPECT_THAT(fixture.position(), IsAt({8, 0, 2.4}));
}

TEST(Controller, SlidesAlongAWallAtAnAngle) {
  SceneFixture fixture(walker("body.translate(0, 0, 3 * dt)",
                              floor_table + solid({0, 0, 3}, {99, 2, 0.1}, "rotation = [0, 0.7853981633974483, 0]")));
  ASSERT_TRUE(fixture.step(240));
  const double meets = 3 - 1 - 0.05 * std::numbers::sqrt2;
  EXPECT_THAT(fixture.position(), IsAt({-(12 - meets) / 2, 0, (12 + meets) / 2}));
}

TEST(Controller, RestsInACorner) {
  SceneFixture fixture(
      walker("body.translate(dt, 0, 9 * dt)", floor_table + solid({0, 0, 6}, {0.1, 2, 99}, "rotation = [0, 0.3, 0]") +
                                                  solid({0, 0, 6}, {0.1, 2, 99}, "rotation = [0, -0.3, 0]")));
  ASSERT_TRUE(fixture.step(120));
  const Vector rest = fixture.position();
  EXPECT_NEAR(rest[0], 0, 1e-6);
  fixture.step(7);
  EXPECT_THAT(fixture.position(), IsAt(rest));
}

TEST(Controller, PassesNoThinWallAtAnySpeed) {
  for (const double speed : {1e-6, 100.0, 1e6}) {
    SceneFixture fixture(walker(fmt::format("body.translate(0, 0, {} * dt)", speed),
                                floor_table + solid({0, 0, speed < 1 ? 0.5005 : 9.5005}, {9, 2, 0.001})));
    ASSERT_TRUE(fixture.step(200));
    EXPECT_THAT(fixture.position(), IsAt({0, 0, speed < 1 ? 0.0 : 9.0})) << speed;
  }
}

TEST(Controller, ClimbsStairsWithoutLosingSpeed) {
  for (const double speed : {0.2, 5.0, 100.0}) {
    SceneFixture fixture(walker(fmt::format("body.translate(0, 0, {} * dt)", speed), stairs(8, 0.3, 0.25)));
    ASSERT_TRUE(fixture.step(std::lround(5 / speed * 60)));
    EXPECT_THAT(fixture.position(), IsAt({0, 2.4, 5})) << speed;
  }
}

TEST(Controller, KeepsToTheStairsOnTheWayDown) {
  for (const double speed : {2.0, 20.0, 100.0}) {
    SceneFixture fixture(
        walker(fmt::format("body.translate(0, 0, -{} * dt)", speed), stairs(20, 0.3, 0.25), "position = [0, 6, 7.01]"));
    while (fixture.position()[2] > 0) {
      ASSERT_TRUE(fixture.step());
      const double under = std::clamp(std::ceil((fixture.position()[2] + 0.5 - 2) / 0.25), 0.0, 20.0);
      ASSERT_NEAR(fixture.position()[1], under * 0.3, 1e-6) << speed << " at " << fixture.position()[2];
    }
  }
}

TEST(Controller, IsStoppedByWhatItCannotStepOn) {
  const std::string low_roof = solid({0, 1.1, 0}, {99, 1, 99});
  for (const std::string& others : {stairs(1, 0.31, 1), stairs(9, 0.2, 0), stairs(1, 0.2, 1) + low_roof}) {
    SceneFixture fixture(walker("body.translate(0, 0, 5 * dt)", others));
    ASSERT_TRUE(fixture.step(60));
    EXPECT_THAT(fixture.position(), IsAt({0, 0, 1.5})) << others;
  }
  SceneFixture tall(walker("body.translate(0, 0, 5 * dt)", stairs(1, 0.31, 1), "step_height = 0.4"));
  ASSERT_TRUE(tall.step(60));
  EXPECT_THAT(tall.position(), IsAt({0, 0.31, 5}));
}

TEST(Controller, FallsFromALedge) {
  SceneFixture fixture(walker("body.translate(0, 0, -3 * dt)", stairs(1, 1, 1), "position = [0, 1, 1.51]"));
  ASSERT_TRUE(fixture.step(6));
  EXPECT_NEAR(fixture.position()[1], 1 - 4.9 * 0.01, 1e-9);
}

TEST(Controller, JumpsByMovingUpSteadily) {
  SceneFixture fixture(walker("body.translate(0, 4.9 * dt, dt)", floor_table));
  ASSERT_TRUE(fixture.step(30));
  EXPECT_THAT(fixture.position(), IsAt({0, 1.225, 0.5}));
}

TEST(Controller, WalksUpGentleSlopesOnly) {
  const auto slope = [](double angle) {
    return floor_table + solid({0, -0.01, 2}, {9, 0.01, 40}, fmt::format("rotation = [{}, 0, 0]", -angle));
  };
  SceneFixture gentle(walker("body.translate(0, 0, 3 * dt)", slope(0.4)));
  ASSERT_TRUE(gentle.step(120));
  EXPECT_THAT(gentle.position(), IsAt({0, 4.5 * std::tan(0.4), 6}, 0.002));
  SceneFixture steep(walker("body.translate(0, 0, 3 * dt)", slope(1)));
  ASSERT_TRUE(steep.step(120));
  EXPECT_THAT(steep.position(), IsAt({0, 0, 1.5}, 0.01));
}

TEST(Controller, MakesRoomToTurnOrDoesNotTurn) {
  const std::string turn = "body.set_euler(0, math.pi / 2, 0)";
  const std::string wall = solid({1, 0, 0}, {0.01, 0.5, 99});
  SceneFixture free(walker(turn, floor_table + wall, "size = [1, 1, 4]"));
  ASSERT_TRUE(free.step());
  EXPECT_THAT(free.position(), IsAt({-1.005, 0, 0}));
  EXPECT_THAT(free.forward(), IsAt({1, 0, 0}));
  SceneFixture narrow(walker(turn, floor_table + wall + solid({-1, 0, 0}, {0.01, 0.5, 99}), "size = [1, 1, 4]"));
  ASSERT_TRUE(narrow.step());
  EXPECT_EQ(narrow.pose(), Pose{});
}

TEST(Controller, IsLiftedOutOfTheFloorAndPushedByMovingSolids) {
  Playground::Files files =
      walker("", floor_table + solid({0, 0, -2}, {4, 4, 1}, "behaviour = 'push.lua'"), "position = [0, -0.2, 0]");
  files["push.lua"] = "function update(dt) body.translate(0, 0, 3 * dt) end";
  SceneFixture fixture(files);
  EXPECT_THAT(fixture.position(), IsAt({0, 0, 0}));
  ASSERT_TRUE(fixture.step(60));
  EXPECT_THAT(fixture.position(), IsAt({0, 0, 2}));
}

TEST(Controller, SolidControllersBlockEachOther) {
  SceneFixture fixture(walker("body.translate(0, 0, 9 * dt)",
                              solid({0, 0, 4}, {1, 1, 1}, "controller = true") + floor_table, "solid = true"));
  ASSERT_TRUE(fixture.step(60));
  EXPECT_THAT(fixture.position(0), IsAt({0, 0, 3}));
  EXPECT_THAT(fixture.position(1), IsAt({0, 0, 4}));
}

TEST(Controller, NeverOverlapsClutterNorLeavesAClosedRoom) {
  std::mt19937 random(1);
  const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
  for (int room = 0; room < 40; ++room) {
    std::vector<Box> boxes;
    for (const double side : {-10, 10}) {
      boxes.push_back(Box::at({{0, side + 10, 0}}, {21, 0.001, 21}));
      boxes.push_back(Box::at({{side, 0, 0}}, {0.001, 21, 21}));
      boxes.push_back(Box::at({{0, 0, side}}, {21, 21, 0.001}));
    }
    for (int i = 0; i < 25; ++i) {
      const double tilt = i % 2;
      boxes.push_back(Box::at({{within(9), within(1), within(9)}, from_euler({within(tilt), within(3), within(tilt)})},
                              {2 + within(1.99), 1 + within(0.99), 2 + within(1.99)}));
    }
    Solids solids;
    for (const Box& box : boxes) solids.add(box, 0, 0);
    const ObjectDescription description{.pose = {{0, 9, 0}}, .size = {1, 1.5, 2}, .controller = true};
    Body body(description, solids);
    double travelled = 0;
    for (int step = 0; step < 400; ++step) {
      const Vector before = body.pose().position;
      const double pace = step % 9 == 0 ? 30 : 0.7;
      body.turn_to(combined(from_euler({0, within(1), 0}), body.pose().rotation));
      body.translate({within(pace), step % 7 == 0 ? within(pace / 3) : 0, within(pace)});
      body.fall(9.8, 0.1);
      const Vector& position = body.pose().position;
      travelled += std::abs(position[0] - before[0]);
      ASSERT_THAT(position, IsAt({0, 10, 0}, 10)) << room << ", " << step;
      const Box own = Box::upright_at(body.pose(), description.size);
      for (const Box& box : boxes) {
        ASSERT_THAT(way_out(own, box, endless).value_or(Vector{}), IsAt({0, 0, 0})) << room << ", " << step;
      }
    }
    EXPECT_GT(travelled, 50) << "stuck in room " << room;
  }
}

}  // namespace
}  // namespace polymote::test

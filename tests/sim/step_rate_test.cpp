// Physics gives the closed form's result at any step rate, and in any units.
#include <fmt/format.h>

#include <numbers>
#include <random>

#include "sim/lua.hpp"

namespace polymote::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::SizeIs;

const std::string hit_counter = "function on_hit(p) p.hits = p.hits + 1 end\n";

/// The ways that people write a fall. `G` is its acceleration.
struct Fall {
  const char* settings;
  const char* update;
};
constexpr std::array falls{
    Fall{"gravity = [0, -G, 0]", ""},
    Fall{"", "p.vy = p.vy - G * dt"},
    Fall{"integrate = false", "p.vy = p.vy - G * dt p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt"},
    Fall{"integrate = false", "p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt p.vy = p.vy - G * dt"},
    Fall{"integrate = false\ngravity = [0, -G, 0]",
         "p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt"},
};

std::string with_gravity(std::string text, double gravity) {
  const size_t place = text.find('G');
  return place == std::string::npos ? text : text.replace(place, 1, fmt::format("{}", gravity));
}

class StepRate : public testing::TestWithParam<int> {
 protected:
  static size_t steps(double seconds) { return static_cast<size_t>(std::lround(seconds * GetParam())); }

  static Playground many(const std::string& settings, const std::string& script = "") {
    Playground::Files files = emitter("lifetime = inf\nattributes = { hits = 0 }\n" + settings, script);
    files["effect.toml"].insert(0, fmt::format("steps_per_second = {}\n", GetParam()));
    return Playground(files);
  }
  static Playground one(const std::string& settings, const std::string& script = "") {
    return many("bursts = [{ count = 1 }]\n" + settings, script);
  }
  static Playground falling(const Fall& fall, const std::string& settings, double gravity = 9.8) {
    return one(with_gravity(fall.settings, gravity) + "\n" + settings,
               hit_counter + "function update(p, dt) " + with_gravity(fall.update, gravity) + " end");
  }

  /// The top of each flight, from the parabola through its three highest points.
  static std::vector<double> apexes(Playground& play, double seconds) {
    std::vector<double> found;
    std::array<double, 3> y{};
    for (size_t step = 0; step < steps(seconds) && play.step(); ++step) {
      y = {y[1], y[2], play.values("y").at(0)};
      if (step < 2 || !(y[1] > y[0] && y[1] >= y[2])) continue;
      found.push_back(y[1] + (y[2] - y[0]) * (y[2] - y[0]) / (8 * (2 * y[1] - y[0] - y[2])));
    }
    return found;
  }
};
INSTANTIATE_TEST_SUITE_P(Rates, StepRate, testing::Values(30, 60, 240), testing::PrintToStringParamName());

TEST_P(StepRate, DragFollowsTheClosedForm) {
  const Vector start{4, 2, 0};
  for (const double drag : {1e-4, 0.5, 10., 40., 60., 1000.}) {
    // It is born within a step.
    Playground play =
        many(fmt::format("bursts = [{{ at = 0.003, count = 1 }}]\nvelocity = [4, 2, 0]\ngravity = [0, -9.8, 0]\nwind = "
                         "[0, 0, 3]\ndrag = {}",
                         drag));
    const Vector terminal{0, -9.8 / drag, 3};
    for (const double time : {0.1, 3.}) {
      ASSERT_TRUE(play.step(steps(time) - play.instance().steps()));
      const double age = time - 0.003;
      const double lost = -std::expm1(-drag * age);
      EXPECT_THAT(vectors(play, field::vx), ElementsAre(is_near(start + (terminal - start) * lost, 3e-4))) << drag;
      EXPECT_THAT(vectors(play, field::x),
                  ElementsAre(is_near(terminal * age + (start - terminal) * (lost / drag), 3e-4)))
          << drag;
    }
  }
}

TEST_P(StepRate, EachBounceReachesTheSquareOfBounceWhereverItFallsInItsStep) {
  for (const char* floor :
       {"type = 'plane'", "type = 'box', position = [0, -0.5, 0]", "type = 'sphere', position = [0, -1, 0]"}) {
    Playground play = many(fmt::format("rate = 997\nduration = 0.04\nposition = [0, 2, 0]\ngravity = [0, -9.8, "
                                       "0]\ncolliders = [{{ {}, bounce = 0.8 }}]",
                                       floor),
                           hit_counter);
    for (size_t step = 0; step < steps(5); ++step) {
      ASSERT_TRUE(play.step());
      const std::vector<float> y = play.values("y");
      const std::vector<float> vy = play.values("vy");
      const std::vector<float> hits = play.values("hits");
      for (size_t i = 0; i < y.size(); ++i) {
        ASSERT_NEAR((y[i] + vy[i] * vy[i] / 19.6) / (2 * std::pow(0.64, hits[i])), 1, 2e-3) << floor << ", " << hits[i];
      }
    }
    EXPECT_THAT(play.values("hits"), testing::AllOf(SizeIs(40), Each(testing::Ge(8))));
  }
}

TEST_P(StepRate, BouncesHaveTheirHeightUnderAScriptsGravityToo) {
  for (const Fall& fall : falls) {
    for (const double bounce : {0.6, 0.8, 1.}) {
      Playground play =
          falling(fall, fmt::format("position = [0, 2, 0]\ncolliders = [{{ type = 'plane', bounce = {} }}]", bounce));
      const std::vector<double> heights = apexes(play, 6);
      ASSERT_GE(heights.size(), 3U) << fall.update;
      for (size_t i = 0; i < 3; ++i) {
        EXPECT_NEAR(heights[i] / (i == 0 ? 2 : heights[i - 1]) / (bounce * bounce), 1, 2e-3)
            << fall.update << ", " << bounce;
      }
    }
  }
}

TEST_P(StepRate, DragHasItsClosedFormThroughABounceAndEndsEvenAPerfectOne) {
  for (const double drag : {1., 20., 60.}) {
    Playground play = one(fmt::format("position = [0, 0.1, 0]\nvelocity = [20, -20, 0]\ngravity = [0, -9.8, 0]\ndrag = "
                                      "{}\ncolliders = [{{ type = 'plane', bounce = 1 }}]",
                                      drag),
                          hit_counter);
    for (int step = 1; step <= 6; ++step) {
      ASSERT_TRUE(play.step());
      EXPECT_NEAR(play.values("x").at(0) * drag / 20, -std::expm1(-drag * step / GetParam()), 0.01) << drag;
    }
    ASSERT_TRUE(play.step(steps(25)));
    const std::vector<float> hits = play.values("hits");
    ASSERT_TRUE(play.step(steps(1)));
    EXPECT_EQ(play.values("hits"), hits) << drag;
    EXPECT_NEAR(play.values("x").at(0) * drag / 20, 1, 1e-3) << drag;
  }
}

TEST_P(StepRate, ABounceUnderDragHasOneHeight) {
  Playground play =
      one("position = [0, 0.1, 0]\nvelocity = [0, -5, 0]\ngravity = [0, -9.8, 0]\ndrag = 20\ncolliders = [{ type = "
          "'plane', bounce = 0.8 }]");
  ASSERT_TRUE(play.step(steps(1. / 15)));
  const double vy = play.values("vy").at(0);
  // The closed forms of the fall and of the rise give 0.0846.
  EXPECT_NEAR(play.values("y").at(0) + (vy - 0.49 * std::log1p(vy / 0.49)) / 20, 0.0846, 8e-4);
}

TEST_P(StepRate, APerfectBounceKeepsItsHeightBetweenWalls) {
  Playground play = one(R"(position = [0, 2, 0]
    velocity = [7, 0, 0]
    gravity = [0, -9.8, 0]
    colliders = [{ type = "plane", bounce = 1 }, { type = "plane", position = [1, 0, 0], normal = [-1, 0, 0], bounce = 1 },
                 { type = "plane", position = [-1, 0, 0], normal = [1, 0, 0], bounce = 1 }])");
  ASSERT_TRUE(play.step(steps(60)));
  const double vy = play.values("vy").at(0);
  EXPECT_NEAR(play.values("y").at(0) + vy * vy / 19.6, 2, 0.01);
}

TEST_P(StepRate, RestingFrictionHasOneStrength) {
  for (const double friction : {0.05, 0.3, 1.}) {
    for (const Fall& fall : std::span(falls).first(2)) {
      Playground play = falling(
          fall, fmt::format("velocity = [3, 0, 0]\ncolliders = [{{ type = 'plane', friction = {} }}]", friction));
      ASSERT_TRUE(play.step(steps(0.1)));
      EXPECT_NEAR(play.values("vx").at(0), 3 * std::pow(1 - friction, 6), 1e-4) << friction << fall.update;
      ASSERT_TRUE(play.step(steps(5)));
      EXPECT_NEAR(play.values("x").at(0), 3. / 60 * (1 - friction) / friction, 1e-4) << friction << fall.update;
      EXPECT_THAT(play.values("hits"), ElementsAre(0));
    }
  }
}

TEST_P(StepRate, AParticleCreepsDownARoughSlopeAtOneSpeed) {
  for (const Fall& fall : std::span(falls).first(2)) {
    Playground play = falling(fall, "colliders = [{ type = 'plane', normal = [3, 4, 0], friction = 0.2 }]");
    ASSERT_TRUE(play.step(steps(2)));
    const double before = play.values("x").at(0);
    ASSERT_TRUE(play.step(steps(1)));
    EXPECT_NEAR(play.values("x").at(0) - before, 9.8 * 0.6 * 0.8 * 4 / 60, 1e-3) << fall.update;
    EXPECT_THAT(play.values("hits"), ElementsAre(0)) << fall.update;
  }
}

TEST_P(StepRate, ThingsBounceAndComeToRestInAnyUnits) {
  for (const Fall& fall : falls) {
    for (const double bounce : {0.5, 0.9}) {
      std::vector<float> hits;
      for (const double metre : {1., 0.01, 100., 10'000.}) {
        Playground play = falling(
            fall,
            fmt::format(
                "position = [0, {0}, 0]\nvelocity = [{0}, 0, 0]\ncolliders = [{{ type = 'plane', bounce = {1} }}]",
                metre, bounce),
            9.8 * metre);
        ASSERT_TRUE(play.step(steps(10)));
        hits.push_back(play.values("hits").at(0));
        ASSERT_TRUE(play.step(steps(1)));
        EXPECT_THAT(play.values("hits"), ElementsAre(hits.back())) << fall.update << ", " << metre;
        EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({11 * metre, 0, 0}, 2e-3 * metre))) << fall.update;
      }
      EXPECT_GE(hits[0], 3);
      EXPECT_THAT(hits, Each(FloatNear(hits[0], 1))) << fall.update;
    }
  }
}

TEST_P(StepRate, AParticleKeepsItsMotionAlongAGroove) {
  for (const Fall& fall : std::span(falls).first(3)) {
    for (const double bounce : {0., 0.5, 0.9}) {
      for (const double steepness : {0.5, 0.05}) {
        Playground play = falling(fall, fmt::format(R"(position = [0.001, 0.05, 0]
          velocity = [0, 0, 1]
          colliders = [{{ type = "plane", normal = [1, {0}, 0], bounce = {1} }},
                       {{ type = "plane", normal = [-1, {0}, 0], bounce = {1} }}])",
                                                    steepness, bounce));
        ASSERT_TRUE(play.step(steps(9)));
        const float hits = play.values("hits").at(0);
        ASSERT_TRUE(play.step(steps(1)));
        EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({0, 0, 10}, 2e-3)))
            << fall.update << bounce << ' ' << steepness;
        EXPECT_THAT(play.values("hits"), ElementsAre(hits)) << fall.update << bounce << ' ' << steepness;
      }
    }
  }
}

TEST_P(StepRate, ParticlesComeToRestInAnyCorner) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) { return low + (high - low) * (random() % 1000) / 1000; };
  for (size_t pit = 0; pit < 12; ++pit) {
    std::string planes;
    const size_t sides = 3 + pit % 2;
    for (size_t side = 0; side < sides; ++side) {
      const double heading =
          (static_cast<double>(side) + between(0, 0.3)) * 2 * std::numbers::pi / static_cast<double>(sides);
      planes += fmt::format("{{ type = 'plane', normal = [{}, {}, {}], bounce = {} }}, ", std::cos(heading),
                            between(0.2, 1.5), std::sin(heading), between(0.3, 0.8));
    }
    const Fall& fall = falls.at(pit % 3);
    Playground play =
        many(with_gravity(fall.settings, 9.8) +
                 "\nbursts = [{ count = 20 }]\nposition = [0, 0.2, 0]\nvelocity_spread = [1, 1, 1]\ncolliders = [" +
                 planes + "]",
             hit_counter + "function update(p, dt) " + with_gravity(fall.update, 9.8) + " end");
    ASSERT_TRUE(play.step(steps(9)));
    const std::vector<float> hits = play.values("hits");
    ASSERT_TRUE(play.step(steps(1)));
    EXPECT_THAT(vectors(play, field::x), testing::AllOf(SizeIs(20), Each(is_near({0, 0, 0}, 1e-3))))
        << fall.update << planes;
    EXPECT_TRUE(play.values("hits") == hits) << fall.update << planes;
  }
}

TEST_P(StepRate, AParticleSlidesOverASphereWithoutAHit) {
  for (const Fall& fall : std::span(falls).first(2)) {
    Playground play = falling(fall, "velocity = [0.3, 0, 0]\ncolliders = [{ type = 'sphere', position = [0, -1, 0] }]");
    ASSERT_TRUE(play.step(steps(2)));
    EXPECT_THAT(play.values("hits"), ElementsAre(0)) << fall.update;
    // It leaves where the pull no longer bends its path enough, with that speed along X.
    const double height = (2 + 0.09 / 9.8) / 3;
    EXPECT_NEAR(play.values("vx").at(0), std::sqrt(9.8 * height) * height, 0.1) << fall.update;
  }
}

TEST_P(StepRate, BoxesThatMeetEdgeToEdgeCloseARoom) {
  for (const Pose& pose : {Pose{}, Pose{{300, -20, 70}, {0.1, 0.7, 0.1, 0.7}}}) {
    for (const char* bounce : {"0", "0.5"}) {
      std::string walls;
      for (size_t axis = 0; axis < 3; ++axis) {
        for (const double side : {-1.05, 1.05}) {
          Vector position{};
          Vector size{2, 2, 2};
          position[axis] = side;
          size[axis] = 0.1;
          walls += fmt::format("{{ type = 'box', position = [{}, {}, {}], size = [{}, {}, {}], bounce = {} }}, ",
                               position[0], position[1], position[2], size[0], size[1], size[2], bounce);
        }
      }
      // The wind draws them into each corner and out of it again.
      Playground play =
          many("bursts = [{ count = 300 }]\nspeed = [0.1, 5]\ncone = 3.14159\ngravity = [-2, -9.8, -3]\ncolliders = [" +
                   walls + "]",
               "function update(p, dt) p.vx = p.vx + 5 * math.sin(p.age * 2 + p.id) * dt end");
      play.restart({.pose = pose});
      ASSERT_TRUE(play.step(steps(6)));
      std::vector<Vector> places = vectors(play, field::x);
      for (Vector& place : places) place = rotated(inverse(pose.rotation), place - pose.position);
      EXPECT_THAT(places, testing::AllOf(SizeIs(300), Each(Each(DoubleNear(0, 1.0001))))) << bounce;
    }
  }
}

TEST_P(StepRate, TheCollidersOfAMovingEffectLiftParticles) {
  for (const char* floor : {"type = 'plane'", "type = 'box', position = [0, -0.5, 0], size = [9, 1, 9]"}) {
    Playground play = one(
        fmt::format("position = [0, 0.5, 0]\ngravity = [0, -9.8, 0]\ncolliders = [{{ {}, friction = 0.5 }}]", floor));
    for (size_t step = 1; step <= steps(4); ++step) {
      const double time = static_cast<double>(step) / GetParam();
      play.instance().move_to({{time, time / 2, 0}});
      ASSERT_TRUE(play.step());
    }
    // A box carries what lies on it. A plane that slides along itself has not moved.
    const bool is_box = std::string_view(floor).find("box") != std::string_view::npos;
    EXPECT_THAT(vectors(play, field::vx), ElementsAre(is_near({is_box ? 1. : 0., 0.5, 0}, 1e-4))) << floor;
    EXPECT_THAT(play.values("y"), ElementsAre(FloatNear(2, 1e-4))) << floor;
  }
}

// After ten minutes the angle would be where a spin of 1 is after a week.
TEST_P(StepRate, SpinStaysSmooth) {
  Playground play = one("spin = 1000", "function update(p) if p.age > 600 then p.spin = 0.1 end end");
  Playground late = one("spin = 0.1", "function init(p) p.angle = 604800 end");
  ASSERT_TRUE(play.step(steps(610)) && late.step());
  for (Playground* const spinning : {&play, &late}) {
    const double before = spinning->values("angle").at(0);
    ASSERT_TRUE(spinning->step(steps(1)));
    EXPECT_NEAR(std::remainder(spinning->values("angle").at(0) - before, 2 * std::numbers::pi), 0.1, 1e-4);
  }
}

TEST_P(StepRate, WrappingKeepsTheDirectionAndLeavesYoungAndStillParticlesAlone) {
  Playground play = one("angle = 100\nspin = 1e-20");
  Playground still = one("angle = 100");
  ASSERT_TRUE(play.step(steps(59)) && still.step(steps(70)));
  EXPECT_THAT(still.values("angle"), ElementsAre(100));
  EXPECT_THAT(play.values("angle"), ElementsAre(100));
  ASSERT_TRUE(play.step(steps(11)));
  EXPECT_THAT(play.values("angle"), ElementsAre(FloatNear(100 - 32 * std::numbers::pi, 1e-6)));
}

}  // namespace
}  // namespace polymote::test

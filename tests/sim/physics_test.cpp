// Forces and collisions, on every tier.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/lua.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Ge;
using testing::SizeIs;

class Physics : public testing::TestWithParam<Tier> {
 protected:
  /// One particle that lives for ever.
  static Playground one(const std::string& settings, const std::string& script = "function update() end") {
    return Playground(
        emitter("bursts = [{ count = 1 }]\nlifetime = inf\nattributes = { hits = 0 }\n" + settings, script),
        GetParam());
  }

  static Vector first_velocity(const std::string& settings) {
    Playground play = one(settings);
    EXPECT_TRUE(play.step());
    return vectors(play, field::vx).at(0);
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Physics, testing::ValuesIn(all_tiers()), tier_name);

const std::string count_hits = "function update() end function on_hit(p) p.hits = p.hits + 1 end";

TEST_P(Physics, DragNeverOvershootsTheWind) {
  for (const char* drag : {"1e6", "3e38"}) {
    EXPECT_THAT(first_velocity(fmt::format("velocity = [4, 0, 0]\nwind = [0, 0, 8]\ndrag = {}", drag)),
                is_near({0, 0, 8}));
  }
}

TEST_P(Physics, AttractorsPullAndTurnAndFallOff) {
  const auto with = [](const std::string& keys) {
    return first_velocity("attractors = [{ strength = 60, " + keys + " }]");
  };
  EXPECT_THAT(with("type = 'point', position = [3, 4, 0]"), is_near({0.6, 0.8, 0}));
  EXPECT_THAT(with("type = 'point', position = [0, 4, 0], radius = 2, falloff = 2"), is_near({0, 0.25, 0}));
  EXPECT_THAT(with("type = 'point', position = [0, 1, 0], radius = 2, falloff = 1"), is_near({0, 1, 0}));
  EXPECT_THAT(with("type = 'point'"), is_near({0, 0, 0}));
  EXPECT_THAT(with("type = 'vortex', position = [0, 7, -2], falloff = 1"), is_near({0.5, 0, 0}));
}

TEST_P(Physics, TurbulenceIsTheCurlThatScriptsSee) {
  Playground play = one("position = [1, 2, 3]\nattractors = [{ type = 'turbulence', strength = 60, scale = 4 }]",
                        "function update(p) p.r, p.g, p.b = fx.curl(p.x / 4, p.y / 4, p.z / 4) end");
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::vx).at(0), is_near(vectors(play, field::r).at(0)));
  EXPECT_NE(play.values("vx").at(0), 0);
}

TEST_P(Physics, ABounceScalesTheVelocityAndMovesOnForTheTimeLeft) {
  const std::string settings =
      "position = [0, 0.25, 0]\nvelocity = [60, -60, 0]\ncolliders = [{ type = 'plane', bounce = 0.5, friction = 0.25 "
      "}]";
  Playground play = one(settings, "function on_hit(p, nx, ny, nz) print(p.x, p.y, p.vx, p.vy, nx, ny, nz) end");
  Playground silent = one(settings);
  ASSERT_TRUE(play.step() && silent.step());
  EXPECT_EQ(play.printed(), "0.25\t0.0\t45.0\t30.0\t0.0\t1.0\t0.0\n");
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({0.25 + 0.75 * 0.75, 0.375, 0})));
  EXPECT_EQ(first_difference(play, silent), "");
}

TEST_P(Physics, NothingTunnelsAndTheEarliestContactWins) {
  for (const char* wall : {"type = 'box', position = [5.001, 0, 0], size = [0.002, 9, 9]",
                           "type = 'sphere', position = [5.01, 0, 0], radius = 0.01",
                           "type = 'plane', position = [5, 0, 0], normal = [-3, 0, 0]"}) {
    Playground play =
        one(fmt::format("velocity = [6000, 0, 0]\ncolliders = [{{ type = 'box', position = [9, 0, 0] }}, "
                        "{{ {}, bounce = 0.01 }}]",
                        wall));
    ASSERT_TRUE(play.step());
    EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({5 - 0.95, 0, 0}, 1e-4))) << wall;
  }
}

TEST_P(Physics, ANearMissAndAStartInsidePassFreely) {
  Playground play = one(R"(velocity = [600, 0, 0]
    colliders = [{ type = "sphere", position = [5, 1.01, 0] }, { type = "box", position = [5, 0, 0.51] },
                 { type = "sphere" }, { type = "box" }, { type = "plane", position = [-1, 0, 0], normal = [-1, 0, 0] }])");
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({10, 0, 0})));
}

TEST_P(Physics, ADroppedParticleComesToRestAndThenHitsNothing) {
  for (const char* floor :
       {"type = 'plane'", "type = 'box', position = [0, -0.5, 0]", "type = 'sphere', position = [0, -1, 0]"}) {
    Playground play =
        one(fmt::format("position = [0, 1, 0]\ngravity = [0, -9.8, 0]\ncolliders = [{{ {}, bounce = 0.8 }}]", floor),
            count_hits);
    ASSERT_TRUE(play.step(400));
    const float hits = play.values("hits").at(0);
    EXPECT_GT(hits, 5) << floor;
    ASSERT_TRUE(play.step(60));
    EXPECT_THAT(play.values("hits"), ElementsAre(hits)) << floor;
    EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({0, 0, 0}, 2e-6))) << floor;
    EXPECT_THAT(play.values("vy"), ElementsAre(0)) << floor;
  }
}

TEST_P(Physics, ASlidingParticleDoesNotCatchOnTheNextBox) {
  Playground play = one(R"(position = [0, 0.6, 0]
    velocity = [1, 0, 0]
    gravity = [0, -9.8, 0]
    colliders = [{ type = "box", position = [0, 0.1, 0] }, { type = "box", position = [1, 0.1, 0] }])",
                        count_hits);
  ASSERT_TRUE(play.step(60));
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({1, 0.6, 0}, 1e-4)));
  EXPECT_THAT(play.values("hits"), ElementsAre(0));
}

TEST_P(Physics, HoppingParticlesCrossATiledFloor) {
  std::string tiles;
  for (int i = 0; i < 8; ++i) tiles += fmt::format("{{ type = 'box', position = [{}, -1.1, 0], bounce = 0.3 }}, ", i);
  Playground play(
      emitter("bursts = [{ count = 500 }]\nlifetime = 9\nvelocity = [2, 0, 0]\nvelocity_spread = [0, 2, 0]\n"
              "gravity = [0, -9.8, 0]\ncolliders = [" +
              tiles + "]"),
      GetParam());
  ASSERT_TRUE(play.step(120));
  EXPECT_THAT(play.values("vx"), Each(2));
  EXPECT_THAT(play.values("y"), Each(FloatNear(-0.6, 1e-5)));
}

TEST_P(Physics, NoneLeaksFromARoomOfFlushBoxes) {
  std::string walls;
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const double side : {-1.5, 1.5}) {
      Vector position{};
      Vector size{2, 2, 2};
      position[axis] = side;
      size[axis] = 1;
      walls += fmt::format("{{ type = 'box', position = [{}], size = [{}], bounce = 0.1 }}, ",
                           fmt::join(position, ", "), fmt::join(size, ", "));
    }
  }
  for (const char* gravity : {"0, -9.8, 0", "0, 9.8, 0", "5, -5, 0"}) {
    for (const std::string& script : {std::string(), count_hits}) {
      Playground play(
          emitter(
              fmt::format(
                  "bursts = [{{ count = 200 }}]\nlifetime = 9\nspeed = 6\ncone = 3.14\nattributes = {{ hits = 0 }}\n"
                  "gravity = [{}]\ncolliders = [{}]",
                  gravity, walls),
              script),
          GetParam());
      ASSERT_TRUE(play.step(200));
      EXPECT_THAT(vectors(play, field::x), Each(Each(testing::DoubleNear(0, 1.001)))) << gravity;
    }
  }
}

TEST_P(Physics, NothingSlipsThroughTheJointOfTwoBoxes) {
  Playground play =
      one("velocity = [600, 0, 0]\ncolliders = [{ type = 'box', position = [2, 0.5, 0] }, { type = 'box', position = "
          "[2, -0.5, 0] }]");
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("vx"), ElementsAre(-300));
}

TEST_P(Physics, AKickReboundsByExactlyItsBounce) {
  for (const double height : {0.003, 0.01, 0.024}) {
    Playground kick = one(fmt::format("position = [0, {}, 0]\ncolliders = [{{ type = 'plane' }}]", height),
                          "function update(p) p.vy = -1.5 end");
    ASSERT_TRUE(kick.step());
    EXPECT_THAT(kick.values("vy"), ElementsAre(0.75)) << height;
  }
}

TEST_P(Physics, AfterItsFourthContactAParticleOnlyMovesAlongTheSurface) {
  Playground play = one(R"(velocity = [6000, 0, 60]
    colliders = [{ type = "plane", position = [1, 0, 0], normal = [-1, 0, 0], bounce = 1 },
                 { type = "plane", position = [-1, 0, 0], normal = [1, 0, 0], bounce = 1 }])",
                        count_hits);
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("hits"), ElementsAre(4));
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({-1, 0, 1})));
}

TEST_P(Physics, AMoveThatUpdateMakesIsSweptToo) {
  Playground play = one("integrate = false\nposition = [0, 1, 0]\ncolliders = [{ type = 'plane' }]",
                        "function update(p) p.y = p.y - 0.75 end function on_hit(p) p.hits = p.hits + 1 end");
  ASSERT_TRUE(play.step(2));
  EXPECT_THAT(play.values("hits"), ElementsAre(1));
  EXPECT_THAT(play.values("y"), ElementsAre(0));
}

TEST_P(Physics, AMoveThatUpdateMakesGoesOnAlongTheSurface) {
  Playground play = one("colliders = [{ type = 'plane' }]", "function update(p) p.x, p.y = p.x + 1, p.y - 1 end");
  ASSERT_TRUE(play.step(3));
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({3, 0, 0})));
}

TEST_P(Physics, OnHitCanStickAParticleToAWall) {
  Playground play =
      one("velocity = [3, 0, 0]\ncolliders = [{ type = 'plane', position = [1, 0, 0], normal = [-1, 0, 0] }]",
          R"(function update(p, dt) if p.hits == 0 then p.vy = p.vy - 9.8 * dt end end
                           function on_hit(p) p.hits, p.vx, p.vy = 1, 0, 0 end)");
  ASSERT_TRUE(play.step(30));
  const std::vector<Vector> stuck = vectors(play, field::x);
  ASSERT_TRUE(play.step(30));
  EXPECT_EQ(vectors(play, field::x), stuck);
  EXPECT_THAT(play.values("x"), ElementsAre(1));
}

TEST_P(Physics, OnHitCanThrowAParticleThatWouldRest) {
  Playground play =
      one("position = [0, 1, 0]\ngravity = [0, -9.8, 0]\ncolliders = [{ type = 'plane', bounce = 0, friction = 1 }]",
          "function on_hit(p) p.vx, p.vy = 2, 5 end");
  ASSERT_TRUE(play.step(30));
  const double flown = 0.5 - std::sqrt(2 / 9.8);
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({2 * flown, (5 - 4.9 * flown) * flown, 0}, 2e-3)));
}

TEST_P(Physics, ASlowParticleBouncesWhereNothingPressesItDown) {
  Playground play =
      one("position = [0, 0.001, 0]\nvelocity = [0, -0.0625, 0]\ncolliders = [{ type = 'plane' }]", count_hits);
  ASSERT_TRUE(play.step(2));
  EXPECT_THAT(play.values("hits"), ElementsAre(1));
  EXPECT_THAT(play.values("vy"), ElementsAre(0.03125));
}

TEST_P(Physics, AParticleThatIsBornOnAJointStaysOnIt) {
  Playground play = one(R"(gravity = [0, -9.8, 0]
    colliders = [{ type = "box", position = [-0.5, -0.5, 0] }, { type = "box", position = [0.5, -0.5, 0] }])");
  ASSERT_TRUE(play.step(30));
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({0, 0, 0})));
}

TEST_P(Physics, SlowParticlesSlideFromAPlaneAcrossBoxesThatLieFlushInIt) {
  Playground play(emitter(R"(bursts = [{ count = 300 }]
    lifetime = 9
    shape = { type = "line", from = [-0.02, 0, 0], to = [-0.01, 0, 0] }
    velocity = [0.03125, 0, 0]
    gravity = [0, -9.8, 0]
    colliders = [{ type = "box", position = [0.015, -0.5, 0], size = [0.01, 1, 1] },
                 { type = "box", position = [0.005, -0.5, 0], size = [0.01, 1, 1] }, { type = "plane" }])"),
                  GetParam());
  ASSERT_TRUE(play.step(120));
  EXPECT_THAT(play.values("vx"), testing::AllOf(SizeIs(300), Each(0.03125)));
}

TEST_P(Physics, OnHitCanKillAtTheContactPoint) {
  Playground play = one("position = [0, 0.5, 0]\nvelocity = [60, -60, 0]\ncolliders = [{ type = 'plane' }]",
                        "function on_hit(p) p.alive = false end function on_death(p) print(p.x, p.y) end");
  ASSERT_TRUE(play.step(2));
  EXPECT_EQ(play.printed(), "0.5\t0.0\n");
}

TEST_P(Physics, CollidersGoWithTheEffect) {
  Playground play =
      one("velocity = [0, 0, 600]\ncolliders = [{ type = 'box', position = [0, 0, 3], size = [1, 1, 2], bounce = 0 }]");
  play.restart({.pose = {{10, 0, 0}, quarter_turn}});
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::x), ElementsAre(is_near({12, 0, 0}, 2e-5)));
}

class Floor : public Obstacles {
 public:
  void sweep(std::span<const Move> moves, std::span<Contact> contacts) const override {
    for (size_t i = 0; i < moves.size(); ++i) {
      const double from = moves[i].from[1];
      const double to = moves[i].to[1];
      if (from > -1e-4 && to < 0 && to < from) contacts[i] = {std::max(from, 0.0) / (from - to), {0, 1, 0}, 0.5, 0};
    }
  }
};

TEST_P(Physics, AnObstacleActsAsAColliderWould) {
  const std::string settings =
      "rate = 300\nposition = [0, 1, 0]\nspeed = 5\ncone = 3\ngravity = [0, -9.8, 0]\nattributes = { hits = 0 }\n"
      "colliders = [{ type = 'plane', position = [1, 0, 0], normal = [-1, 0, 0] }";
  const Floor floor;
  Playground outside(emitter(settings + "]", count_hits), GetParam());
  outside.restart({.obstacles = &floor});
  Playground inside(emitter(settings + ", { type = 'plane' }]", count_hits), GetParam());
  ASSERT_TRUE(outside.step(60) && inside.step(60));
  EXPECT_EQ(outside.values("hits"), inside.values("hits"));
  EXPECT_THAT(outside.values("y"), testing::Pointwise(FloatNear(1e-4), inside.values("y")));
}

const std::string pit = R"(
  rate = 600
  lifetime = 3
  position = [0, 2, 0]
  speed = [0, 30]
  cone = 3.1416
  gravity = [0, -9.8, 0]
  drag = 0.2
  attractors = [{ type = "turbulence", strength = 3 }, { type = "vortex" }]
  colliders = [{ type = "plane", normal = [1, 1, 0], friction = 0.1 }, { type = "plane", normal = [-1, 2, 1], bounce = 0.9 },
               { type = "plane", normal = [0, 1, -3], position = [0, 0, 2], bounce = 0 },
               { type = "sphere", position = [1, 3, 0], radius = 0.7 }, { type = "box", position = [-1, 3, 0] }])";

TEST_P(Physics, NoneLeaksFromAPitWithSharpCorners) {
  Playground play(emitter(pit, "function update() end"), GetParam());
  ASSERT_TRUE(play.step(170));
  std::vector<double> heights;
  for (const Vector& p : vectors(play, field::x)) {
    const Vector in_box = p - Vector{-1, 3, 0};
    const Vector in_ball = p - Vector{1, 3, 0};
    heights.insert(heights.end(),
                   {p[0] + p[1], 2 * p[1] + p[2] - p[0], p[1] - 3 * (p[2] - 2), dot(in_ball, in_ball) - 0.49,
                    std::max({std::abs(in_box[0]), std::abs(in_box[1]), std::abs(in_box[2])}) - 0.5});
  }
  EXPECT_THAT(play.ids(), SizeIs(1700));
  EXPECT_THAT(heights, Each(Ge(-1e-3)));
}

TEST_P(Physics, AnEmptyOnHitAndReplaysChangeNoBit) {
  const std::string update =
      "function update(p) if p.id % 29 == 0 then print() end p.alive = p.id % 50 ~= p.age * 60 // 1 end ";
  Playground reference(emitter(pit, update), Tier::interpreted);
  Playground plain(emitter(pit, update), GetParam());
  Playground with_hit(emitter(pit, update + "function on_hit() end"), GetParam());
  ASSERT_TRUE(reference.step(90) && plain.step(90) && with_hit.step(90));
  EXPECT_EQ(first_difference(plain, reference), "");
  EXPECT_EQ(first_difference(with_hit, reference), "");
}

}  // namespace
}  // namespace polymote::test

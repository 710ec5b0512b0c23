// How the records of particles are turned, mirrored and placed.
#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "draw_list/fixture.hpp"
#include "draw_list/triangles.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

constexpr float right_angle = std::numbers::pi_v<float> / 2;
constexpr glm::vec3 x_axis(1, 0, 0), y_axis(0, 1, 0), z_axis(0, 0, 1);

glm::quat euler_turn(float x, float y, float z) {
  return glm::angleAxis(y, y_axis) * glm::angleAxis(x, x_axis) * glm::angleAxis(z, z_axis);
}

glm::quat oriented_turn(const pm_sprite& sprite) {
  const glm::vec3 axis = glm::make_vec3(sprite.orientation);
  return {std::sqrt(std::max(1 - glm::dot(axis, axis), 0.0F)), axis};
}

glm::quat flat_turn(const pm_sprite& sprite) {
  const auto [first, second, third] = sprite.orientation;
  return glm::angleAxis(third, y_axis) * glm::angleAxis(second, x_axis) * glm::angleAxis(first, y_axis);
}

Transform turned_by(const glm::quat& turn) { return {.rotation = {turn.x, turn.y, turn.z, turn.w}}; }

MATCHER_P(PointsAlong, wanted, fmt::format("points along ({}, {}, {})", wanted.x, wanted.y, wanted.z)) {
  *result_listener << fmt::format("which is ({}, {}, {})", arg.x, arg.y, arg.z);
  return glm::distance(glm::normalize(arg), glm::normalize(wanted)) < 2e-3F;
}

MATCHER_P(IsTheTurn, wanted, fmt::format("is the turn ({}, {}, {}, {})", wanted.x, wanted.y, wanted.z, wanted.w)) {
  *result_listener << fmt::format("which is ({}, {}, {}, {})", arg.x, arg.y, arg.z, arg.w);
  return std::min(glm::length(arg - wanted), glm::length(arg + wanted)) < 1e-3F;
}

class Orientations : public DrawListFixture {
 protected:
  /// The records of this effect alone.
  std::vector<pm_sprite> after(double seconds, const std::string& text, const PlayOptions& options = {},
                               TierChoice tier = TierChoice::automatic) {
    if (instance) host.remove(instance);
    path = fmt::format("{}.toml", files.size());
    files[path] = text;
    instance = host.play(effect = host.load(path, {.tier = tier}), options);
    EXPECT_TRUE(host.advance(seconds)) << log;
    return sprites();
  }

  /// Of a particle that flies from the origin at a plane a metre away, and has the script "hit.lua".
  pm_sprite mark_on(const glm::vec3& normal, const std::string& keys = "", TierChoice tier = TierChoice::automatic) {
    const auto text = [](const glm::vec3& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };
    const std::string ball =
        fmt::format("script = 'hit.lua'\nvelocity = {}\ncolliders = [{{ type = 'plane', position = {}, normal = {} }}]",
                    text(normal * -7.0F), text(-normal), text(normal));
    const std::string mark = "[[emitter]]\nname = 'mark'\nalign = 'flat'\nangle = 0.5\nsize = 1\n";
    return std::ranges::max(after(0.3, burst("ball", ball) + mark + keys, {}, tier), {}, &pm_sprite::size);
  }

  InstanceId instance;
  std::string path;
  const glm::quat askew = glm::normalize(glm::quat(0.5F, -0.3F, 0.7F, 0.2F));
};

TEST_F(Orientations, AnOrientedSpriteHasItsEulerAnglesAndThenItsAngle) {
  const auto all = after(
      0.1, burst("e", "align = 'oriented'\nsort = 'birth'\nangle = 0.3\nrotation = [[-9, -9, -9], [9, 9, 9]]", 99));
  const auto x = values(instance, "rx"), y = values(instance, "ry"), z = values(instance, "rz");
  ASSERT_EQ(all.size(), 99);
  for (size_t i = 0; i < all.size(); ++i)
    EXPECT_THAT(oriented_turn(all[i]), IsTheTurn(euler_turn(x[i], y[i], z[i] + 0.3F)));
}

TEST_F(Orientations, AFlatSpriteHasThemToo) {
  const auto all =
      after(0.1, burst("e", "align = 'flat'\nsort = 'birth'\nangle = 0.3\nrotation = [[-9, -9, -9], [9, 9, 9]]", 99));
  const auto x = values(instance, "rx"), y = values(instance, "ry"), z = values(instance, "rz");
  ASSERT_EQ(all.size(), 99);
  for (size_t i = 0; i < all.size(); ++i)
    EXPECT_THAT(flat_turn(all[i]), IsTheTurn(euler_turn(x[i], y[i], z[i]) * glm::angleAxis(0.3F, y_axis)));
}

TEST_F(Orientations, ARotationIsInterpolatedTheShortWay) {
  files["a.lua"] = "function update(p, dt) if p.age > 1.5 then p.rx = -3 end end";
  const auto all =
      after(2.25, "steps_per_second = 1\n" +
                      burst("e", "align = 'oriented'\nscript = 'a.lua'\nrotation = [3, 0, 0]\ntumble = [0, 1, 0]"));
  EXPECT_THAT(oriented_turn(all.at(0)), IsTheTurn(euler_turn(3 + (4 * right_angle - 6) / 4, 1.25F, 0)));
}

TEST_F(Orientations, AnAngleThatIsNotFiniteHidesTheSprite) {
  files["a.lua"] = "function init(p) p.ry = ({ 0/0, 1/0, 1e30 })[p.id + 1] end";
  const auto all = after(0.1, burst("e", "align = 'oriented'\nscript = 'a.lua'\nsize = 1", 3));
  EXPECT_THAT((std::array{all.at(0).size, all.at(1).size, all.at(2).size}), ElementsAre(0, 0, 1));
  EXPECT_LE(glm::length(glm::make_vec3(all[2].orientation)), 1.001F);
}

TEST_F(Orientations, AWorldParticleKeepsTheTurnOfItsBirthAndALocalOneFollows) {
  const glm::quat later = glm::angleAxis(1.0F, x_axis);
  for (const char* align : {"flat", "oriented"}) {
    const auto turn_of = align[0] == 'f' ? flat_turn : oriented_turn;
    const std::string keys = fmt::format("align = '{}'\nsort = 'birth'\n", align);
    after(0.1, burst("world", keys) + burst("local", keys + "space = 'local'"));
    for (const glm::quat& turn : {askew, later}) {
      ASSERT_TRUE(host.teleport(instance, turned_by(turn)) && host.burst(instance, "world", 1) && host.advance(0.1));
    }
    const auto expect_turns = [&] {
      const auto all = sprites();
      ASSERT_EQ(all.size(), 4);
      EXPECT_THAT(turn_of(all[0]), IsTheTurn(glm::quat(1, 0, 0, 0)));
      EXPECT_THAT(turn_of(all[1]), IsTheTurn(askew));
      EXPECT_THAT(turn_of(all[2]), IsTheTurn(later));
      EXPECT_THAT(turn_of(all[3]), IsTheTurn(later));
    };
    expect_turns();
    const SnapshotId saved = host.save();
    ASSERT_TRUE(host.clear(instance) && host.restore(saved));
    expect_turns();
    files[path] += "tumble = 0\n";
    ASSERT_TRUE(host.reload(effect) && host.advance(0.02));
    expect_turns();
  }
}

TEST_F(Orientations, AMirrorReflectsTheWholeTurn) {
  const glm::quat own = euler_turn(0.4F, 1, 2);
  for (const char* space : {"world", "local"}) {
    const pm_sprite sprite =
        after(0.1, burst("e", fmt::format("align = 'oriented'\nrotation = [0.4, 1, 2]\nspace = '{}'\nsize = 1", space)),
              {.transform = turned_by(askew), .scale = 2, .mirror = true})
            .at(0);
    EXPECT_THAT(oriented_turn(sprite), IsTheTurn(askew * glm::quat(own.w, own.x, -own.y, -own.z))) << space;
    EXPECT_THAT((std::array{sprite.size, sprite.aspect}), ElementsAre(2, -1));
  }
}

TEST_F(Orientations, ALocalBillboardRollsWithItsEffectOnThePicture) {
  const auto angle_under = [&](const glm::quat& turn, const char* space = "local") {
    return after(0.1, burst("e", fmt::format("angle = 0.25\nspace = '{}'", space)), {.transform = turned_by(turn)})
        .at(0)
        .orientation[0];
  };
  EXPECT_NEAR(angle_under(glm::angleAxis(2.0F, z_axis)), 2.25, 1e-5);
  EXPECT_EQ(angle_under(glm::angleAxis(2.0F, z_axis), "world"), 0.25);
  view = glm::lookAt(glm::vec3(3, 5, 8), glm::vec3(0), y_axis);
  EXPECT_EQ(angle_under(glm::angleAxis(2.0F, y_axis)), 0.25) << "a flame stays upright";
  view = glm::lookAt(glm::vec3(0, 10, 0), glm::vec3(0), -z_axis);
  EXPECT_NEAR(angle_under(glm::angleAxis(2.0F, y_axis)), 2.25, 1e-5) << "from above";
}

TEST_F(Orientations, AMarkLiesOnTheSurfaceThatWasHit) {
  for (const char* script : {"function on_hit(p) fx.emit('mark', 1) end",
                             "function on_hit(p) p.alive = false end function on_death(p) fx.emit('mark', 1) end"}) {
    files["hit.lua"] = script;
    for (const TierChoice tier : {TierChoice::automatic, TierChoice::interpreted}) {
      EXPECT_THAT(mark_on(y_axis, "", tier).orientation, ElementsAre(0.5, 0, 0));
      for (const glm::vec3& normal : {x_axis, -z_axis, -y_axis, glm::vec3(0.36F, 0.8F, -0.48F)})
        EXPECT_THAT(flat_turn(mark_on(normal, "", tier)) * y_axis, PointsAlong(normal)) << script;
    }
  }
  const glm::quat on_wall = flat_turn(mark_on(x_axis)) * glm::angleAxis(-0.5F, y_axis);
  EXPECT_THAT(on_wall * -z_axis, PointsAlong(y_axis)) << "its top is up";
  EXPECT_THAT(flat_turn(mark_on(x_axis, "space = 'local'")) * y_axis, PointsAlong(x_axis));
}

TEST_F(Orientations, AMarkIsWhereABallTouchedTheSurface) {
  const std::string ball =
      "script = 'hit.lua'\nvelocity = [-7, 0, 0]\ncollision_radius = '$radius'\n"
      "colliders = [{ type = 'plane', position = [-1, 0, 0], normal = [1, 0, 0] }]\n";
  const auto start_of = [&](const std::string& keys, const std::string& child,
                            TierChoice tier = TierChoice::automatic) {
    return after(0.3, "[params]\nradius = 0.25\n" + burst("ball", ball + keys) + "[[emitter]]\nname = 'mark'\n" + child,
                 {.scale = 2}, tier)
               .at(0)
               .position[0] /
           2;
  };
  for (const char* script : {"function on_hit(p) p.alive = false; fx.emit('mark', 1) end",
                             "function on_hit(p) p.alive = false end function on_death(p) fx.emit('mark', 1) end"}) {
    files["hit.lua"] = script;
    EXPECT_NEAR(start_of("", "align = 'flat'"), -1, 1e-3) << script;
    EXPECT_NEAR(start_of("space = 'local'", "align = 'flat'", TierChoice::interpreted), -1, 1e-3) << script;
    EXPECT_NEAR(start_of("", "align = 'flat'\ncollision_radius = 0.1"), -0.9, 1e-3) << script;
    EXPECT_NEAR(start_of("", ""), -0.75, 1e-3) << "this is no mark";
  }
}

TEST_F(Orientations, AChildOfAParticleThatHasHitNothingIsLevel) {
  files["a.lua"] = "function on_death(p) fx.emit('mark', 1) end";
  const glm::quat yaw = glm::angleAxis(1.0F, y_axis);
  const auto all =
      after(0.2, burst("e", "script = 'a.lua'\nlifetime = 0.1") + "[[emitter]]\nname = 'mark'\nalign = 'flat'",
            {.transform = turned_by(yaw * glm::angleAxis(0.7F, x_axis))});
  EXPECT_THAT(flat_turn(all.at(0)), IsTheTurn(yaw));
}

TEST_F(Orientations, AChildThatInheritsTheRotationIsTurnedAsItsParentIs) {
  files["hit.lua"] = "function on_hit(p) p.rx, p.ry = 0.3, 0.6; fx.emit('mark', 1) end";
  EXPECT_THAT(flat_turn(mark_on(x_axis, "inherit = ['rotation']")),
              IsTheTurn(euler_turn(0.3F, 0.6F, 0) * glm::angleAxis(0.5F, y_axis)));

  files["a.lua"] = "function on_death(p) fx.emit('child', 1) end";
  after(0.05,
        burst("e", "script = 'a.lua'\nlifetime = 0.1\nalign = 'oriented'\nrotation = [1, 2, 3]") +
            "[[emitter]]\nname = 'child'\nalign = 'oriented'\ninherit = ['rotation']",
        {.transform = turned_by(askew)});
  ASSERT_TRUE(host.teleport(instance, {}) && host.advance(0.2));
  EXPECT_THAT(oriented_turn(sprites().at(0)), IsTheTurn(askew * euler_turn(1, 2, 3)));
}

TEST_F(Orientations, ASpriteKeepsItsHeadingAtRest) {
  files["stop.lua"] = "function update(p, dt) if p.age > 0.1 then p.vx, p.vy = 0, 0 end end";
  for (const char* keys : {"colliders = [{ type = 'plane', position = [0, -1, 0], bounce = 0, friction = 1 }]",
                           "drag = 200", "script = 'stop.lua'"}) {
    for (const TierChoice tier : {TierChoice::automatic, TierChoice::interpreted}) {
      after(1, burst("e", std::string("align = 'velocity'\nvelocity = [3, -4, 0]\n") + keys), {}, tier);
      ASSERT_TRUE(tier == TierChoice::interpreted || host.restore(host.save()));
      const glm::vec3 heading = glm::make_vec3(sprites().at(0).orientation);
      EXPECT_THAT(values(instance, "vy"), ElementsAre(0)) << keys;
      EXPECT_THAT(heading, PointsAlong(glm::vec3(3, -4, 0))) << keys;
      EXPECT_THAT(glm::length(heading), FloatNear(1e-6F, 5e-7F)) << "so it is not stretched";
    }
  }
}

TEST_F(Orientations, ANegativeSizeMirrors) {
  files["a.lua"] = "function init(p) p.aspect = p.id == 0 and 2 or -2 end";
  for (const char* keys : {"size = -3", "size = 1.5\nsize_over_life = [-2]"}) {
    const auto all = after(0.1, burst("e", std::string("script = 'a.lua'\n") + keys, 2));
    EXPECT_THAT((std::array{all.at(0).size, all[0].aspect, all.at(1).size, all[1].aspect}), ElementsAre(3, -2, 3, 2));
    EXPECT_NEAR(host.bounds(instance).value().max.x, 1.5 * std::sqrt(5), 1e-5);
  }
}

TEST_F(Orientations, ATrailOfANegativeSizeHasItsWidth) {
  after(0.5, burst("e", "size = -0.5\nvelocity = [2, 0, 0]\ntrail = { length = 0.3, taper = 0 }"));
  const pm_draw_list& list = build();
  ASSERT_GT(list.ribbon_vertex_count, 1);
  EXPECT_EQ(list.ribbon_vertices[0].width, 0.5);
}

TEST_F(Orientations, TheBoundsAndTheTrianglesHaveThePivot) {
  const auto corners = [&](const std::string& keys) {
    after(0.1, burst("e", "size = 2\npivot = [0, 1]\n" + keys));
    pm_triangle_desc layout = vertex_layout;
    layout.world_positions = true;
    glm::vec3 low(1e9F), high(-1e9F);
    for (const Vertex& vertex : Triangles(host.get(), desc, layout).vertices) {
      low = glm::min(low, vertex.position);
      high = glm::max(high, vertex.position);
    }
    return std::vector{low.x, low.y, high.x, high.y, high.z};
  };
  const auto is_about = [](const std::vector<float>& box) { return testing::Pointwise(FloatNear(0.02F), box); };
  EXPECT_THAT(corners(""), is_about({0, 0, 2, 2, 0}));
  EXPECT_NEAR(host.bounds(instance).value().max.y, std::sqrt(8), 1e-5);
  EXPECT_THAT(corners("angle = 1.5708"), is_about({-2, 0, 0, 2, 0}));
  EXPECT_THAT(corners("size_over_life = [-1]"), is_about({-2, 0, 0, 2, 0}));
  EXPECT_THAT(corners("align = 'oriented'\nrotation = [1.5708, 0, 0]"), is_about({0, 0, 2, 0, 2}));
  EXPECT_THAT(corners("depth_bias = 5"), is_about({0, 0, 1, 1, 5}));
}

TEST_F(Orientations, ADepthBiasCountsInTheSort) {
  const auto front_size = [&](const char* bias, double scale) {
    return after(0.1,
                 burst("a", fmt::format("sort_group = 'g'\nsize = 1\ndepth_bias = {}", bias)) +
                     burst("b", "sort_group = 'g'\nsize = 2\nposition = [0, 0, 1]"),
                 {.scale = scale})
               .at(1)
               .size /
           scale;
  };
  EXPECT_EQ(front_size("0.9", 1), 2);
  EXPECT_EQ(front_size("1.1", 1), 1);
  EXPECT_EQ(front_size("1.1", 4), 1);
}

TEST_F(Orientations, ReverseBirthPutsTheYoungestUnderneath) {
  const std::string keys = "rate = 20\nlifetime = [0.2, 1]\nsort = 'reverse_birth'\n";
  for (const std::string& text :
       {burst("a", keys, 9), burst("a", keys + "sort_group = 'g'", 9) + burst("b", keys + "sort_group = 'g'")}) {
    const auto all = after(0.52, text);
    EXPECT_GT(all.size(), 10);
    EXPECT_TRUE(std::ranges::is_sorted(all, {}, &pm_sprite::age));
  }
  EXPECT_TRUE(std::ranges::is_sorted(after(0.52, burst("a", keys, 9)), std::greater{}, &pm_sprite::tag));
}

TEST_F(Orientations, AWrappedParticleIsNotDrawnOnItsWayAcross) {
  const auto height_with = [&](const char* update, TierChoice tier = TierChoice::automatic) {
    files["a.lua"] = fmt::format("function update(p, dt) if p.y < -1.5 then {} end end", update);
    return after(2.5 / 60, burst("e", "script = 'a.lua'\nposition = [0, -1.49, 0]\nvelocity = [0, -1, 0]\nsize = 0.3"),
                 {}, tier)
        .at(0)
        .position[1];
  };
  EXPECT_NEAR(height_with("p.y = p.y + 3"), 1.48, 0.01);
  EXPECT_NEAR(height_with("p.y = p.y + 3", TierChoice::interpreted), 1.48, 0.01);
  EXPECT_NEAR(height_with("p.x, p.y = 1, p.y + 3; fx.jump()"), 1.48, 0.01);
  EXPECT_NEAR(height_with("p.x, p.y = 1, p.y + 3"), 0, 0.02) << "this may be a fast move";
  EXPECT_NEAR(height_with("p.y = p.y + 1"), -1, 0.02) << "and so may this";
}

TEST_F(Orientations, AScriptThatMovesAParticleAgainstASlightVelocityDoesNotWrapIt) {
  files["a.lua"] = "function update(p, dt) p.y = p.y - 12 * dt end";
  const auto all = after(2.5 / 60, burst("e", "script = 'a.lua'\nvelocity = [0, 0.06, 0]\nsize = 0.01"));
  EXPECT_NEAR(all.at(0).position[1], -11.94 * 1.5 / 60, 1e-4);
}

TEST_F(Orientations, AMeshPointsAlongItsVelocityWithItsTopUp) {
  for (const glm::vec3& way : {glm::vec3(1, 2, 3), glm::vec3(-2, -1, -0.5F), -z_axis, y_axis, -y_axis}) {
    const std::string keys =
        fmt::format("mesh = 'cube'\nalign = 'velocity'\nvelocity = [{}, {}, {}]\n", way.x, way.y, way.z);
    const glm::quat turn = oriented_turn(after(0.1, burst("e", keys)).at(0));
    EXPECT_THAT(turn * z_axis, PointsAlong(way));
    EXPECT_NEAR((turn * x_axis).y, 0, 2e-3);
    EXPECT_GE((turn * y_axis).y, -2e-3);
    EXPECT_THAT(oriented_turn(after(1, burst("e", keys + "rotation = [1, 2, 0]\nangle = 0.5\ndrag = 200")).at(0)),
                IsTheTurn(turn * euler_turn(1, 2, 0.5F)));
  }
  EXPECT_THAT(after(0.1, burst("e", "mesh = 'cube'\nalign = 'velocity'")).at(0).orientation, ElementsAre(0, 0, 0));
}

TEST_F(Orientations, AMeshInPixelsShowsItsFrontWhicheverMatrixTurnsYDown) {
  // Its own axes in clip space, where Y is up and Z is away.
  const auto seen = [&](const std::string& keys, bool mirror) {
    const pm_sprite mesh =
        after(0.1, "units = 'pixels'\n" + burst("e", "mesh = 'cube'\n" + keys), {.mirror = mirror}).at(0);
    glm::mat3 axes = glm::mat3(projection * view) * glm::mat3_cast(oriented_turn(mesh));
    axes[0] *= mesh.aspect;
    return std::array{axes[0], axes[1], axes[2]};
  };
  for (const bool by_view : {false, true}) {
    view = by_view ? glm::lookAt(glm::vec3(0), z_axis, -y_axis) : glm::mat4(1);
    projection = by_view ? glm::ortho<float>(0, 100, 0, 100, -50, 50) : glm::ortho<float>(0, 100, 100, 0, -50, 50);
    for (const bool mirror : {false, true}) {
      const glm::vec3 right = mirror ? -x_axis : x_axis;
      EXPECT_THAT(seen("", mirror), ElementsAre(PointsAlong(right), PointsAlong(y_axis), PointsAlong(-z_axis)));
      EXPECT_THAT(seen("angle = 1.5708", mirror),
                  ElementsAre(PointsAlong(-y_axis), PointsAlong(right), PointsAlong(-z_axis)));
      EXPECT_THAT(seen("rotation = [0, 1.5708, 0]", mirror),
                  ElementsAre(PointsAlong(-z_axis), PointsAlong(y_axis), PointsAlong(-right)));
    }
  }
}

TEST_F(Orientations, AMeshInPixelsThatFliesStraightUpOrDownIsSeenFromTheSide) {
  view = glm::lookAt(-z_axis, z_axis, -y_axis);
  for (const char* velocity : {"[5, 1]", "[0, 5]", "[0, -5]", "[0, 0]"}) {
    const std::string keys = fmt::format("mesh = 'cube'\nalign = 'velocity'\nvelocity = {}", velocity);
    EXPECT_THAT(oriented_turn(after(0.1, "units = 'pixels'\n" + burst("e", keys)).at(0)) * x_axis, PointsAlong(z_axis))
        << velocity;
  }
}

TEST_F(Orientations, AMeshFacesTheEyeOrStandsOnItsSurface) {
  view = glm::lookAt(glm::vec3(3, 5, 8), glm::vec3(0), y_axis);
  const pm_sprite facing = after(0.1, burst("e", "mesh = 'cube'\nalign = 'camera'\nposition = [1, 0, -1]")).at(0);
  EXPECT_THAT(oriented_turn(facing) * z_axis, PointsAlong(glm::vec3(2, 5, 9)));
  files["hit.lua"] = "function on_hit(p) fx.emit('mark', 1) end";
  EXPECT_THAT(oriented_turn(mark_on(x_axis, "mesh = 'cube'")) * y_axis, PointsAlong(x_axis));
  EXPECT_THAT(oriented_turn(mark_on(y_axis, "mesh = 'cube'")), IsTheTurn(glm::angleAxis(0.5F, y_axis)));
}

}  // namespace
}  // namespace polymote::test

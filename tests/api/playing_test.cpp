// Handles, time, movement, and what can be read of an instance.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "api/game.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

TEST(Handles, EveryUseOfAStaleInstanceIsAnErrorEvenWhenItsSlotIsReused) {
  Game game(one_emitter(three_for_ever + "[params]\nk = 1"));
  Host& host = game.host;
  const InstanceId old = game.start();
  ASSERT_TRUE(host.remove(old));
  const InstanceId heir = host.play(game.effect);
  ASSERT_EQ(heir.slot, old.slot);
  game.run(1);

  const std::vector<bool> results{host.move(old, {}),
                                  host.teleport(old, {}),
                                  host.set_param(old, "k", 2),
                                  host.burst(old, "e", 1),
                                  host.pause(old),
                                  host.stop(old),
                                  host.restart(old),
                                  host.clear(old),
                                  host.remove(old),
                                  host.bounds(old).has_value(),
                                  host.particles(old, "e").has_value(),
                                  host.statistics(old).has_value()};
  EXPECT_THAT(results, Each(false));
  EXPECT_THAT(game.errors, Each(testing::Field(&Message::code, ErrorCode::stale_handle)));
  EXPECT_FALSE(host.has(old));
  EXPECT_EQ(game.errors.size(), results.size());
  EXPECT_EQ(game.alive(heir), 3U);
}

TEST(Handles, ThoseOfAnotherHostAndThoseMadeUpAreStale) {
  Game one(one_emitter(three_for_ever));
  Game other(one_emitter(three_for_ever));
  const InstanceId instance = one.start();
  other.start();
  EXPECT_FALSE(other.host.stop(instance));
  EXPECT_FALSE(other.host.play(one.effect));
  EXPECT_FALSE(one.host.stop({UINT32_MAX, instance.generation}));
  EXPECT_FALSE(one.host.stop({}));
  EXPECT_THAT(one.host.last_error().text, HasSubstr("empty"));
}

TEST(Handles, UnloadingTakesAnEffectsInstancesAndNoOthers) {
  Game game(one_emitter(three_for_ever));
  const InstanceId kept = game.start();
  const InstanceId lost = game.start();
  ASSERT_TRUE(game.host.unload(game.effect));
  EXPECT_FALSE(game.host.has(lost));
  EXPECT_FALSE(game.host.has(game.effect));
  EXPECT_FALSE(game.host.reload(game.effect));
  EXPECT_EQ(game.code(), ErrorCode::stale_handle);
  game.run(1);
  EXPECT_EQ(game.alive(kept), 3U);
  EXPECT_EQ(game.host.statistics().effects, 1U);
  EXPECT_EQ(game.host.statistics().particles, 3U);
}

TEST(Playing, AFinishedInstanceGoesUnlessItIsKept) {
  Game game(one_emitter("bursts = [{ count = 3 }]\nlifetime = 0.1"));
  const InstanceId passing = game.start();
  const InstanceId kept = game.host.play(game.effect, {.keep = true});
  game.run(5);
  EXPECT_TRUE(game.host.has(passing));
  game.run(1);
  EXPECT_FALSE(game.host.has(passing));
  EXPECT_TRUE(game.host.statistics(kept).value().finished);
  game.host.restart(kept);
  game.host.burst(kept, "e", 4);
  game.run(1);
  EXPECT_EQ(game.alive(kept), 7U);
}

TEST(Playing, StoppingLetsParticlesLiveOutTheirLives) {
  Game game(one_emitter("rate = 60\nlifetime = 0.5"));
  const InstanceId instance = game.start();
  game.run(20);
  game.host.stop(instance);
  game.run(5);
  EXPECT_EQ(game.alive(instance), 20U);
  game.run(25);
  EXPECT_FALSE(game.host.has(instance));
}

TEST(Playing, ClearingRemovesParticlesAndTrailsWithoutOnDeath) {
  Game game(
      one_emitter("rate = 60\nvelocity = [1, 0, 0]\ntrail = { length = 1 }", "function on_death(p) print(1) end"));
  const InstanceId instance = game.start();
  game.run(20);
  game.host.clear(instance);
  EXPECT_EQ(game.alive(instance), 0U);
  EXPECT_FALSE(game.host.bounds(instance));
  game.run(2);
  EXPECT_EQ(game.alive(instance), 2U);
  EXPECT_LT(game.host.bounds(instance).value().max.x, 0.15);
  EXPECT_EQ(game.printed, "");
}

TEST(Playing, APausedInstanceStandsStillAndLeavesNoStreakWhereItWasMoved) {
  Game game(one_emitter("rate = 600"));
  const InstanceId instance = game.start();
  game.run(1);
  game.host.pause(instance);
  game.host.move(instance, {.position = {50, 0, 0}});
  game.run(30);
  EXPECT_EQ(game.alive(instance), 10U);
  game.host.pause(instance, false);
  game.run(1);
  EXPECT_EQ(std::ranges::count(game.values(instance, "x"), 50), 10);
}

TEST(Time, TheResultDoesNotDependOnTheFrameRate) {
  const auto after_a_second = [](int frames, bool in_floats) {
    Game game(one_emitter("rate = 100\nspeed = [1, 2]\ncone = 1\ngravity = [0, -9.8, 0]"));
    const InstanceId instance = game.start();
    for (int i = 0; i < frames; ++i) game.host.advance(in_floats ? 1.0F / static_cast<float>(frames) : 1.0 / frames);
    EXPECT_EQ(game.host.statistics(instance).value().time, 1) << frames;
    return game.values(instance, "y");
  };
  const std::vector<float> expected = after_a_second(60, false);
  for (const int frames : {7, 30, 60, 144, 1000}) {
    EXPECT_EQ(after_a_second(frames, false), expected);
    EXPECT_EQ(after_a_second(frames, true), expected);
  }
}

TEST(Time, ALongHitchIsCutShortAndBadTimesAreRefused) {
  Game game(one_emitter("rate = 1"));
  const InstanceId instance = game.start();
  EXPECT_TRUE(game.host.advance(INFINITY));
  for (const double seconds : {-1.0, std::nan("")}) {
    EXPECT_FALSE(game.host.advance(seconds));
    EXPECT_EQ(game.code(), ErrorCode::bad_argument);
  }
  EXPECT_TRUE(game.host.advance(0));
  EXPECT_EQ(game.host.statistics(instance).value().time, 0.25);
}

TEST(Moving, TheStreamIsEvenAtAnyFrameRate) {
  for (const int frames : {10, 47, 144}) {
    Game game(one_emitter("rate = 200"));
    const InstanceId instance = game.start();
    for (int i = 1; i <= frames; ++i) {
      game.host.move(instance, {.position = {20.0 * i / frames, 0, 0}});
      game.host.advance(1.0 / frames);
    }
    const std::vector<float> xs = game.values(instance, "x");
    ASSERT_EQ(xs.size(), 200U);
    for (size_t i = 0; i < xs.size(); ++i) ASSERT_NEAR(xs[i], 0.1 * static_cast<double>(i), 1e-4) << frames;
  }
}

TEST(Moving, ATeleportLeavesNothingOnTheWayAndARotationNeedNotBeNormal) {
  Game game(one_emitter("rate = 600\nvelocity = [0, 0, 60]\nintegrate = false"));
  const InstanceId instance = game.start();
  game.host.teleport(instance, {{100, 0, 0}, {0, 3, 0, 3}});
  game.run(1);
  EXPECT_THAT(game.values(instance, "x"), Each(100));
  EXPECT_THAT(game.values(instance, "vx"), Each(FloatNear(60, 1e-4F)));
}

TEST(Moving, BadTransformsAreRefused) {
  Game game(one_emitter(three_for_ever));
  const InstanceId instance = game.start();
  for (const Transform& bad : {Transform{{NAN, 0, 0}}, Transform{{0, 1e39, 0}}, Transform{{}, {0, 0, 0, 0}}}) {
    EXPECT_FALSE(game.host.move(instance, bad));
    EXPECT_FALSE(game.host.play(game.effect, {.transform = bad}));
    EXPECT_EQ(game.code(), ErrorCode::bad_argument);
  }
  game.run(1);
  EXPECT_THAT(game.values(instance, "x"), ElementsAre(0, 0, 0));
}

TEST(Params, EachInstanceHasItsOwnFromItsFirstLineOn) {
  Game game(one_emitter(three_for_ever + "[params]\nheight = { default = 1, max = 5 }",
                        "local first = params.height\nfunction update(p) p.x, p.y = first, params.height end"));
  const InstanceId plain = game.start();
  const InstanceId tall = game.host.play(game.effect, {.params = {{"height", 3}}});
  game.host.set_param(tall, "height", 99);
  game.run(1);
  EXPECT_THAT(game.values(plain, "y"), Each(1));
  EXPECT_THAT(game.values(tall, "x"), Each(3));
  EXPECT_THAT(game.values(tall, "y"), Each(5));

  EXPECT_FALSE(game.host.set_param(tall, "hieght", 1));
  EXPECT_EQ(game.code(), ErrorCode::unknown_name);
  EXPECT_THAT(game.host.last_error().text, HasSubstr("did you mean 'height'"));
  EXPECT_FALSE(game.host.set_param(tall, "height", NAN));
  EXPECT_FALSE(game.host.burst(tall, "e", UINT64_MAX));
  EXPECT_EQ(game.code(), ErrorCode::bad_argument);
}

TEST(Seeds, PlaysDifferUnlessTheyAreGivenOneSeed) {
  Game game(one_emitter(three_for_ever + "size = [1, 2]"), {.seed = 7});
  const InstanceId first = game.start();
  const InstanceId second = game.host.play(game.effect);
  const InstanceId copy = game.host.play(game.effect, {.seed = 7});
  game.run(1);
  EXPECT_NE(game.values(first, "size"), game.values(second, "size"));
  EXPECT_EQ(game.values(first, "size"), game.values(copy, "size"));
}

TEST(Events, ThoseOfEveryStepArriveInOrderAndOutliveTheirInstance) {
  Game game(
      one_emitter("bursts = [{ count = 1 }]\nlifetime = 0.05",
                  "function init(p) fx.event('born') end\nfunction on_death(p) fx.event('a rather long name') end"));
  const InstanceId first = game.start("fx/a.toml", {.transform = {{1, 2, 3}}});
  const InstanceId second = game.host.play(game.effect);
  game.host.advance(0.2);
  ASSERT_FALSE(game.host.has(first));
  const std::span<const EffectEvent> events = game.host.events();
  ASSERT_EQ(events.size(), 4U);
  EXPECT_EQ(events[0].name, "born");
  EXPECT_EQ(events[1].name, "a rather long name");
  EXPECT_EQ(events[1].instance, first);
  EXPECT_EQ(events[1].emitter, "e");
  EXPECT_EQ(events[1].position.z, 3);
  EXPECT_EQ(events[2].instance, second);
  game.run(1);
  EXPECT_TRUE(game.host.events().empty());
}

TEST(Views, ALocalEmitterGivesItsAttributesAndItsFrame) {
  Game game(one_emitter(three_for_ever + "space = 'local'\nvelocity = [0, 0, 6]\nattributes = { heat = 4 }"));
  const InstanceId instance = game.start("fx/a.toml", {.transform = {{10, 0, 0}, {0, 1, 0, 1}}});
  game.run(10);
  const ParticleView view = game.host.particles(instance, "e").value();
  EXPECT_THAT(game.values(instance, "heat"), ElementsAre(4, 4, 4));
  EXPECT_THAT(game.values(instance, "z"), Each(FloatNear(1, 1e-5F)));
  EXPECT_TRUE(view.column("cold").empty());
  EXPECT_DOUBLE_EQ(view.time - view.births[0], 10 * frame);
  EXPECT_EQ(view.to_world.position.x, 10);

  const Bounds bounds = game.host.bounds(instance).value();
  const double reach = 0.1 / std::numbers::sqrt2;
  EXPECT_NEAR(bounds.min.x, 10.9 - reach, 1e-5);
  EXPECT_NEAR(bounds.max.x, 11 + reach, 1e-5);
  EXPECT_NEAR(bounds.max.z, reach, 1e-5);
}

TEST(Views, BoundsHoldTrailsTailsAndGrowth) {
  const auto bounds = [](const std::string& keys) {
    Game game(one_emitter(three_for_ever + "velocity = [6, 0, 0]\nsize = 0.01\n" + keys));
    const InstanceId instance = game.start();
    game.run(60);
    return game.host.bounds(instance).value();
  };
  EXPECT_NEAR(bounds("").min.x, 5.9, 0.01);
  EXPECT_NEAR(bounds("trail = { length = 0.5 }").min.x, 2.9, 0.11);
  EXPECT_NEAR(bounds("align = 'velocity'\nstretch = 0.25").min.x, 4.4, 0.01);
  EXPECT_NEAR(bounds("size_over_life = [1, 100]").max.y, 1 / std::numbers::sqrt2, 1e-5);
}

TEST(Errors, AFaultStopsOneEmitterAndNamesItsLine) {
  Game game(
      one_emitter("rate = 60\n[params]\nbad = 0", "function update(p)\n  if params.bad > 0 then p.nope = 1 end\nend"));
  const InstanceId broken = game.start("fx/a.toml", {.params = {{"bad", 1}}});
  const InstanceId sound = game.host.play(game.effect);
  EXPECT_FALSE(game.run(1));
  EXPECT_TRUE(game.run(9));
  ASSERT_EQ(game.errors.size(), 1U);
  const Message& error = game.host.last_error();
  EXPECT_EQ(error.code, ErrorCode::bad_effect);
  EXPECT_EQ(error.file, "fx/a.lua");
  EXPECT_EQ(error.line, 2U);
  EXPECT_THAT(error.report, HasSubstr("2 |   if params.bad > 0"));
  EXPECT_TRUE(game.host.statistics(broken).value().emitters[0].failed);
  EXPECT_EQ(game.alive(sound), 10U);

  game.host.stop(broken);
  game.run(1);
  EXPECT_FALSE(game.host.has(broken));
}

}  // namespace
}  // namespace polymote::test

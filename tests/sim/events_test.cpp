// Death events and sub-emitters: `on_death`, `fx.emit` and `fx.event`, on every tier.
#include <fmt/format.h>

#include "sim/lua.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::SizeIs;

class Events : public testing::TestWithParam<Tier> {
 protected:
  /// The emitter "test" with the script, and then "child".
  static Playground family(const std::string& parent, const std::string& script, const std::string& child = "",
                           const std::string& child_script = "") {
    Playground::Files files = emitter(parent + "\n[[emitter]]\nname = 'child'\nscript = 'child.lua'\n" + child, script);
    files["child.lua"] = child_script;
    return Playground(files, GetParam());
  }

  static void expect_compiled(Playground& play, std::string_view callback) {
    EXPECT_EQ(play.status(callback).tier, GetParam());
    EXPECT_EQ(play.status(callback).replayed, 0U);
  }
};
INSTANTIATE_TEST_SUITE_P(Tiers, Events, testing::ValuesIn(all_tiers()), tier_name);

const std::string one = "bursts = [{ count = 1 }]\n";

TEST_P(Events, ThreeRocketsOf300StarsGive900AndFinishedWaitsForTheLast) {
  Playground play = family("bursts = [{ count = 3 }]\nlifetime = 0.5", "function on_death(p) fx.emit('child', 300) end",
                           "lifetime = 1\nduration = 0");
  for (int step = 1; step < 90; ++step) {
    ASSERT_TRUE(play.step());
    ASSERT_THAT(play.ids(1), SizeIs(step < 30 ? 0 : 900)) << step;
    ASSERT_FALSE(play.instance().finished()) << step;
  }
  ASSERT_TRUE(play.step());
  EXPECT_TRUE(play.instance().finished());
  expect_compiled(play, "on_death");
}

TEST_P(Events, OnDeathRunsOnceByIdWhereTheyDiedAndCannotRevive) {
  Playground play = family("bursts = [{ count = 4 }]\nvelocity = [60, 0, 0]", R"(
    function init(p) p.lifetime = p.id == 3 and 0.04 or 9; p.alive = p.id ~= 0 end
    function update(p) if p.x >= 2 then p.alive = false end end
    function on_death(p) print(p.id, p.x, p.alive); p.alive = true end)");
  ASSERT_TRUE(play.step(5));
  EXPECT_EQ(play.printed(), "0\t0.0\tfalse\n1\t2.0\tfalse\n2\t2.0\tfalse\n3\t2.0\tfalse\n");
  EXPECT_TRUE(play.instance().finished());
}

TEST_P(Events, ALostParticleGetsNoOnDeath) {
  Playground play = family("bursts = [{ count = 2 }]", R"(
    function update(p) p.x = 0 / 0; p.alive = p.id == 0 end
    function on_death(p) fx.event("gone") end)");
  ASSERT_TRUE(play.step(2));
  EXPECT_EQ(play.instance().emitter(0).lost, 2U);
  EXPECT_THAT(play.event_counts(), ElementsAre());
}

TEST_P(Events, AChildStartsAtTheCallerAsItWasAndFirstMovesInTheNextStep) {
  Playground play = family(one + "attributes = { heat = 7 }\nvelocity = [0, 0, 120]", R"(
    function update(p)
      if p.age < 0.02 then
        p.x, p.r = 1, 0.25
        fx.emit("child", 1)
        p.x, p.heat = 2, 8
        fx.emit("child", 1.9)
        p.x, p.r = 3, 0.5
      end
    end)",
                           "position = [9, 9, 9]\nattributes = { own = 5, heat = 0 }\ninherit = ['color', 'heat', "
                           "'own']\ninherit_velocity = 0.5",
                           "function init(p, t) p.y, p.g, p.frame = 1, p.r, t * 60 end");
  ASSERT_TRUE(play.step());
  EXPECT_THAT(vectors(play, field::x, 1), ElementsAre(is_near({1, 1, 0}), is_near({2, 1, 0})));
  EXPECT_THAT(play.values("g", 1), Each(0.25));
  EXPECT_THAT(play.values("frame", 1), Each(1));
  EXPECT_THAT(play.values("heat", 1), ElementsAre(7, 8));
  EXPECT_THAT(play.values("own", 1), Each(5));
  ASSERT_TRUE(play.step());
  EXPECT_THAT(play.values("z", 1), ElementsAre(1, 1));
  expect_compiled(play, "update");
}

TEST_P(Events, CallsAreServedTickFirstThenByIdThenInCallOrder) {
  Playground play = family("bursts = [{ count = 3000 }]", R"(
    function tick(e) if e.time > 0 then e.x = -1; fx.emit("child", 1) end end
    function init(p) p.alive = p.id % 7 ~= 0 end
    function update(p)
      if p.age < 0.02 then return end
      if p.id % 100 == 1 then print() end
      for i = 0, 1 do p.x = p.id + i / 2; fx.emit("child", 1) end
    end)");
  ASSERT_TRUE(play.step(2));
  const std::vector<float> x = play.values("x", 1);
  ASSERT_THAT(x, SizeIs(1 + 2 * play.ids().size()));
  EXPECT_EQ(x.front(), -1);
  EXPECT_EQ(std::adjacent_find(x.begin(), x.end(), std::greater_equal()), x.end());
}

TEST_P(Events, AChildsOwnCallsWaitAStepAndFinishedWaitsForThem) {
  Playground play = family(
      "", "function setup(e) fx.emit('child', 1) end", "",
      "function init(p) p.x, p.alive = 1, false; fx.event('born'); if p.id < 2 then fx.emit('child', 1) end end");
  for (const uint64_t born : {1, 2, 3, 3}) {
    ASSERT_FALSE(play.instance().finished());
    ASSERT_TRUE(play.step());
    EXPECT_EQ(play.instance().emitter(1).born, born);
  }
  ASSERT_THAT(play.instance().events(), SizeIs(1));
  EXPECT_THAT(play.instance().events()[0].position, is_near({3, 0, 0}));
  EXPECT_THAT(play.event_counts(), ElementsAre(Pair("born", 3)));
  EXPECT_TRUE(play.instance().finished());
}

TEST_P(Events, CallsAreInTheWorldWhateverSpaceTheCallerIsIn) {
  for (const std::string space : {"world", "local"}) {
    Playground play =
        family(one + "position = [0, 1, 0]\nspace = '" + space + "'",
               "function init(p) p.z = 2; fx.event('init') end function update(p) fx.emit('child', 1) end",
               "space = 'local'", "function init(p) p.x = 1 end");
    play.restart({.pose = {{10, 0, 0}, quarter_turn}});
    ASSERT_TRUE(play.step());
    ASSERT_THAT(play.instance().events(), SizeIs(1));
    EXPECT_THAT(play.instance().events()[0].position, is_near({12, 1, 0})) << space;
    EXPECT_THAT(play.instance().emitter(1).frame.to_outer(vectors(play, field::x, 1).at(0)), is_near({13, 1, 0}))
        << space;
  }
}

TEST_P(Events, ABillionChildrenAreBoundedByTheCapacity) {
  Playground play =
      family("bursts = [{ count = 100 }]", "function update(p) fx.emit('child', 1e9) end", "capacity = 50");
  ASSERT_TRUE(play.step(3));
  EXPECT_THAT(play.ids(1), SizeIs(50));
  EXPECT_EQ(play.instance().emitter(1).dropped, 300'000'000'000U - 50);
}

TEST_P(Events, ABadCallIsAnErrorAtItsLineAndStopsOnlyItsEmitter) {
  const std::pair<std::string, std::string> cases[] = {
      {"fx.emit('chlid', 1)", "did you mean 'child'?"},
      {"fx.emit('child', -1)", "from 0 to"},
      {"fx.emit('child', p.x / p.y)", "nan"},
      {"fx.emit('child', 1e18)", "from 0 to"},
      {fmt::format("fx.event('{:x>300}')", ""), "256 bytes"},
  };
  for (const auto& [call, message] : cases) {
    Playground play = family(one, "function update(p)\n  fx.emit('child', 5)\n  " + call + "\nend", one);
    EXPECT_FALSE(play.step());
    ASSERT_TRUE(play.error()) << call;
    EXPECT_EQ(to_string(play.error()->where), "test.lua:3");
    EXPECT_THAT(play.error()->message, HasSubstr(message));
    EXPECT_THAT(play.ids(1), SizeIs(1));
  }
}

TEST(EventQueue, AnEndlessLoopOfCallsIsRefused) {
  for (const std::string call : {"fx.emit('test', 1)", "fx.event('n' .. n)"}) {
    Playground play(emitter("", "function tick(e) for n = 1, math.huge do " + call + " end end"));
    EXPECT_FALSE(play.step());
    ASSERT_TRUE(play.error());
    EXPECT_THAT(play.error()->message, testing::AnyOf(HasSubstr("1000000 times"), HasSubstr("1024 names")));
  }
}

TEST_P(Events, ManySitesWithManyInheritedFieldsFitInOneKernel) {
  std::string attributes;
  std::string names;
  std::string writes;
  for (int i = 0; i < 24; ++i) {
    attributes += fmt::format("{}a{} = 0", i == 0 ? "" : ", ", i);
    names += fmt::format("'a{}', ", i);
    writes += fmt::format("p.a{0} = p.x + i + {0}; ", i);
  }
  attributes = "attributes = { " + attributes + " }\n";
  Playground play =
      family(one + attributes, "function update(p) for i = 1, 16 do " + writes + "fx.emit('child', 1) end end",
             attributes + "inherit = [" + names + "]");
  ASSERT_TRUE(play.step());
  const std::vector<float> last = play.values("a23", 1);
  ASSERT_THAT(last, SizeIs(16));
  for (size_t i = 0; i < last.size(); ++i) EXPECT_EQ(last[i], 24 + i);
  expect_compiled(play, "update");
}

}  // namespace
}  // namespace polymote::test

#include "scene/scene_fixture.hpp"

namespace polymote::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string smoke = "params.heat = { default = 0, min = 0, max = 1 }\n[[emitter]]\nname = 'smoke'\n";

std::string object(const std::string& script) {
  return "[[object]]\nbehaviour = '" + script + "'\neffects = [{ name = 'exhaust', file = 'e.toml' }]\n";
}

Playground::Files one(const std::string& source, const std::string& script = "b.lua") {
  return {{"scene.toml", object(script)}, {script, source}, {"e.toml", smoke}};
}

TEST(Behaviour, StartsOnceAndThenUpdatesEachStep) {
  SceneFixture fixture(
      one("print(body.position())\nfunction start() print('start') end\nfunction update(dt) print(dt * 60) end"));
  ASSERT_TRUE(fixture.step(2));
  EXPECT_EQ(fixture.printed(), "0.0\t0.0\t0.0\nstart\n1.0\n1.0\n");
}

TEST(Behaviour, TurnsAboutYThenXThenZ) {
  const auto after = [](const std::string& code) {
    const SceneFixture fixture(
        one("local q = math.pi / 2\nfunction start() " + code + " body.translate_local(1, 2, 3) end"));
    return fixture.position();
  };
  EXPECT_THAT(after("body.set_euler(0, q, 0)"), IsAt({3, 2, -1}));
  EXPECT_THAT(after("body.set_euler(q, 0, 0)"), IsAt({1, -3, 2}));
  EXPECT_THAT(after("body.set_euler(0, 0, q)"), IsAt({-2, 1, 3}));
  EXPECT_THAT(after("body.set_euler(q, q, 0)"), IsAt({2, -3, -1}));
  EXPECT_THAT(after("body.set_euler(0.3, 0.5, 0.7)"),
              IsAt(after("body.rotate_local(0, 0.5, 0) body.rotate_local(0.3, 0, 0) body.rotate_local(0, 0, 0.7)")));
  EXPECT_THAT(after("body.rotate(0, q, 0) body.rotate(q, 0, 0)"), IsAt({3, 1, 2}));
  EXPECT_THAT(after("body.rotate(1, 2, 3) body.set_euler(0, 0, 0) body.teleport(1, 1, 1) body.translate(0, 1, 0)"),
              IsAt({2, 4, 4}));
}

struct Language {
  std::string script;
  std::string source;
  std::string misspelt_key;  // on line 2
};

const std::array<Language, 3> languages{{
    {"b.lua", R"(
n = 0
function start() body.teleport(fx.rand(), 0, 0) effects.stop("exhaust") end
function update(dt)
  n = n + 1
  if keys.held("up") then body.translate_local(0, 0, n * dt) end
  if keys.pressed("up") then body.rotate(0.1, math.sin(n), 0) effects.burst("exhaust", "smoke", 2) end
  if keys.released("up") then body.rotate_local(0, 0, 1) effects.play("exhaust") effects.set("exhaust", "heat", 1) end
  local x, y, z = body.position()
  body.translate(0, (x + z) * dt, 0)
end)",
     "function update(dt)\n  keys.held('spaec')\nend"},
    {"b.as", R"(
int n = 0;
void start() { body::teleport(fx::rand(), 0, 0); effects::stop("exhaust"); }
void update(double dt) {
  n++;
  if (keys::held("up")) body::translate_local(0, 0, n * dt);
  if (keys::pressed("up")) { body::rotate(0.1, sin(n), 0); effects::burst("exhaust", "smoke", 2); }
  if (keys::released("up")) { body::rotate_local(0, 0, 1); effects::play("exhaust"); effects::set("exhaust", "heat", 1); }
  double x, y, z;
  body::position(x, y, z);
  body::translate(0, (x + z) * dt, 0);
})",
     "void update(double dt) {\n  keys::held(\"spaec\");\n}"},
    {"b.py", R"(
import math
from polymote import body, effects, fx, keys
n = 0
def start():
    body.teleport(fx.rand(), 0, 0)
    effects.stop("exhaust")
def update(dt):
    global n
    n += 1
    if keys.held("up"):
        body.translate_local(0, 0, n * dt)
    if keys.pressed("up"):
        body.rotate(0.1, math.sin(n), 0)
        effects.burst("exhaust", "smoke", 2)
    if keys.released("up"):
        body.rotate_local(0, 0, 1)
        effects.play("exhaust")
        effects.set("exhaust", "heat", 1)
    x, y, z = body.position()
    body.translate(0, (x + z) * dt, 0)
)",
     "def update(dt):\n    keys.held('spaec')\n"},
}};

TEST(Behaviour, GivesTheSameBitsInEveryLanguageWithStateOfItsOwn) {
  const auto play = [](const Language& language, int copies) {
    Playground::Files files = one(language.source, language.script);
    if (copies == 2) files["scene.toml"] += object(language.script);
    files["keys.txt"] = "0.1 up down\n0.3 up up";
    SceneFixture fixture(files);
    EXPECT_TRUE(fixture.step(30)) << fixture.messages();
    EXPECT_EQ(fixture.values(field::x).size(), 2);
    if (copies == 2) {
      EXPECT_NE(fixture.position(0)[0], fixture.position(1)[0]) << "each has its own random numbers";
    }
    return fixture.pose();
  };
  const Pose alone = play(languages[0], 1);
  EXPECT_GT(alone.position[2], 1);
  for (const Language& language : languages) EXPECT_EQ(play(language, 2), alone) << language.script;
}

TEST(Behaviour, AnUnknownKeyIsLocatedInEveryLanguage) {
  for (const Language& language : languages) {
    SceneFixture fixture(one(language.misspelt_key, language.script));
    EXPECT_FALSE(fixture.step());
    EXPECT_THAT(fixture.messages(), AllOf(StartsWith(language.script + ":2: "),
                                          HasSubstr("there is no key 'spaec'; did you mean 'space'?")));
  }
}

TEST(Behaviour, WrongNamesAndNumbersAreLocated) {
  for (const auto& [code, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"effects.play('exaust')", "no effect 'exaust'; did you mean 'exhaust'?"},
           {"effects.stop('fire')", "no effect 'fire'; choose exhaust"},
           {"effects.burst('exhaust', 'smok', 1)", "no emitter 'smok'; did you mean 'smoke'?"},
           {"effects.set('exhaust', 'haet', 1)", "no param 'haet'; did you mean 'heat'?"},
           {"effects.set('exhaust', 'heat', 0/0)", "must be finite"},
           {"effects.burst('exhaust', 'smoke', -1)", "count must be from 0 to 1e+09, not -1"},
           {"effects.burst('exhaust', 'smoke', 0/0)", "count must be"},
           {"effects.burst('exhaust', 'smoke', 1e300)", "count must be"},
           {"body.translate(0, 0/0, 0)", "and y is nan"},
           {"body.translate_local(0, 0, 1/0)", "and z is inf"},
           {"body.translate(1e300, 0, 0)", "and x is 1e+300"},
           {"for _ = 1, 2 do body.translate(9e5, 0, 0) end", "ends at x = 1800000"},
           {"body.rotate(1e300, 0, 0)", "an angle must be"},
           {"body.rotate_local(0, -1/0, 0)", "an angle must be"},
           {"body.set_euler(0, 0, 0/0)", "an angle must be"},
           {"body.teleport(0, 1e300, 0)", "a position must be from -1e+06 to 1e+06"},
           {"body.translate(1, 2)", "call body.translate(x, y, z)"}}) {
    SceneFixture fixture(one("function update(dt)\n" + code + "\nend"));
    EXPECT_FALSE(fixture.step(2));
    EXPECT_THAT(fixture.messages(), AllOf(StartsWith("b.lua:2: "), HasSubstr(message))) << code;
    EXPECT_THAT(fixture.position(), IsAt({0, 0, 0}, world_extent));
  }
}

TEST(Behaviour, AnErrorStopsThatObjectOnly) {
  for (const auto& [source, reached] : std::initializer_list<std::pair<std::string, double>>{
           {"function update(", 0},
           {"error('no')", 0},
           {"function start() error('no') end function update() body.translate(1, 0, 0) end", 0},
           {"function update() body.translate(1, 0, 0) assert(body.position() < 3) end", 3}}) {
    Playground::Files files = one(source);
    files["scene.toml"] += object("good.lua");
    files["good.lua"] = "function update() body.translate(1, 0, 0) end";
    SceneFixture fixture(files);
    for (int step = 0; step < 10; ++step) EXPECT_TRUE(fixture.scene().step());
    EXPECT_EQ(fixture.position(0)[0], reached);
    EXPECT_EQ(fixture.position(1)[0], 10);
    EXPECT_TRUE(fixture.scene().objects()[0].stopped);
    EXPECT_FALSE(fixture.scene().objects()[1].stopped);
    EXPECT_THAT(fixture.messages(), testing::MatchesRegex("b.lua:1: [^\n]*\n"));
  }
}

TEST(Behaviour, AFaultThatManyShareIsShownOnce) {
  Playground::Files files = one("function update() error('no') end");
  for (int i = 0; i < 20; ++i) files["scene.toml"] += object("b.lua");
  SceneFixture fixture(files);
  fixture.step();
  EXPECT_EQ(fixture.messages(),
            "b.lua:1: no\nb.lua:1: this has stopped 'object2' too; any further objects go unnamed\n");
}

TEST(Behaviour, KeepsWhatItMadeWhileLoadingHoweverMuchThatIs) {
  for (const int count : {10, 100, 2000}) {
    SceneFixture fixture(one("list = {} for i = 1, " + std::to_string(count) + R"( do list[i] = { tostring(i) } end
function update()
  for _ = 1, #list do list[#list + 1] = { tostring(#list + 1) } end
  collectgarbage()
  for i, item in ipairs(list) do assert(item[1] == tostring(i)) end
  body.teleport(#list, 0, 0)
end)"));
    ASSERT_TRUE(fixture.step(2)) << fixture.messages();
    EXPECT_EQ(fixture.position()[0], 4 * count);
  }
}

TEST(Focus, TrailsTheFollowedObjectAndCutsOnATeleport) {
  Playground::Files files =
      one("n = 0 function update() n = n + 1 if n == 1 then body.translate(6, 0, 0) end "
          "if n == 99 then body.teleport(0, 0, 50) end end");
  files["scene.toml"] += "[view]\nfollow = 'object1'";
  SceneFixture fixture(files);
  ASSERT_TRUE(fixture.step());
  EXPECT_THAT(fixture.scene().focus(0.5), IsAt({0.5, 0, 0}));
  fixture.step(97);
  EXPECT_THAT(fixture.scene().focus(1), IsAt({6, 0, 0}));
  fixture.step();
  EXPECT_THAT(fixture.scene().focus(0), IsAt({0, 0, 50}));
}

}  // namespace
}  // namespace polymote::test

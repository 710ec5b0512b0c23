// What scripts see in the interpreter, and how their mistakes are reported.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "lua/play.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;

TEST(Interpreter, TopLevelCodePrints) {
  const std::initializer_list<std::pair<const char*, const char*>> cases{
      {"print(1, 'a', nil, 2.5)", "1\ta\tnil\t2.5\n"},
      {"print(io, debug, package, dofile, loadfile, string.dump)", "nil\tnil\tnil\tnil\tnil\tnil\n"},
      {"print(os.time(), os.clock(), os.execute, os.getenv, os.exit, os.setlocale)", "0\t0.0\tnil\tnil\tnil\tnil\n"},
      {"print(load('return 1 + 1')(), load('return x', 'x', 't', { x = 3 })())", "2\t3\n"},
      {R"(print(load('\27Lua', 'x', 'b')))", "nil\tattempt to load a binary chunk (mode is 't')\n"},
      {"print(params.gain, fx.PI == math.pi, require('fx') == fx)", "1.5\ttrue\ttrue\n"},
      {"print(select('#', fx.hsv(0, 1, 1)), fx.clamp(5, 0, 1), fx.mix(2, 4, 0.5))", "3\t1.0\t3.0\n"},
      {"print(math.log(8, 2), math.log(1000, 10), math.log(1), math.atan(0, -1) == math.pi)", "3.0\t3.0\t0.0\ttrue\n"},
      {"print(math.random(4, 4), math.type(math.random(0)), math.floor(2.5), math.fmod(7, 2))", "4\tinteger\t2\t1\n"},
      {"print(coroutine.wrap(function() coroutine.yield(fx.mix(0, 2, 0.5)) end)())", "1.0\n"},
      {"print(pcall(fx.clamp, 1))", "false\twrong number of arguments (1); call fx.clamp(x, lo, hi)\n"},
  };
  for (const auto& [script, printed] : cases) EXPECT_EQ(play_lua(script, Tier::interpreted)->printed(), printed);
}

struct Mistake {
  const char* script;
  uint32_t line;
  const char* message;
};

const std::initializer_list<Mistake> mistakes{
    {"local a = 1\nlocal = 2", 2, "expected near '='"},
    {"\nerror('at the top')", 2, "at the top"},
    {"function update(p, dt)\n  p.szie = 1\nend", 2, "no field 'szie'; did you mean 'size'?"},
    {"function update(p, dt)\n  p.x = p.xv * dt\nend", 2, "did you mean 'vx'?"},
    {"function update(p, dt)\n  p.x = params.gian\nend", 2, "did you mean 'gain'?"},
    {"function update(p, dt)\n  p[1] = 1\nend", 2, "no field '1'"},
    {"function update(p, dt)\n  p.age = p.age + dt\nend", 2, "'age' is read-only"},
    {"function update(p, dt)\n  params.gain = 2\nend", 2, "'gain' is read-only"},
    {"function update(p, dt)\n  p.x = p.x + dt\n  p.x = nil\n  p.x = 1.0\nend", 3, "takes a number, not a nil"},
    {"function update(p, dt)\n  p.x = '1'\nend", 2, "takes a number, not a string"},
    {"function update(p, dt)\n  p.alive = 0\nend", 2, "takes a boolean, not a number"},
    {"local v = setmetatable({}, { __mul = function(a) return a end })\n"
     "function update(p, dt)\n  p.x = v * dt\n  p.x = dt\nend",
     3, "not a table"},
    {"function setup(e)\n  e.capacity = 1.5\nend", 2, "takes an integer"},
    {"function init(p) kept = p end\nfunction update(p)\n  p.x = kept.x\nend", 3, "only during its callback"},
    {"function update(p)\n  rawset(p, 'x', 'a')\nend", 2, "table expected, got Particle"},
    {"\nfunction update(p, dt, more) end", 2, "write function update(p, dt)"},
    {"\n\ntick = 0", 3, "'tick' is the name of a callback"},
    {"local function f() return 1 + f() end\nfunction update() f() end", 1, "stack overflow"},
    {"local t = setmetatable({}, { __index = function(t, k) return t[k] end })\nlocal _ = t.x", 1, "stack overflow"},
    {"function update(p)\n  p.x = math.sin()\nend", 2, "bad argument #1 to 'sin'"},
    {"function update(p)\n  p.x = math.random(2, 1)\nend", 2, "interval is empty"},
    {"function update(p)\n  p.x = fx.rand(1)\nend", 2, "fx.rand() or fx.rand(lo, hi)"},
    {"function update(p)\n  error({})\nend", 2, "raised a table"},
    {"local function check()\n  error('blame', 2)\nend\nfunction update()\n  check()\nend", 5, "blame"},
    {"local run = coroutine.wrap(function()\n  error('inside')\nend)\nrun()", 2, "inside"},
    {"\nload('error(\"made\")')()", 2, "made"},
    {"\nsetmetatable({}, { __gc = print })", 2, "__gc is not available"},
    {"\nrequire 'absent'", 2, "cannot load module 'absent'"},
    {"\nrequire '../outside'", 2, "in or below the script's folder"},
};

TEST(Interpreter, MistakesAreReportedAtTheirLine) {
  for (const Mistake& mistake : mistakes) {
    SCOPED_TRACE(mistake.script);
    const auto played = play_lua(mistake.script, Tier::interpreted);
    EXPECT_FALSE(played->step());
    const Diagnostic error = played->error().value_or(Diagnostic{});
    EXPECT_EQ(error.where.file, "main.lua");
    EXPECT_EQ(error.where.line, mistake.line);
    EXPECT_THAT(error.message, HasSubstr(mistake.message));
    EXPECT_THAT(error.message, Not(HasSubstr("main.lua")));
  }
}

TEST(Interpreter, WarnsOfACallbackThatIsLocal) {
  const auto played = play_lua("local function init() end\nlocal function update(p, dt)\nend", Tier::interpreted);
  EXPECT_TRUE(played->step());
  ASSERT_EQ(played->diagnostics().size(), 1U);
  EXPECT_EQ(played->diagnostics().front().where.line, 2U);
  EXPECT_THAT(played->diagnostics().front().message, HasSubstr("'update' is local"));
}

TEST(Interpreter, AnErrorInAHelperHasItsFileAndStack) {
  const std::string folder(70, 'f');  // more than Lua keeps of a name
  const auto played =
      play_lua("local deep = require '" + folder + ".deep'\nfunction update(p)\n  deep.fail()\nend", Tier::interpreted,
               {{folder + "/deep.lua", "return { fail = function()\n return 1 + {} end }"}});
  EXPECT_FALSE(played->step());
  const Diagnostic error = played->error().value_or(Diagnostic{});
  EXPECT_EQ(error.where.file, folder + "/deep.lua");
  EXPECT_EQ(error.where.line, 2U);
  EXPECT_THAT(error.stack, testing::ContainsRegex("deep.lua:2: in fail\n.*main.lua:3: in update"));
}

TEST(Interpreter, HelpersLoadOnceAndMayNotRequireThemselves) {
  const Playground::Files helpers{
      {"lib/init.lua", "print(...) return {}"}, {"a.lua", "require 'b'"}, {"b.lua", "\nrequire 'a'"}};
  EXPECT_EQ(play_lua("print(require 'lib' == require 'lib')", Tier::interpreted, helpers)->printed(), "lib\ntrue\n");
  const Diagnostic error = play_lua("require 'a'", Tier::interpreted, helpers)->error().value_or(Diagnostic{});
  EXPECT_EQ(error.where.file, "b.lua");
  EXPECT_THAT(error.message, HasSubstr("requires itself"));
}

TEST(Interpreter, PairsAndNextHaveOneFixedOrder) {
  const auto play = play_lua(R"(
    local t = { "a", "b", [9] = 1, [-1] = 1, [0] = 1, [0.5] = 1, [true] = 1, [false] = 1, z = 1, ab = 1, a = 1 }
    local function show(...)
      local keys = {}
      for key in ... do keys[#keys + 1] = tostring(key) end
      print(table.concat(keys, " "))
    end
    show(pairs(t))
    show(next, t)
    local step = pairs(t)
    print(step(t, "a"), (step({ 7 })))
    for key in pairs(t) do t[key], t.z = nil, nil; assert(key ~= "z") end
    print(next(t)))",
                             Tier::interpreted);
  const std::string order = "1 2 9 -1 0 0.5 false true a ab z\n";
  EXPECT_EQ(play->printed(), order + order + "ab\t1\nnil\n");
}

TEST(Interpreter, InstancesShareNoState) {
  const auto played = play_lua("local c = require 'counter'\nc.n = c.n + 1\nprint(c.n)", Tier::interpreted,
                               {{"counter.lua", "return { n = 0 }"}});
  const Instance second(played->effect(), 1);
  EXPECT_EQ(played->printed(), "1\n1\n");
}

TEST(Interpreter, FieldsAreFloat64UntilTheCallbackReturns) {
  // The first is given plain fields, and the second, which passes `p` on, checked ones.
  for (const std::string use : {"", "local _ = type(p)"}) {
    const auto played = play_lua("function update(p)\n" + use + R"(
      p.z = p.x - 0.1
      p.x = 0.1
      p.y = p.x - 0.1
      p.vx = 0
      p.vx = -p.vx
    end)",
                                 Tier::interpreted);
    ASSERT_TRUE(played->step(2));
    EXPECT_THAT(played->values("y"), Each(0.0F));
    EXPECT_THAT(played->values("z"), Each(static_cast<float>(double{0.1F} - 0.1)));
    EXPECT_TRUE(std::signbit(played->values("vx").front())) << "an integer became a float when it was assigned";
  }
}

TEST(Interpreter, AFieldSetOnlySometimesKeepsOtherParticlesValues) {
  const auto played = play_lua(R"(
    function init(p) p.x, p.y = p.id, p.id end
    function update(p) if p.id == 1 then p.x, p.y = 50.0, 60 end end)",
                               Tier::interpreted);
  ASSERT_TRUE(played->step(2));
  EXPECT_EQ(played->values("x")[1], 50);
  EXPECT_EQ(played->values("x")[2], 2);
  EXPECT_EQ(played->values("y")[1], 60);
  EXPECT_EQ(played->values("y")[2], 2);
}

TEST(Interpreter, ACallbackMayUseManyFields) {
  std::string attributes;
  std::string body;
  for (int i = 0; i < 64; ++i) {
    attributes += "a" + std::to_string(i) + " = 1.0\n";
    body += "p.a" + std::to_string(i) + " = p.a" + std::to_string(i) + " * 2\n";
  }
  Playground played({{"effect.toml", burst_effect("main.lua", 3, "[emitter.attributes]\n" + attributes)},
                     {"main.lua", "function update(p)\n" + body + "end"}},
                    Tier::interpreted);
  ASSERT_TRUE(played.step(2));
  EXPECT_THAT(played.values("a0"), Each(4.0F));
  EXPECT_THAT(played.values("a63"), Each(4.0F));
}

TEST(Interpreter, ACallbackMayBeReplacedAndAParamChanged) {
  const auto played = play_lua(R"(
    function update(p) p.x = p.x + params.gain end
    function tick(e) if e.time > 0.02 then update = function(p) p.y = p.x * 2 end end end)",
                               Tier::interpreted);
  ASSERT_TRUE(played->step());
  played->instance().set_param(0, 4);
  ASSERT_TRUE(played->step(2));
  EXPECT_THAT(played->values("y"), Each(11.0F));
}

TEST(Interpreter, MathRandomIsTheHostsGenerator) {
  const auto own = play_lua(R"(function init(p)
    math.randomseed(p.id)
    p.x, p.y, p.z = math.random(), math.random(6), math.random(-3, 3)
  end)",
                            Tier::interpreted);
  const auto host = play_lua(R"(function init(p)
    p.x, p.y, p.z = fx.rand(), 1 + math.floor(fx.rand() * 6), -3 + math.floor(fx.rand() * 7)
  end)",
                             Tier::interpreted);
  ASSERT_TRUE(own->step() && host->step());
  EXPECT_EQ(first_difference(*own, *host), "");
  EXPECT_NE(own->values("x")[0], own->values("x")[1]);
}

}  // namespace
}  // namespace polymote::test

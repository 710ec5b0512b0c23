// Callbacks that cannot be called, that are misnamed, or that repeat the host's work.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "authoring/shell_fixture.hpp"

namespace polymote {
namespace {

using test::Outcome;
using test::Playground;
using test::ShellFixture;
using testing::HasSubstr;
using testing::StartsWith;

const std::array<std::string, 3> extensions{".lua", ".as", ".py"};

/// An empty function, on the second line of a script.
std::string defining(const std::string& name, const std::string& extension) {
  if (extension == ".lua") return "-- " + name + " does it\nfunction " + name + "() end\n";
  if (extension == ".as") return "// " + name + " does it\nvoid " + name + "() {}\n";
  return "\ndef " + name + "():\n    '''" + name + "\n    " + name + " does it'''\n";
}

/// What `check` says of a script that two objects have as their behaviour, or that is a whole effect.
Outcome check(const std::string& extension, const std::string& text, bool as_behaviour = false) {
  const ShellFixture shell;
  shell.write("s" + extension, text);
  const std::string object = "[[object]]\nbehaviour = 's" + extension + "'\n";
  shell.write("scene.toml", object + object);
  return shell.type("polymote check " + (as_behaviour ? "scene.toml" : "s" + extension));
}

size_t count_of(const std::string& text, const std::string& word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(Signatures, AWrongOneIsAnErrorAtItsLine) {
  struct Case {
    const char* extension;
    const char* text;
    bool as_behaviour = false;
  };
  const std::vector<Case> cases{
      {".lua", "\nfunction update(self, p, dt) end"},
      {".lua", "\nfunction on_death(p, t) end"},
      {".lua", "\nupdate = 3"},
      {".lua", "\nfunction update(p, dt) end", true},
      {".as", "\nvoid update(Particle& p) {}"},
      {".as", "\nvoid update(double dt, Particle& p) {}"},
      {".as", "\nbool update(Particle& p, double dt) { return true; }"},
      {".as", "\nvoid start(double dt) {}", true},
      {".py", "\ndef update(p): pass"},
      {".py", "\ndef on_hit(p, normal): pass"},
      {".py", "\nasync def update(p, dt): pass"},
      {".py", "\ndef update(self, dt): pass", true},
  };
  for (const auto& [extension, text, as_behaviour] : cases) {
    SCOPED_TRACE(text);
    const Outcome outcome = check(extension, text, as_behaviour);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, StartsWith(std::string("s") + extension + ":2: error: "));
  }
  EXPECT_EQ(check(".lua", "function update(p) end function init() end function on_death(...) end").err, "");
}

TEST(NearMisses, GetOneWarningEach) {
  const std::vector<std::pair<std::string, std::string>> in_emitters{
      {"Update", "update"},     {"onHit", "on_hit"},     {"on_die", "on_death"}, {"OnDeath", "on_death"},
      {"udpate", "update"},     {"on_update", "update"}, {"initialize", "init"}, {"start", "setup"},
      {"on_collide", "on_hit"}, {"TICK", "tick"}};
  const std::vector<std::pair<std::string, std::string>> in_behaviours{
      {"Start", "start"}, {"Update", "update"}, {"setup", "start"}, {"tick", "update"}};
  for (const std::string& extension : extensions) {
    for (const bool as_behaviour : {false, true}) {
      const auto& misses = as_behaviour ? in_behaviours : in_emitters;
      std::string text;
      for (const auto& miss : misses) text += defining(miss.first, extension);
      const Outcome outcome = check(extension, text, as_behaviour);
      EXPECT_EQ(outcome.status, 0);
      EXPECT_THAT(outcome.err, StartsWith("s" + extension + ":2: warning: "));
      EXPECT_EQ(count_of(outcome.err, "warning"), misses.size()) << outcome.err;
      for (const auto& [name, meant] : misses) {
        EXPECT_THAT(outcome.err,
                    HasSubstr("'" + name + "' is not a callback, and nothing calls it; did you mean '" + meant + "'?"));
      }
    }
  }
  EXPECT_THAT(check(".lua", "local function Update(p, dt) end").err, HasSubstr("did you mean 'update'?"));
}

TEST(NearMisses, FunctionsThatAreUsedOrUnlikeAreLeftAlone) {
  EXPECT_EQ(
      check(".lua", "function Init() end\nInit()\nfunction spare() end\nfunction pick() end function tick() end").err,
      "");
  EXPECT_EQ(check(".lua", "function Step(p) end function Update(p) Step(p) end update = Update").err, "");
  EXPECT_EQ(check(".as", "void hit(Particle& p) {}\nvoid update(Particle& p, double dt) { hit(p); }").err, "");
  EXPECT_EQ(check(".py", "from random import *\ndef kill(p): pass\nFATES = [kill]").err, "");
  const Playground with_helper({{"effect.toml", test::burst_effect("s.lua", 1)},
                                {"s.lua", "require 'helper'"},
                                {"helper.lua", "function unit() end function bounce() end"}});
  EXPECT_THAT(with_helper.diagnostics(), testing::IsEmpty());
}

TEST(OnHit, WithNothingToHitGetsAWarning) {
  const ShellFixture shell;
  shell.write("s.lua", "\nfunction on_hit(p) end");
  shell.write("s.as", "\nvoid on_hit(Particle& p, double x, double y, double z) {}");
  shell.write("s.py", "\ndef on_hit(p, x, y, z): pass");
  for (const std::string& extension : extensions) {
    EXPECT_THAT(shell.type("polymote check s" + extension).err,
                StartsWith("s" + extension + ":2: warning: on_hit never"));
  }
  shell.write("floor.toml", "[[emitter]]\nscript = 's.lua'\ncolliders = [{ type = 'plane' }]");
  shell.write("wall.toml", "[[object]]\nsolid = true\neffects = [{ file = 's.lua' }]");
  EXPECT_EQ(shell.type("polymote check floor.toml; polymote check wall.toml").err, "");
}

/// The warnings that `update` gets in two instances of an effect, after a few steps.
std::vector<Diagnostic> warnings_of(const std::string& extension, const std::string& text, Tier tier,
                                    const std::string& more = "") {
  Playground playground(
      {{"effect.toml", "params.k = 0.9\n[[emitter]]\nrate = 120\nscript = 's" + extension + "'\n" + more},
       {"s" + extension, text}},
      tier);
  EXPECT_TRUE(playground.step(3)) << playground.error()->message;
  playground.restart({});
  playground.step(3);
  return playground.diagnostics();
}

std::string lua_update(const std::string& body) { return "\nfunction update(p, dt)\n" + body + "\nend"; }

TEST(DoubleMove, GetsOneLocatedWarningOnEveryTier) {
  const std::array<std::string, 3> scripts{lua_update("p.y = p.y + p.vy * dt"),
                                           "\nvoid update(Particle& p, double dt) {\n  p.y += p.vy * dt;\n}",
                                           "\ndef update(p, dt):\n    p.y += p.vy * dt"};
  std::vector<Tier> tiers = test::compiled_tiers();
  tiers.insert(tiers.end(), {Tier::interpreted, Tier::automatic});
  for (const Tier tier : tiers) {
    for (size_t language = 0; language < scripts.size(); ++language) {
      SCOPED_TRACE(extensions[language] + " " + std::string(name_of(tier)));
      const auto warnings = warnings_of(extensions[language], scripts[language], tier);
      ASSERT_EQ(warnings.size(), 1);
      EXPECT_EQ(warnings[0].severity, Severity::warning);
      EXPECT_EQ(warnings[0].where.line, 2);
      EXPECT_THAT(warnings[0].message, HasSubstr("adds p.vy * dt to p.y"));
      EXPECT_THAT(warnings_of(extensions[language], scripts[language], tier, "integrate = false"), testing::IsEmpty());
    }
  }
}

TEST(DoubleMove, IsFoundHoweverItIsWritten) {
  for (const char* body : {
           "p.vy = p.vy - 9.8 * dt; p.y = p.y + dt * p.vy",
           "p.y = p.y + p.vy * dt; p.vy = p.vy - 9.8 * dt",
           "p.vx = p.vx * params.k; p.x = p.x + p.vx * dt; p.vx = p.vx + dt",
           "p.vz = math.sin(p.age); p.z = p.z + p.vz * dt",
           "p.y = p.y + p.vy * dt - 4.9 * dt * dt",
           "local old = p.vy; p.vy = old - dt; p.y = p.y + (old + p.vy) / 2 * dt",
           "p.x = p.x + (p.vx + params.k) * dt",
           "p.x = (p.x + p.vx * dt) % 4",
           "p.vy = p.vy * params.k; p.y = p.y + p.vy * dt; if p.y < 0 then p.y, p.vy = 0, -p.vy end",
           "for _ = 1, 4 do p.vx = p.vx - p.x * dt / 4; p.x = p.x + p.vx * dt / 4 end",
           "local function move(at, v) return at + v * dt end; p.x = move(p.x, p.vx)",
           "p.x = p.x + p.vx * dt; print(p.x)",
           "count = (count or 0) + 1; p.x = p.x + p.vx * dt",
       }) {
    const auto warnings = warnings_of(".lua", lua_update(body), Tier::interpreted);
    EXPECT_EQ(warnings.size(), 1) << body;
  }
}

TEST(DoubleMove, NudgesAreLeftAlone) {
  for (const char* body : {
           "p.x = p.x + math.sin(p.age) * dt",
           "p.x = p.x + params.k * dt",
           "p.x = p.x + p.vx * dt * 0.1",
           "p.x = p.x + p.vx * dt * params.k",
           "p.x = p.x + p.vz * dt; p.z = p.z - p.vx * dt",
           "p.x = p.x - p.vx * dt",
           "p.x = p.x + (1 - p.x) * dt",
           "local gust = fx.noise(p.x, p.y, 0); p.vx = p.vx + gust; p.x = p.x + gust * dt",
           "if p.y + p.vy * dt < 0 then p.y, p.vy = 0, -p.vy end",
           "p.x = p.x + p.vx * dt; p.vx = 0",
           "p.size = p.size + p.vx * dt",
           "p.x = p.x + p.vx * dt * 0.1; print(p.x)",
       }) {
    EXPECT_THAT(warnings_of(".lua", lua_update(body), Tier::interpreted), testing::IsEmpty()) << body;
  }
  const std::string in_setup = "function setup(e) e.integrate = false end" + lua_update("p.x = p.x + p.vx * dt");
  EXPECT_THAT(warnings_of(".lua", in_setup, Tier::automatic), testing::IsEmpty());
}

}  // namespace
}  // namespace polymote

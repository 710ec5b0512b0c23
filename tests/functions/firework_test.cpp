// One effect that uses noise, requests, events and every particle callback, in each language and on each tier.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/bytes.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

using testing::_;
using testing::HasSubstr;
using testing::Pair;

Playground::Files firework(const std::string& extension, const std::string& script) {
  return {{"shell" + extension, script},
          {"effect.toml", fmt::format(R"(
    [[emitter]]
    name = "shells"
    script = "shell{}"
    rate = 60
    gravity = [0, -9.8, 0]
    colliders = [{{ type = "plane", normal = [0.1, 1, 0.2] }}]

    [[emitter]]
    name = "stars"
    rate = 0
    inherit = ["r", "g"]
    inherit_velocity = 0.5
  )",
                                      extension)}};
}

Playground::Files firework(const std::string& extension) {
  return firework(extension, bytes_of(extension == ".so" ? SHELL_LIBRARY : FIREWORK_FOLDER "/shell" + extension));
}

/// Plays a second, and gives its events.
std::vector<std::string> play(Playground& playground) {
  std::vector<std::string> events;
  for (int step = 0; step < 60 && playground.step(); ++step) {
    for (const Event& event : playground.instance().events()) {
      events.push_back(fmt::format("{}: {} at {}", step, event.name, fmt::join(event.position, " ")));
    }
  }
  EXPECT_EQ(playground.error().value_or(Diagnostic{}).message, "");
  return events;
}

std::vector<Tier> all_tiers() {
  std::vector<Tier> tiers = compiled_tiers();
  tiers.push_back(Tier::interpreted);
  return tiers;
}

TEST(Firework, IsTheSameInEveryLanguageAndOnEveryTier) {
  Playground reference(firework(".lua"), Tier::interpreted);
  const std::vector<std::string> events = play(reference);
  EXPECT_THAT(reference.event_counts(),
              testing::ElementsAre(Pair("bang", _), Pair("boom", _), Pair("launch", _), Pair("tap", _)));
  EXPECT_GT(reference.ids(1).size(), 100U);

  for (const std::string extension : {".lua", ".as", ".py", ".so"}) {
    for (const Tier tier : all_tiers()) {
      SCOPED_TRACE(fmt::format("{} on {}", extension, name_of(tier)));
      Playground playground(firework(extension), tier);
      EXPECT_EQ(play(playground), events);
      EXPECT_EQ(first_difference(reference, playground), "");
      for (const char* callback : {"init", "update", "on_hit", "on_death"}) {
        EXPECT_EQ(playground.status(callback).tier, extension == ".so" ? Tier::native : tier) << callback;
        EXPECT_EQ(playground.status(callback).replayed, 0U) << callback;
      }
    }
  }
}

TEST(Firework, ReplayedParticlesSendOnceAndInTheirPlace) {
  const std::vector<std::string> replaying{"for _ = 1, p.id % 3 do p.x = p.x + 1 fx.event('looped') end",
                                           "scratch = p.id p.x = scratch", "if p.id % 5 == 0 then print(p.id) end"};
  for (const std::string& middle : replaying) {
    const auto files = firework(".lua", "scratch = 0 function update(p) fx.event('before') fx.emit('stars', 1) " +
                                            middle + " fx.event('after') p.alive = p.age < 0.1 end");
    Playground reference(files, Tier::interpreted);
    const std::vector<std::string> events = play(reference);
    ASSERT_GT(events.size(), 100U);
    for (const Tier tier : compiled_tiers()) {
      SCOPED_TRACE(fmt::format("{} on {}", middle, name_of(tier)));
      Playground playground(files, tier);
      EXPECT_EQ(play(playground), events);
      EXPECT_EQ(first_difference(reference, playground), "");
      EXPECT_EQ(playground.status("update").tier, tier);
    }
  }
}

/// In each language, a script whose second line makes the call for the particle with id 3.
std::map<std::string, std::string> calling(const std::string& call) {
  return {{".lua", "function update(p, dt)\nif p.id == 3 then fx." + call + " end\nend"},
          {".as", "void update(Particle& p, double dt) {\nif (p.id == 3) fx::" + call + ";\n}"},
          {".py", "def update(p, dt):\n if p.id == 3: fx." + call}};
}

TEST(Firework, ABadRequestIsAnErrorAtItsLine) {
  const std::map<std::string, std::string> faults{{"emit('starz', 1)", "starz"},
                                                  {"emit('stars', p.size * 1e308 * 100)", "count"}};
  for (const auto& [call, message] : faults) {
    for (const auto& [extension, script] : calling(call)) {
      for (const Tier tier : all_tiers()) {
        SCOPED_TRACE(fmt::format("{} on {}", script, name_of(tier)));
        Playground playground(firework(extension, script), tier);
        EXPECT_FALSE(playground.step(9));
        const Diagnostic error = playground.error().value_or(Diagnostic{});
        EXPECT_THAT(error.message, HasSubstr(message));
        EXPECT_EQ(error.where.line, 2U);
      }
    }
  }
}

TEST(Firework, TopLevelCodeCannotSend) {
  const std::map<std::string, std::string> scripts{
      {".lua", "\nfx.emit('stars', 1)"},
      {".as", "int send() {\nfx::emit('stars', 1); return 0; }\nint sent = send();"},
      {".py", "\nfx.event('early')"}};
  for (const auto& [extension, script] : scripts) {
    const Diagnostic error = Playground(firework(extension, script)).error().value_or(Diagnostic{});
    EXPECT_THAT(error.message, HasSubstr("works only in a callback")) << script;
    EXPECT_EQ(error.where.line, 2U) << script;
  }
}

}  // namespace
}  // namespace polymote::test

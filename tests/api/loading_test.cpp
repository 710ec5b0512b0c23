// Files from the game's reader and from the disk; reloading; swapping languages; and what a play costs.
#include <gmock/gmock.h>
#include <malloc.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "api/game.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const Game::Files with_helpers{
    {"fx/a.toml", "[[emitter]]\nname = 'e'\nscript = 'code\\a.lua'\n" + three_for_ever},
    {"fx/code/a.lua", "\xEF\xBB\xBFlocal h = require 'lib.h'\r\nfunction update(p, dt) p.x = p.x + h.pace end"},
    {"fx/code/lib/h.lua", "return { pace = 2 }"},
    {"fx/code/a.as", "#include \"lib/h.as\"\nvoid update(Particle& p, double dt) { p.x += pace; }"},
    {"fx/code/lib/h.as", "const double pace = 2;"},
    {"fx/code/a.py", "import json\nfrom lib import h\nimport top\ndef update(p, dt):\n p.x += h.pace * top.one"},
    {"fx/code/lib/h.py", "pace = 2"},
    {"fx/code/top.py", "one = 1"}};

class EachLanguage : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Loading, EachLanguage, testing::Values("lua", "angelscript", "python"),
                         [](const auto& test) { return test.param; });

TEST_P(EachLanguage, TheGamesReaderSuppliesHelpersOnceForAllPlays) {
  Game game(with_helpers);
  const EffectId effect = game.host.load("fx/a.toml", {.language = GetParam()});
  game.files.clear();
  const size_t reads = game.reads;
  const InstanceId instance = game.host.play(effect);
  ASSERT_TRUE(game.run(3) && instance) << game.log;
  EXPECT_THAT(game.values(instance, "x"), ElementsAre(6, 6, 6));
  EXPECT_EQ(game.host.statistics(instance).value().emitters[0].language, GetParam());
  EXPECT_EQ(game.reads, reads);
}

TEST_P(EachLanguage, TheGalleryPlaysWithoutCompiling) {
  for (const std::string name : {"fountain", "fireworks", "explosion", "laser", "rain"}) {
    Host host({.threads = 1});
    const EffectId effect = host.load(POLYMOTE_EFFECT_DIR "/" + name + "/" + name + ".toml", {.language = GetParam()});
    const uint64_t compiled = host.statistics().kernels_compiled;
    ASSERT_GT(compiled, 0U) << host.last_error().report;
    const InstanceId instance = host.play(effect, {.seed = 99});
    for (int step = 0; step < 150; ++step) {
      ASSERT_TRUE(host.move(instance, {{step * 0.1, 0, 0}, {0, step * 0.01, 0, 1}}) && host.advance(frame));
    }
    EXPECT_EQ(host.statistics().kernels_compiled, compiled) << name;
  }
}

TEST(Loading, APlayOpensNothingOnTheDisk) {
  for (const char* language : {"lua", "angelscript", "python", "native"}) {
    const Folder folder;
    std::filesystem::copy(POLYMOTE_EFFECT_DIR "/fountain", folder.path());
    const int watcher = inotify_init1(IN_NONBLOCK);
    ASSERT_GE(inotify_add_watch(watcher, folder.path().c_str(), IN_OPEN | IN_ACCESS), 0);
    const auto saw_any = [&] {
      std::array<char, 1U << 16U> events{};
      return read(watcher, events.data(), events.size()) > 0;
    };
    Host host;
    const EffectId effect = host.load(folder.path() / "fountain.toml", {.language = language});
    EXPECT_TRUE(saw_any());
    for (int play = 0; play < 2; ++play) {
      const InstanceId instance = host.play(effect);
      EXPECT_TRUE(host.advance(0.1) && host.remove(instance)) << host.last_error().report;
    }
    EXPECT_FALSE(saw_any()) << language;
    close(watcher);
  }
}

TEST(Loading, AHundredThousandPlaysLeakNothing) {
#ifdef POLYMOTE_SANITIZE
  constexpr int plays = 2'000;  // LeakSanitizer does the counting
#else
  constexpr int plays = 100'000;
#endif
  Game game(one_emitter("capacity = 64\nbursts = [{ count = 5 }]\nrate = 60\nlifetime = 0.02",
                        "function init(p) p.vx = fx.rand() end\nfunction on_death(p) fx.event('gone') end"));
  const EffectId effect = game.host.load("fx/a.toml");
  const auto in_use_after = [&](int count) {
    for (int play = 0; play < count; ++play) {
      const InstanceId instance = game.host.play(effect);
      game.run(1);
      play % 2 == 0 ? game.host.stop(instance) : game.host.remove(instance);
    }
    game.run(3);
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  const size_t before = in_use_after(100);
  // The allocator's own cache counts as in use and holds up to 240 KB, but the smallest leak would be 32 bytes a play.
  EXPECT_LE(in_use_after(plays), before + 300'000);
  EXPECT_EQ(game.host.statistics().instances, 0U);
  EXPECT_EQ(game.log, "");
}

TEST(Loading, FaultsAreLocatedInTheGamesFiles) {
  const auto fault = [](Game::Files files, const LoadOptions& options = {}) {
    Game game(std::move(files));
    EXPECT_FALSE(game.host.load("fx/a.toml", options));
    EXPECT_EQ(game.host.statistics().effects, 0U);
    return game.host.last_error();
  };
  EXPECT_THAT(fault({}).report, HasSubstr("fx/a.toml: error: cannot read 'fx/a.toml': the program's file reader"));
  EXPECT_THAT(fault(one_emitter("raet = 1")).report, HasSubstr("3 | raet = 1"));
  EXPECT_THAT(fault(one_emitter("script = 'b.lua'")).report, HasSubstr("fx/a.toml:3: error: cannot read 'fx/b.lua'"));
  EXPECT_THAT(fault(one_emitter("", "\nx = = 1")).report, HasSubstr("fx/a.lua:2: error"));
  EXPECT_THAT(fault(one_emitter("", "\nvoid f() { a; b; }", "as")).report, HasSubstr("fx/a.as:2: error"));
  EXPECT_THAT(fault(one_emitter("", std::string(17 << 20, ' '))).text, HasSubstr("16 MiB"));
  EXPECT_EQ(fault(one_emitter("", "x = 1"), {.language = "cobol"}).code, ErrorCode::unknown_name);
  EXPECT_THAT(fault(one_emitter("", "n = 0\nfunction update(p) n = n + 1 end"), {.tier = TierChoice::vector}).text,
              HasSubstr("cannot run on the vector tier"));
}

TEST(Loading, AReaderThatThrowsGivesAnError) {
  Host host(
      {.read_file = [](const std::string&) -> std::optional<std::string> { throw std::runtime_error("bad pak"); }});
  EXPECT_FALSE(host.load("a.toml"));
  EXPECT_THAT(host.last_error().text, HasSubstr("bad pak"));
}

TEST(Loading, TheRehearsalIsUnseenAndItsFaultsWaitForARealPlay) {
  Game game(one_emitter("rate = 1", "print('top')\nfunction tick(e) print('tick') error('not yet') end"));
  const EffectId effect = game.host.load("fx/a.toml");
  EXPECT_TRUE(effect);
  EXPECT_EQ(game.log, "");
  game.host.play(effect);
  EXPECT_FALSE(game.run(1));
  EXPECT_EQ(game.printed, "top\ntick\n");
}

TEST(Reloading, InstancesKeepTheirParticlesAndABrokenFileChangesNothing) {
  Game game(with_helpers);
  const InstanceId first = game.start();
  game.run(1);
  const InstanceId second = game.host.play(game.effect);
  game.files["fx/code/lib/h.lua"] = "return { pace = ";
  EXPECT_FALSE(game.host.reload(game.effect));
  EXPECT_EQ(game.host.last_error().file, "fx/code/lib/h.lua");
  EXPECT_TRUE(game.host.play(game.effect));
  game.run(1);
  game.files["fx/code/lib/h.lua"] = "return { pace = 10 }";
  EXPECT_TRUE(game.host.reload(game.effect));
  game.run(1);
  EXPECT_THAT(game.values(first, "x"), ElementsAre(14, 14, 14));
  EXPECT_THAT(game.values(second, "x"), ElementsAre(12, 12, 12));
}

TEST(Reloading, AnUnchangedScriptKeepsItsStateAndAFailedOneStartsAgain) {
  Game game(one_emitter(three_for_ever,
                        "n = 0\nfunction tick() n = n + 1 assert(n < 4) end\nfunction update(p) p.x = n end"));
  const InstanceId instance = game.start("fx/a.toml", {.keep = true});
  game.run(2);
  game.files["fx/a.toml"] += "size = 2";
  EXPECT_TRUE(game.host.reload(game.effect));
  game.run(1);
  EXPECT_THAT(game.values(instance, "x"), Each(3));
  EXPECT_FALSE(game.run(1));
  EXPECT_TRUE(game.host.reload(game.effect) && game.run(1));
  EXPECT_THAT(game.values(instance, "x"), ElementsAre(1, 1, 1));
}

TEST(Swapping, TheFountainKeepsItsBitsThroughEveryLanguage) {
  Host host;
  const EffectId steady = host.load(POLYMOTE_EFFECT_DIR "/fountain/fountain.toml");
  const EffectId fickle = host.load(POLYMOTE_EFFECT_DIR "/fountain/fountain.toml");
  const std::array instances{host.play(steady, {.seed = 1}), host.play(fickle, {.seed = 1})};
  for (const char* language : {"python", "angelscript", "native", "lua"}) {
    ASSERT_TRUE(host.swap_language(fickle, language, "water")) << host.last_error().report;
    EXPECT_EQ(host.statistics(instances[1]).value().emitters[0].language, language);
    host.advance(0.21);
  }
  const auto heights = [&](InstanceId instance) {
    const std::span<const float> column = host.particles(instance, "water").value().column("y");
    return std::vector(column.begin(), column.end());
  };
  EXPECT_GT(heights(instances[0]).size(), 700U);
  EXPECT_EQ(heights(instances[0]), heights(instances[1]));
}

TEST(Swapping, AMissingTwinIsRefusedUntilItIsThereAndTheChoiceOutlivesAReload) {
  Game game(one_emitter(three_for_ever, "function update(p) p.x = 1 end"));
  const InstanceId instance = game.start();
  EXPECT_FALSE(game.host.swap_language(game.effect, "python"));
  EXPECT_THAT(game.host.last_error().text, HasSubstr("fx/a.py"));
  EXPECT_FALSE(game.host.swap_language(game.effect, "lua", "f"));
  EXPECT_EQ(game.code(), ErrorCode::unknown_name);
  game.files["fx/a.py"] = "def update(p, dt): p.x = 2";
  EXPECT_TRUE(game.host.swap_language(game.effect, "python") && game.host.reload(game.effect) && game.run(1));
  EXPECT_THAT(game.values(instance, "x"), ElementsAre(2, 2, 2));
}

}  // namespace
}  // namespace polymote::test

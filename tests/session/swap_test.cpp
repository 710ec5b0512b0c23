// Languages, tiers and keys that change while an effect plays.
#include <unistd.h>

#include <fstream>
#include <random>

#include "common/files/files.hpp"
#include "session/session_fixture.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::array languages{"lua", "angelscript", "python"};

TEST(Swaps, LeaveTheRunTheSameToTheBit) {
  SessionFixture plain(firework());
  SessionFixture swapped(firework());
  std::vector<Tier> tiers = compiled_tiers();
  tiers.insert(tiers.end(), {Tier::interpreted, Tier::automatic});
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const std::string language = languages.at(random() % languages.size());
    swapped.session().choose_language(swapped.owner("shell"), language);
    swapped.session().choose_tier(swapped.owner(round % 2 == 0 ? "shell" : "sparks"), tiers[random() % tiers.size()]);
    if (round % 5 == 0) {
      for (const auto& [name, text] : firework()) swapped.folder().write(name, text + std::string(round + 1, '\n'));
    }
    ASSERT_TRUE(swapped.session().refresh());
    ASSERT_EQ(swapped.emitter().info->language, language);
    const size_t steps = random() % 5;
    plain.step(steps);
    swapped.step(steps);
    ASSERT_EQ(swapped.everything(), plain.everything()) << "round " << round;
  }
  EXPECT_THAT(swapped.errors(), IsEmpty());
  EXPECT_GT(plain.session().scene().event_counts().at("spark"), 50U);
  EXPECT_EQ(swapped.session().scene().event_counts(), plain.session().scene().event_counts());
}

TEST(Swaps, ATierTakesEffectAndIsRefusedWhereItCannotRun) {
  SessionFixture fixture(
      {{"effect.toml",
        "[[emitter]]\nname = 'a'\nscript = 'a.lua'\nrate = 60\n[[emitter]]\nname = 'b'\nscript = 'b.lua'\nrate = 60"},
       {"a.lua", "function update(p) p.r = 0 end"},
       {"b.lua", "local n = 0\nfunction update(p) n = n + 1; p.r = n end"}});
  const auto tier_of = [&](const char* emitter) {
    return fixture.session().scene().instances()[0].callbacks(emitter).at(0).tier;
  };
  fixture.step(2);
  fixture.session().choose_tier(fixture.owner("a"), Tier::vector);
  ASSERT_TRUE(fixture.session().refresh());
  EXPECT_EQ(tier_of("a"), Tier::vector);

  fixture.session().choose_tier(fixture.owner("b"), Tier::vector);
  EXPECT_FALSE(fixture.session().refresh());
  EXPECT_THAT(fixture.errors(), ElementsAre(HasSubstr("b.lua:2: update cannot run on the vector tier")));
  EXPECT_EQ(fixture.session().scene().description().effects[0].emitters[1].tier, Tier::automatic);
  fixture.step();
  EXPECT_THAT(fixture.values(field::r, 1), ElementsAre(4, 5, 6)) << "its script has kept its state";
}

TEST(Swaps, OnlyLanguagesWithAScriptAreOfferedAndAnotherIsRefused) {
  SessionFixture fixture(firework());
  EXPECT_THAT(fixture.session().languages(fixture.owner("shell")), testing::UnorderedElementsAreArray(languages));
  EXPECT_THAT(fixture.session().languages(fixture.owner("sparks")), ElementsAre("lua"));
  fixture.session().choose_language(fixture.owner("sparks"), "python");
  EXPECT_FALSE(fixture.session().refresh());
  EXPECT_THAT(fixture.errors(), ElementsAre(HasSubstr("sparks.py")));
  EXPECT_TRUE(fixture.save("sparks.lua", ""));
  EXPECT_THAT(fixture.errors(), IsEmpty());
}

const std::string adjustable =
    "[params]\nred = { default = 1, max = 5 }\n[[emitter]]\nname = 'a'\nscript = 'a.lua'\nrate = 60 # slow\n";
const Playground::Files adjustable_files{{"effect.toml", adjustable},
                                         {"a.lua", "print('loaded')\nfunction update(p) p.r = params.red end"}};

TEST(Edits, TakeEffectWithoutLoadingAScriptOrLosingAParticle) {
  SessionFixture fixture(adjustable_files);
  fixture.step(10);
  fixture.set({"params", "red", "default"}, "5");
  fixture.set({"emitter", 0, "rate"}, "120");
  fixture.set({"emitter", 0, "gravity"}, "[0, -60, 0]");
  EXPECT_FALSE(fixture.set({"emitter", 0, "drag"}, "nan"));
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), testing::AllOf(SizeIs(12), Each(5)));
  EXPECT_EQ(fixture.values(field::vy).front(), -1);
  EXPECT_EQ(fixture.printed, "loaded\n");
}

TEST(Edits, OutlastASaveUnlessItChangesThatSetting) {
  SessionFixture fixture(adjustable_files);
  fixture.set({"emitter", 0, "rate"}, "120");
  fixture.set({"emitter", 0, "drag"}, "2");
  ASSERT_TRUE(fixture.save("effect.toml", adjustable + "drag = 3"));
  EXPECT_EQ(fixture.get({"emitter", 0, "rate"}), "120");
  EXPECT_EQ(fixture.get({"emitter", 0, "drag"}), "3");
  EXPECT_TRUE(fixture.session().has_unsaved());
}

TEST(Edits, AreSavedIntoTheFileUnlessItHasChanged) {
  SessionFixture fixture(adjustable_files);
  const std::filesystem::path file = fixture.folder().path() / "effect.toml";
  fixture.set({"emitter", 0, "rate"}, "120");
  ASSERT_TRUE(fixture.session().save());
  EXPECT_FALSE(fixture.session().has_unsaved());
  EXPECT_THAT(read_text(file), HasSubstr("rate = 120 # slow"));
  ASSERT_TRUE(fixture.session().refresh());

  fixture.set({"emitter", 0, "rate"}, "30");
  fixture.save("effect.toml", "half an edit");
  EXPECT_FALSE(fixture.session().save());
  EXPECT_EQ(read_text(file), "half an edit");
  EXPECT_TRUE(fixture.session().has_unsaved());
  fixture.step(10);
  EXPECT_THAT(fixture.values(field::r), SizeIs(5)) << "the edit plays while the file is broken";
}

TEST(Restarts, KeepTheChoicesAndRepeatTheRun) {
  SessionFixture fixture(firework());
  fixture.step(40);
  const std::vector<double> first_run = fixture.everything();
  fixture.session().choose_language(fixture.owner("shell"), "python");
  fixture.session().restart();
  ASSERT_TRUE(fixture.session().refresh());
  EXPECT_EQ(fixture.session().scene().steps(), 0U);
  fixture.step(40);
  EXPECT_STREQ(fixture.emitter().info->language, "python");
  EXPECT_EQ(fixture.everything(), first_run);
  const pm_emitter_status shell = fixture.emitter();
  EXPECT_THAT((std::array{shell.setup_seconds, shell.tick_seconds, shell.init_seconds, shell.update_seconds,
                          shell.on_hit_seconds, shell.on_death_seconds}),
              Each(testing::Gt(0)));
}

size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

#ifdef POLYMOTE_SANITIZE
constexpr bool holds_freed_memory = true;  // and looks for leaks itself
#else
constexpr bool holds_freed_memory = false;
#endif

TEST(Swaps, TwoThousandWithAThirdBrokenTakeNoMoreMemory) {
  SessionFixture fixture(firework());
  constexpr std::array scripts{"shell.lua", "shell.as", "shell.py"};
  size_t settled = 0;
  for (int round = 0; round < (holds_freed_memory ? 200 : 2000); ++round) {
    // By then Python's cache of 128 parsed sources is full.
    if (round == 700) settled = resident_bytes();
    const size_t language = round / 3 % languages.size();
    const std::string text = firework(2 + round * 0.001).at(scripts.at(language));
    const bool broken = round % 3 == 1;
    fixture.session().choose_language(fixture.owner("shell"), languages.at(language));
    fixture.save(scripts.at(language), broken ? text + "\n)(" : text);
    fixture.step(2);
    ASSERT_THAT(fixture.errors(), SizeIs(broken ? 1 : 0)) << round;
    ASSERT_STREQ(fixture.emitter().info->language, languages.at(language));
  }
  EXPECT_GT(fixture.emitter().alive, 0U);
  RecordProperty("growth", std::to_string(static_cast<int64_t>(resident_bytes() - settled)));
  EXPECT_TRUE(holds_freed_memory || resident_bytes() < settled + 5'000'000) << resident_bytes() - settled;
}

}  // namespace
}  // namespace polymote::test

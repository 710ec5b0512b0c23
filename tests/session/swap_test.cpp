// Languages, tiers and knobs that change while an effect plays.
#include <unistd.h>

#include <fstream>
#include <random>

#include "common/files/files.hpp"
#include "session/desk.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::array languages{"lua", "angelscript", "python"};

TEST(Swaps, LeaveTheRunTheSameToTheBit) {
  Desk plain(firework());
  Desk swapped(firework());
  std::vector<Tier> tiers = compiled_tiers();
  tiers.insert(tiers.end(), {Tier::interpreted, Tier::automatic});
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const std::string language = languages.at(random() % languages.size());
    swapped.session().choose_language(swapped.owner("shell"), language);
    swapped.session().choose_tier(swapped.owner(round % 2 == 0 ? "shell" : "sparks"), tiers[random() % tiers.size()]);
    if (round % 5 == 0) swapped.session().reload();
    ASSERT_TRUE(swapped.session().refresh());
    ASSERT_EQ(swapped.emitter().language, language);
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
  Desk desk(
      {{"effect.toml",
        "[[emitter]]\nname = 'a'\nscript = 'a.lua'\nrate = 60\n[[emitter]]\nname = 'b'\nscript = 'b.lua'\nrate = 60"},
       {"a.lua", "function update(p) p.r = 0 end"},
       {"b.lua", "local n = 0\nfunction update(p) n = n + 1; p.r = n end"}});
  const auto tier_of = [&](size_t emitter) {
    return desk.session().scene().effects()[0].instance.callbacks(emitter).at(0).tier;
  };
  desk.step(2);
  desk.session().choose_tier(desk.owner("a"), Tier::vector);
  ASSERT_TRUE(desk.session().refresh());
  EXPECT_EQ(tier_of(0), Tier::vector);

  desk.session().choose_tier(desk.owner("b"), Tier::vector);
  EXPECT_FALSE(desk.session().refresh());
  EXPECT_THAT(desk.errors(), ElementsAre(HasSubstr("b.lua:2: update cannot run on the vector tier")));
  EXPECT_EQ(desk.session().tier(desk.owner("b")), Tier::automatic);
  desk.step();
  EXPECT_THAT(desk.values(field::r, 1), ElementsAre(4, 5, 6)) << "its script has kept its state";
}

TEST(Swaps, OnlyLanguagesWithAScriptAreOfferedAndAnotherIsRefused) {
  Desk desk(firework());
  EXPECT_THAT(desk.session().languages(desk.owner("shell")), testing::UnorderedElementsAreArray(languages));
  EXPECT_THAT(desk.session().languages(desk.owner("sparks")), ElementsAre("lua"));
  desk.session().choose_language(desk.owner("sparks"), "python");
  EXPECT_FALSE(desk.session().refresh());
  EXPECT_THAT(desk.errors(), ElementsAre(HasSubstr("sparks.py")));
  desk.session().reload();
  EXPECT_TRUE(desk.session().refresh());
  EXPECT_THAT(desk.errors(), IsEmpty());
}

const std::string knobbed =
    "[params]\nred = { default = 1, max = 5 }\n[[emitter]]\nname = 'a'\nscript = 'a.lua'\nrate = 60 # slow\n";
const Playground::Files knobbed_files{{"effect.toml", knobbed},
                                      {"a.lua", "print('loaded')\nfunction update(p) p.r = params.red end"}};

TEST(Knobs, TakeEffectWithoutLoadingAScriptOrLosingAParticle) {
  Desk desk(knobbed_files);
  desk.step(10);
  desk.session().turn(desk.knob("", "red"), {9});
  desk.session().turn(desk.knob("a", "rate"), {120});
  desk.session().turn(desk.knob("a", "gravity"), {0, -60, 0});
  desk.session().turn(desk.knob("a", "drag"), {NAN});
  ASSERT_TRUE(desk.session().refresh());
  desk.step();
  EXPECT_THAT(desk.values(field::r), testing::AllOf(SizeIs(12), Each(5)));
  EXPECT_EQ(desk.values(field::vy).front(), -1);
  EXPECT_EQ(desk.printed, "loaded\n");
}

TEST(Knobs, OutlastASaveUnlessItChangesThatSetting) {
  Desk desk(knobbed_files);
  desk.session().turn(desk.knob("a", "rate"), {120});
  desk.session().turn(desk.knob("a", "drag"), {2});
  ASSERT_TRUE(desk.save("effect.toml", knobbed + "drag = 3"));
  EXPECT_EQ(desk.emitter().description.rate, 120);
  EXPECT_EQ(desk.emitter().description.drag, 3);
  EXPECT_TRUE(desk.session().has_unsaved());
}

TEST(Knobs, AreSavedIntoTheFileUnlessItHasChanged) {
  Desk desk(knobbed_files);
  const std::filesystem::path file = desk.folder().path() / "effect.toml";
  desk.session().turn(desk.knob("a", "rate"), {120});
  ASSERT_TRUE(desk.session().save());
  EXPECT_FALSE(desk.session().has_unsaved());
  EXPECT_THAT(read_text(file), HasSubstr("rate = 120 # slow"));
  ASSERT_TRUE(desk.session().refresh());

  desk.session().turn(desk.knob("a", "rate"), {30});
  desk.save("effect.toml", "half an edit");
  EXPECT_FALSE(desk.session().save());
  EXPECT_EQ(read_text(file), "half an edit");
  EXPECT_TRUE(desk.session().has_unsaved());
  EXPECT_EQ(desk.emitter().description.rate, 30);
}

TEST(Restarts, KeepTheChoicesAndRepeatTheRun) {
  Desk desk(firework());
  desk.step(40);
  const std::vector<double> first_run = desk.everything();
  desk.session().choose_language(desk.owner("shell"), "python");
  desk.session().restart();
  ASSERT_TRUE(desk.session().refresh());
  EXPECT_EQ(desk.session().scene().steps(), 0U);
  desk.step(40);
  EXPECT_EQ(desk.emitter().language, "python");
  EXPECT_EQ(desk.everything(), first_run);
  EXPECT_THAT(desk.emitter().seconds, Each(testing::Gt(0)));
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
  Desk desk(firework());
  constexpr std::array scripts{"shell.lua", "shell.as", "shell.py"};
  size_t settled = 0;
  for (int round = 0; round < (holds_freed_memory ? 200 : 2000); ++round) {
    // By then Python's cache of 128 parsed sources is full.
    if (round == 700) settled = resident_bytes();
    const size_t language = round / 3 % languages.size();
    const std::string text = firework(2 + round * 0.001).at(scripts.at(language));
    const bool broken = round % 3 == 1;
    desk.session().choose_language(desk.owner("shell"), languages.at(language));
    desk.save(scripts.at(language), broken ? text + "\n)(" : text);
    desk.step(2);
    ASSERT_THAT(desk.errors(), SizeIs(broken ? 1 : 0)) << round;
    ASSERT_EQ(desk.emitter().language, languages.at(language));
  }
  EXPECT_GT(desk.emitter().particles.size(), 0U);
  RecordProperty("growth", std::to_string(static_cast<int64_t>(resident_bytes() - settled)));
  EXPECT_TRUE(holds_freed_memory || resident_bytes() < settled + 5'000'000) << resident_bytes() - settled;
}

}  // namespace
}  // namespace polymote::test

// Files that are saved while an effect or a scene plays.
#include <fstream>

#include "session/desk.hpp"
#include "tools/scene/read_scene.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

const std::string head = "[[emitter]]\nname = 'a'\nscript = 'a.lua'\nlifetime = inf\n";
const std::string steady = head + "rate = 60\n";

std::string painting(int red) { return "function update(p) p.r = " + std::to_string(red) + " end"; }

TEST(Reloads, NoticeASaveInPlaceOrByRenameWhateverItsSizeAndTime) {
  Desk desk({{"effect.toml", steady}, {"a.lua", painting(1)}});
  const fs::path script = desk.folder().path() / "a.lua";
  const auto stamp = last_write_time(script);
  desk.step(3);
  EXPECT_FALSE(desk.session().refresh());

  std::ofstream(script) << painting(2);
  last_write_time(script, stamp);
  ASSERT_TRUE(desk.session().refresh());
  desk.step();
  EXPECT_THAT(desk.values(field::r), ElementsAre(2, 2, 2, 2));

  EXPECT_FALSE(desk.save("a.lua.new", painting(3)));
  rename(desk.folder().path() / "a.lua.new", script);
  ASSERT_TRUE(desk.session().refresh());
  desk.step();
  EXPECT_THAT(desk.values(field::r), AllOf(SizeIs(5), Each(3)));
}

TEST(Reloads, WaitUntilTheFileIsClosed) {
  Desk desk({{"effect.toml", steady}, {"a.lua", painting(1)}});
  std::ofstream half(desk.folder().path() / "a.lua");
  half << "function upd" << std::flush;
  EXPECT_FALSE(desk.session().refresh());
  EXPECT_THAT(desk.errors(), IsEmpty());
}

TEST(Reloads, FollowALinkAndAFolderThatIsReplaced) {
  Desk desk({{"effect.toml", steady}, {"a.lua", ""}, {"real/a.lua", painting(2)}});
  const fs::path& folder = desk.folder().path();
  create_symlink(folder / "real/a.lua", folder / "link");
  rename(folder / "link", folder / "a.lua");
  ASSERT_TRUE(desk.session().refresh());
  ASSERT_TRUE(desk.save("real/a.lua", painting(3)));
  remove_all(folder / "real");
  desk.folder().write("real/a.lua", painting(4));
  ASSERT_TRUE(desk.session().refresh());
  desk.step();
  EXPECT_THAT(desk.values(field::r), ElementsAre(4));
}

struct Language {
  std::string script;
  std::string helper;
  std::string text;
  std::string before_value;
  std::string after_value;
};

TEST(Reloads, TakeInAHelperInEachLanguage) {
  const Language languages[] = {
      {"a.lua", "lib/red.lua", "local red = require('lib.red')\nfunction update(p) p.r = red end", "return ", ""},
      {"a.as", "lib/red.as", "#include \"lib/red.as\"\nvoid update(Particle& p, double dt) { p.r = red; }",
       "const double red = ", ";"},
      {"a.py", "red.py", "import red\ndef update(p, dt): p.r = red.value", "value = ", ""}};
  for (const Language& language : languages) {
    const auto helper = [&](const std::string& value) { return language.before_value + value + language.after_value; };
    Desk desk({{"effect.toml", "[[emitter]]\nrate = 60\nscript = '" + language.script + "'"},
               {language.script, language.text},
               {language.helper, helper("1")}});
    desk.step();
    EXPECT_FALSE(desk.save(language.helper, helper("(")));
    EXPECT_THAT(desk.errors(), ElementsAre(StartsWith("red."))) << language.script;
    EXPECT_TRUE(desk.save(language.helper, helper("2")));
    desk.step();
    EXPECT_THAT(desk.values(field::r), ElementsAre(2, 2)) << language.script;
  }
}

TEST(Reloads, ABrokenSaveKeepsTheLastGoodVersionUntilAnyFileMendsIt) {
  Desk desk({{"effect.toml", steady}, {"a.lua", painting(1)}});
  EXPECT_FALSE(desk.save("a.lua", "\nfunction update(p) p.r = require('late') end end"));
  EXPECT_THAT(desk.errors(), ElementsAre(StartsWith("a.lua:2: ")));
  EXPECT_FALSE(desk.save("a.lua", "local red = require('late')\nfunction update(p) p.r = red end"));
  EXPECT_FALSE(desk.save("effect.toml", steady + "sise = 1"));
  EXPECT_THAT(desk.errors(), ElementsAre(StartsWith("effect.toml:6: ")));
  EXPECT_FALSE(desk.save("effect.toml", steady));
  desk.step(2);
  EXPECT_THAT(desk.values(field::r), ElementsAre(1, 1));

  EXPECT_TRUE(desk.save("late.lua", "return 7"));
  EXPECT_THAT(desk.errors(), IsEmpty());
  desk.step();
  EXPECT_THAT(desk.values(field::r), ElementsAre(7, 7, 7));
}

TEST(Reloads, ARunTimeErrorStopsOneEmitterUntilTheNextSave) {
  for (const std::string callback : {"update(p)", "init(p)", "tick(e) e.x = 0/0"}) {
    Desk desk({{"effect.toml", steady + "[[emitter]]\nname = 'b'\nrate = 60"}, {"a.lua", ""}});
    desk.step(5);
    ASSERT_TRUE(desk.save("a.lua", "function " + callback + "\nfx.emit('a', 7); error('oops') end"));
    desk.step(50);
    EXPECT_THAT(desk.errors(), ElementsAre("a.lua:2: oops"));
    EXPECT_TRUE(desk.emitter().failed);
    EXPECT_THAT(desk.values(field::r, 1), SizeIs(55));

    ASSERT_TRUE(desk.save("a.lua", painting(2)));
    desk.step();
    EXPECT_THAT(desk.errors(), IsEmpty());
    EXPECT_THAT(desk.values(field::r), AllOf(SizeIs(6), Each(2))) << callback << ": the missed births do not pile up";
  }
}

TEST(Reloads, OneThatIsAskedForInsideACallbackWaits) {
  Desk desk({{"effect.toml", steady}, {"a.lua", "function tick() print('tick') end"}});
  const Scene* const scene = &desk.session().scene();
  desk.on_print = [&] {
    desk.session().reload();
    EXPECT_FALSE(desk.session().refresh());
  };
  desk.step();
  EXPECT_EQ(desk.printed, "tick\n");
  EXPECT_EQ(&desk.session().scene(), scene);
  EXPECT_TRUE(desk.session().refresh());
}

TEST(Reloads, OnlyTheScriptsThatChangedLoseTheirState) {
  const std::string counter = "local n = 0\nfunction tick() n = n + 1 end\nfunction update(p) p.r = n end";
  Desk desk(
      {{"effect.toml", steady + "[[emitter]]\nscript = 'b.lua'\nrate = 60"}, {"a.lua", counter}, {"b.lua", counter}});
  desk.step(5);
  ASSERT_TRUE(desk.save("b.lua", counter));
  desk.step();
  EXPECT_THAT(desk.values(field::r, 0), Each(6));
  EXPECT_THAT(desk.values(field::r, 1), Each(1));
}

TEST(Reloads, AChangedSetupOrParamTakesEffect) {
  const std::string script = "local red = params.red\nfunction update(p) p.r = red end\nfunction setup(e) e.rate = ";
  Desk desk({{"effect.toml", "params = { red = 1 }\n" + head}, {"a.lua", script + "60 end"}});
  desk.step(2);
  ASSERT_TRUE(desk.save("a.lua", script + "180 end"));
  ASSERT_TRUE(desk.save("effect.toml", "params = { red = 4 }\n" + head));
  desk.step();
  EXPECT_THAT(desk.values(field::r), AllOf(SizeIs(5), Each(4)));
}

TEST(Reloads, LiveParticlesOutlastAnyCapacityAndKeepTheirAttributesByName) {
  Desk desk({{"effect.toml", steady + "capacity = 4\nattributes = { old = 1, heat = 2 }"}, {"a.lua", ""}});
  desk.step(6);
  ASSERT_TRUE(desk.save("effect.toml", steady + "capacity = 6\nattributes = { heat = 3, fresh = 4 }"));
  desk.step(6);
  EXPECT_THAT(desk.values(field::first_attribute), ElementsAre(2, 2, 2, 2, 3, 3));
  EXPECT_THAT(desk.values(field::first_attribute + 1), Each(4));
  ASSERT_TRUE(desk.save("effect.toml", steady + "capacity = 1\ntrail = {}"));
  desk.step(6);
  EXPECT_THAT(desk.values(field::r), SizeIs(6));
}

TEST(Reloads, AChangedScheduleOwesNothingForThePast) {
  Desk desk({{"effect.toml", steady + "duration = 0.5"}, {"a.lua", ""}});
  desk.step(60);
  ASSERT_TRUE(desk.save("effect.toml", "steps_per_second = 10\n[[emitter]]\nname = 'new'\nbursts = [{ count = 7 }]\n" +
                                           steady + "bursts = [{ count = 1000 }, { count = 100, every = 0.25 }]"));
  desk.step();
  EXPECT_THAT(desk.values(field::r, 0), SizeIs(7));
  EXPECT_THAT(desk.values(field::r, 1), SizeIs(30 + 100 + 6));
  EXPECT_DOUBLE_EQ(desk.session().scene().time(), 1.1);
}

TEST(Reloads, WhoeverDrawsTheSceneCanRefuseIt) {
  Desk desk({{"effect.toml", steady + "shader = 'a.frag'"}, {"a.lua", painting(1)}, {"a.frag", ""}});
  desk.session().before_replacing = [](Scene&, bool files_changed) {
    EXPECT_TRUE(files_changed);
    throw Error({"a.frag", 3}, "no");
  };
  EXPECT_FALSE(desk.save("a.frag", "?"));
  desk.step();
  EXPECT_THAT(desk.errors(), ElementsAre("a.frag:3: no"));
  EXPECT_THAT(desk.values(field::r), ElementsAre(1));
}

TEST(Reloads, OpeningAnotherFileKeepsTheFirstIfItFails) {
  Desk desk({{"effect.toml", steady}, {"a.lua", painting(1)}, {"other/b.lua", "?"}});
  const auto other = [&](Plugins&) { return read_scene(desk.folder().path() / "other/b.lua"); };
  desk.session().open(other);
  EXPECT_FALSE(desk.session().refresh());
  EXPECT_EQ(desk.emitter().description.name, "a");
  desk.save("other/b.lua", painting(2));
  desk.session().open(other);
  EXPECT_TRUE(desk.session().refresh());
  EXPECT_TRUE(desk.save("other/b.lua", painting(3)));
  desk.step();
  EXPECT_THAT(desk.values(field::r), ElementsAre(3, 3));
}

const std::string yard = R"([[object]]
name = "cart"
behaviour = "cart.lua"
effects = [{ name = "smoke", file = "smoke.toml" }]
)";
const Playground::Files yard_files{{"effect.toml", yard},
                                   {"cart.lua",
                                    "local speed = 0\nfunction start() body.teleport(0, 5, 0) end\nfunction update() "
                                    "speed = speed + 1; body.translate(speed, 0, 0) end"},
                                   {"smoke.toml", "[[emitter]]\nrate = 60"}};

Vector cart(Desk& desk) { return desk.session().scene().objects().front().body.pose().position; }

TEST(SceneReloads, ObjectsKeepTheirPlacesScriptsAndParticles) {
  Desk desk(yard_files);
  desk.step(2);
  ASSERT_TRUE(desk.save("effect.toml", yard + "[[object]]\nname = 'wall'\nsolid = true\nposition = [0, 0, 9]"));
  ASSERT_TRUE(desk.save("smoke.toml", "[[emitter]]\nrate = 60\nsize = 2"));
  desk.step();
  EXPECT_THAT(cart(desk), ElementsAre(6, 5, 0));
  EXPECT_THAT(desk.values(field::x), ElementsAre(0, 1, 3));
  EXPECT_THAT(desk.values(field::size), ElementsAre(0.1F, 0.1F, 2));
}

TEST(SceneReloads, ANewBehaviourStartsWithoutMovingItsObjectButANewPositionDoes) {
  Desk desk(yard_files);
  desk.step(2);
  EXPECT_FALSE(desk.save("cart.lua", "function start("));
  desk.step();
  ASSERT_TRUE(desk.save("cart.lua", yard_files.at("cart.lua")));
  desk.step();
  EXPECT_THAT(cart(desk), ElementsAre(7, 5, 0));
  ASSERT_TRUE(desk.save("effect.toml", yard + "position = [0, 0, -4]"));
  desk.step();
  EXPECT_THAT(cart(desk), ElementsAre(2, 0, -4));
  EXPECT_THAT(desk.values(field::z), ElementsAre(0, 0, 0, 0, -4));
}

TEST(SceneReloads, GoingBackTwiceStillReplaysTheWholeDrive) {
  Desk desk(yard_files);
  ASSERT_TRUE(desk.save("cart.lua", "function update() if keys.held('up') then body.translate(1, 0, 0) end end"));
  desk.step(5);
  desk.session().scene().keyboard().change(key_named("up").value(), true);
  desk.step(3);
  for (const size_t steps : {2, 8}) {
    desk.session().restart(true);
    ASSERT_TRUE(desk.session().refresh());
    desk.step(steps);
  }
  EXPECT_THAT(cart(desk), ElementsAre(3, 0, 0));
}

TEST(SceneReloads, AStoppedBehaviourIsRevivedByASave) {
  Desk desk(yard_files);
  ASSERT_TRUE(desk.save("cart.lua", "function update() keys.held('spcae') end"));
  desk.step(2);
  EXPECT_THAT(desk.errors(), ElementsAre(HasSubstr("did you mean 'space'")));
  ASSERT_TRUE(desk.save("cart.lua", "function update() body.translate(1, 0, 0) end"));
  desk.step();
  EXPECT_THAT(desk.errors(), IsEmpty());
  EXPECT_THAT(cart(desk), ElementsAre(1, 5, 0));
}

}  // namespace
}  // namespace polymote::test

// Files that are saved while an effect or a scene plays.
#include <fstream>

#include "session/session_fixture.hpp"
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
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", painting(1)}});
  const fs::path script = fixture.folder().path() / "a.lua";
  const auto stamp = last_write_time(script);
  fixture.step(3);
  EXPECT_FALSE(fixture.session().refresh());

  std::ofstream(script) << painting(2);
  last_write_time(script, stamp);
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), ElementsAre(2, 2, 2, 2));

  EXPECT_FALSE(fixture.save("a.lua.new", painting(3)));
  rename(fixture.folder().path() / "a.lua.new", script);
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), AllOf(SizeIs(5), Each(3)));
}

TEST(Reloads, WaitUntilTheFileIsClosed) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", painting(1)}});
  std::ofstream half(fixture.folder().path() / "a.lua");
  half << "function upd" << std::flush;
  EXPECT_FALSE(fixture.session().refresh());
  EXPECT_THAT(fixture.errors(), IsEmpty());
}

TEST(Reloads, FollowALinkAndAFolderThatIsReplaced) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", ""}, {"real/a.lua", painting(2)}});
  const fs::path& folder = fixture.folder().path();
  create_symlink(folder / "real/a.lua", folder / "link");
  rename(folder / "link", folder / "a.lua");
  ASSERT_TRUE(fixture.session().refresh());
  ASSERT_TRUE(fixture.save("real/a.lua", painting(3)));
  remove_all(folder / "real");
  fixture.folder().write("real/a.lua", painting(4));
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), ElementsAre(4));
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
    SessionFixture fixture({{"effect.toml", "[[emitter]]\nrate = 60\nscript = '" + language.script + "'"},
                            {language.script, language.text},
                            {language.helper, helper("1")}});
    fixture.step();
    EXPECT_FALSE(fixture.save(language.helper, helper("(")));
    EXPECT_THAT(fixture.errors(), ElementsAre(StartsWith("red."))) << language.script;
    EXPECT_TRUE(fixture.save(language.helper, helper("2")));
    fixture.step();
    EXPECT_THAT(fixture.values(field::r), ElementsAre(2, 2)) << language.script;
  }
}

TEST(Reloads, ABrokenSaveKeepsTheLastGoodVersionUntilAnyFileMendsIt) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", painting(1)}});
  EXPECT_FALSE(fixture.save("a.lua", "\nfunction update(p) p.r = require('late') end end"));
  EXPECT_THAT(fixture.errors(), ElementsAre(StartsWith("a.lua:2: ")));
  EXPECT_FALSE(fixture.save("a.lua", "local red = require('late')\nfunction update(p) p.r = red end"));
  EXPECT_FALSE(fixture.save("effect.toml", steady + "sise = 1"));
  EXPECT_THAT(fixture.errors(), ElementsAre(StartsWith("effect.toml:6: ")));
  EXPECT_FALSE(fixture.save("effect.toml", steady));
  fixture.step(2);
  EXPECT_THAT(fixture.values(field::r), ElementsAre(1, 1));

  EXPECT_TRUE(fixture.save("late.lua", "return 7"));
  EXPECT_THAT(fixture.errors(), IsEmpty());
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), ElementsAre(7, 7, 7));
}

TEST(Reloads, ARunTimeErrorStopsOneEmitterUntilTheNextSave) {
  for (const std::string callback : {"update(p)", "init(p)", "tick(e) e.x = 0/0"}) {
    SessionFixture fixture({{"effect.toml", steady + "[[emitter]]\nname = 'b'\nrate = 60"}, {"a.lua", ""}});
    fixture.step(5);
    ASSERT_TRUE(fixture.save("a.lua", "function " + callback + "\nfx.emit('a', 7); error('oops') end"));
    fixture.step(50);
    EXPECT_THAT(fixture.errors(), ElementsAre("a.lua:2: oops"));
    EXPECT_TRUE(fixture.emitter().failed);
    EXPECT_THAT(fixture.values(field::r, 1), SizeIs(55));

    ASSERT_TRUE(fixture.save("a.lua", painting(2)));
    fixture.step();
    EXPECT_THAT(fixture.errors(), IsEmpty());
    EXPECT_THAT(fixture.values(field::r), AllOf(SizeIs(6), Each(2)))
        << callback << ": the missed births do not pile up";
  }
}

TEST(Reloads, OneThatIsAskedForInsideACallbackWaits) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", "function tick() print('tick') end"}});
  const Scene* const scene = &fixture.session().scene();
  fixture.on_print = [&] {
    fixture.session().restart();
    EXPECT_FALSE(fixture.session().refresh());
  };
  fixture.step();
  EXPECT_EQ(fixture.printed, "tick\n");
  EXPECT_EQ(&fixture.session().scene(), scene);
  EXPECT_TRUE(fixture.session().refresh());
}

TEST(Reloads, OnlyTheScriptsThatChangedLoseTheirState) {
  const std::string counter = "local n = 0\nfunction tick() n = n + 1 end\nfunction update(p) p.r = n end";
  SessionFixture fixture(
      {{"effect.toml", steady + "[[emitter]]\nscript = 'b.lua'\nrate = 60"}, {"a.lua", counter}, {"b.lua", counter}});
  fixture.step(5);
  ASSERT_TRUE(fixture.save("a.lua", counter));  // the same bytes are no change
  ASSERT_TRUE(fixture.save("b.lua", counter + "\n"));
  fixture.step();
  EXPECT_THAT(fixture.values(field::r, 0), Each(6));
  EXPECT_THAT(fixture.values(field::r, 1), Each(1));
}

TEST(Reloads, AChangedSetupOrParamTakesEffect) {
  const std::string script = "local red = params.red\nfunction update(p) p.r = red end\nfunction setup(e) e.rate = ";
  SessionFixture fixture({{"effect.toml", "params = { red = 1 }\n" + head}, {"a.lua", script + "60 end"}});
  fixture.step(2);
  ASSERT_TRUE(fixture.save("a.lua", script + "180 end"));
  ASSERT_TRUE(fixture.save("effect.toml", "params = { red = 4 }\n" + head));
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), AllOf(SizeIs(5), Each(4)));
}

TEST(Reloads, LiveParticlesOutlastAnyCapacityAndKeepTheirAttributesByName) {
  SessionFixture fixture({{"effect.toml", steady + "capacity = 4\nattributes = { old = 1, heat = 2 }"}, {"a.lua", ""}});
  fixture.step(6);
  ASSERT_TRUE(fixture.save("effect.toml", steady + "capacity = 6\nattributes = { heat = 3, fresh = 4 }"));
  fixture.step(6);
  EXPECT_THAT(fixture.values(field::first_attribute), ElementsAre(2, 2, 2, 2, 3, 3));
  EXPECT_THAT(fixture.values(field::first_attribute + 1), Each(4));
  ASSERT_TRUE(fixture.save("effect.toml", steady + "capacity = 1\ntrail = {}"));
  fixture.step(6);
  EXPECT_THAT(fixture.values(field::r), SizeIs(6));
}

TEST(Reloads, AChangedScheduleOwesNothingForThePast) {
  SessionFixture fixture({{"effect.toml", steady + "duration = 0.5"}, {"a.lua", ""}});
  fixture.step(60);
  ASSERT_TRUE(
      fixture.save("effect.toml", "steps_per_second = 10\n[[emitter]]\nname = 'new'\nbursts = [{ count = 7 }]\n" +
                                      steady + "bursts = [{ count = 1000 }, { count = 100, every = 0.25 }]"));
  fixture.step();
  EXPECT_THAT(fixture.values(field::r, 0), SizeIs(7));
  EXPECT_THAT(fixture.values(field::r, 1), SizeIs(30 + 100 + 6));
  EXPECT_DOUBLE_EQ(fixture.session().scene().time(), 1.1);
}

TEST(Reloads, WhoeverDrawsTheSceneCanRefuseIt) {
  SessionFixture fixture({{"effect.toml", steady + "shader = 'a.frag'"}, {"a.lua", painting(1)}, {"a.frag", ""}});
  fixture.session().before_replacing = [](Scene&, bool files_changed) {
    EXPECT_TRUE(files_changed);
    throw Error({"a.frag", 3}, "no");
  };
  EXPECT_FALSE(fixture.save("a.frag", "?"));
  fixture.step();
  EXPECT_THAT(fixture.errors(), ElementsAre("a.frag:3: no"));
  EXPECT_THAT(fixture.values(field::r), ElementsAre(1));
}

TEST(Reloads, OpeningAnotherFileKeepsTheFirstIfItFails) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", painting(1)}, {"other/b.lua", "?"}});
  const auto other = [&](Client&) { return read_scene(fixture.folder().path() / "other/b.lua"); };
  fixture.session().open(other);
  EXPECT_FALSE(fixture.session().refresh());
  EXPECT_STREQ(fixture.emitter().info->name, "a");
  fixture.save("other/b.lua", painting(2));
  fixture.session().open(other);
  EXPECT_TRUE(fixture.session().refresh());
  EXPECT_TRUE(fixture.save("other/b.lua", painting(3)));
  fixture.step();
  EXPECT_THAT(fixture.values(field::r), ElementsAre(3, 3));
}

const std::string cart_scene = R"([[object]]
name = "cart"
behaviour = "cart.lua"
effects = [{ name = "smoke", file = "smoke.toml" }]
)";
const Playground::Files cart_files{{"effect.toml", cart_scene},
                                   {"cart.lua",
                                    "local speed = 0\nfunction start() body.teleport(0, 5, 0) end\nfunction update() "
                                    "speed = speed + 1; body.translate(speed, 0, 0) end"},
                                   {"smoke.toml", "[[emitter]]\nrate = 60"}};

Vector cart(SessionFixture& fixture) { return fixture.session().scene().objects().front().body.pose().position; }

TEST(SceneReloads, ObjectsKeepTheirPlacesScriptsAndParticles) {
  SessionFixture fixture(cart_files);
  fixture.step(2);
  ASSERT_TRUE(
      fixture.save("effect.toml", cart_scene + "[[object]]\nname = 'wall'\nsolid = true\nposition = [0, 0, 9]"));
  ASSERT_TRUE(fixture.save("smoke.toml", "[[emitter]]\nrate = 60\nsize = 2"));
  fixture.step();
  EXPECT_THAT(cart(fixture), ElementsAre(6, 5, 0));
  EXPECT_THAT(fixture.values(field::x), ElementsAre(0, 1, 3));
  EXPECT_THAT(fixture.values(field::size), ElementsAre(0.1F, 0.1F, 2));
}

TEST(SceneReloads, AnAttachmentsEditsTakeEffectAndItsParamsOutlastTheEffectsDefaults) {
  const auto scene = [](const std::string& keys) { return "[[object]]\neffects = [{ file = 'e.toml'" + keys + " }]"; };
  const auto effect = [](const std::string& k) {
    return "params.k = " + k + "\n[[emitter]]\nscript = 'e.lua'\nbursts = [{ count = 1 }]";
  };
  SessionFixture fixture({{"effect.toml", scene(", params = { k = 2 }")},
                          {"e.toml", effect("1")},
                          {"e.lua", "function update(p) p.size = params.k end"}});
  const auto size_after = [&](const std::string& name, const std::string& text) {
    EXPECT_TRUE(fixture.save(name, text));
    fixture.step();
    return fixture.values(field::size).at(0);
  };
  fixture.step();
  EXPECT_EQ(size_after("e.toml", effect("5")), 2);
  EXPECT_EQ(size_after("effect.toml", scene(", scale = 10, params = { k = 3 }")), 30);
  fixture.document().set(fixture.folder().path() / "e.toml", {"params", "k"}, number_value(4));
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_THAT(fixture.values(field::size), ElementsAre(30));
  EXPECT_EQ(size_after("effect.toml", scene("")), 4);
}

TEST(SceneReloads, ANewBehaviourStartsWithoutMovingItsObjectButANewPositionDoes) {
  SessionFixture fixture(cart_files);
  fixture.step(2);
  EXPECT_FALSE(fixture.save("cart.lua", "function start("));
  fixture.step();
  ASSERT_TRUE(fixture.save("cart.lua", cart_files.at("cart.lua") + "\n"));
  fixture.step();
  EXPECT_THAT(cart(fixture), ElementsAre(7, 5, 0));
  ASSERT_TRUE(fixture.save("effect.toml", cart_scene + "position = [0, 0, -4]"));
  fixture.step();
  EXPECT_THAT(cart(fixture), ElementsAre(2, 0, -4));
  EXPECT_THAT(fixture.values(field::z), ElementsAre(0, 0, 0, 0, -4));
}

TEST(SceneReloads, GoingBackTwiceStillReplaysTheWholeDrive) {
  SessionFixture fixture(cart_files);
  ASSERT_TRUE(fixture.save("cart.lua", "function update() if keys.held('up') then body.translate(1, 0, 0) end end"));
  fixture.step(5);
  fixture.session().scene().keyboard().change(key_named("up").value(), true);
  fixture.step(3);
  for (const size_t steps : {2, 8}) {
    ASSERT_TRUE(fixture.session().seek(0, [] { return true; }));
    fixture.step(steps);
  }
  EXPECT_THAT(cart(fixture), ElementsAre(3, 0, 0));
}

TEST(SceneReloads, ARestartUsesTheLastGoodFilesWhileSavedOnesAreBroken) {
  for (const char* broken : {"a.lua", "cart.lua", "smoke.toml", "effect.toml"}) {
    Playground::Files files = cart_files;
    files["smoke.toml"] = steady;
    files["a.lua"] = painting(7);
    SessionFixture fixture(files);
    fixture.step(5);
    EXPECT_FALSE(fixture.save(broken, "("));
    fixture.session().restart();
    ASSERT_TRUE(fixture.session().refresh()) << broken;
    fixture.step(2);
    EXPECT_THAT(cart(fixture), ElementsAre(3, 5, 0));
    EXPECT_THAT(fixture.values(field::r), ElementsAre(7, 7));
    EXPECT_THAT(fixture.errors(), ElementsAre(StartsWith(broken)));
  }
}

TEST(SceneReloads, AnErrorQuotesTheLineThatRanAndNotALaterSave) {
  SessionFixture fixture({{"effect.toml", steady}, {"a.lua", "function tick() error('old') end"}});
  EXPECT_FALSE(fixture.save("a.lua", "("));
  fixture.step();
  EXPECT_THAT(to_string(fixture.session().errors().at(1)), HasSubstr("1 | function tick() error('old') end"));
}

TEST(SceneReloads, AStoppedBehaviourIsRevivedByASave) {
  SessionFixture fixture(cart_files);
  ASSERT_TRUE(fixture.save("cart.lua", "function update() keys.held('spcae') end"));
  fixture.step(2);
  EXPECT_THAT(fixture.errors(), ElementsAre(HasSubstr("did you mean 'space'")));
  ASSERT_TRUE(fixture.save("cart.lua", "function update() body.translate(1, 0, 0) end"));
  fixture.step();
  EXPECT_THAT(fixture.errors(), IsEmpty());
  EXPECT_THAT(cart(fixture), ElementsAre(1, 5, 0));
}

}  // namespace
}  // namespace polymote::test

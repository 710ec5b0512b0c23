// Editing an effect's keys and emitters, undoing that, and saving it.
#include "common/files/files.hpp"
#include "session/session_fixture.hpp"
#include "tools/scene/read_scene.hpp"
#include "tools/session/effect_edits.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Playground::Files effect_of(const std::string& text) { return {{"effect.toml", text}}; }

TEST(Documents, GiveTheReadersDefaultsAndWhatIsWritten) {
  SessionFixture fixture(
      effect_of("params.r = 2\n[[emitter]]\nshape = { type = 'ring', radius = '$r' }\nsize = [1, '$r']"));
  EXPECT_EQ(fixture.get({"emitter", 0, "shape", "radius"}), R"("$r")");
  EXPECT_EQ(fixture.get({"emitter", 0, "shape", "width"}), "0");
  EXPECT_EQ(fixture.get({"emitter", 0, "size"}), R"([1, "$r"])");
  EXPECT_EQ(fixture.get({"emitter", 0, "lifetime"}), "2");
  EXPECT_EQ(fixture.get({"emitter", 0, "blend"}), R"("alpha")");
  EXPECT_EQ(fixture.get({"view", "bloom"}), "0");
  EXPECT_EQ(fixture.get({"view", "horizon"}), fixture.get({"view", "background"}));
  EXPECT_FALSE(fixture.document().get(fixture.file(), {"emitter", 0, "shape", "surface"}));
  EXPECT_TRUE(fixture.document().key(fixture.file(), {"emitter", 0, "rate"})->can_follow_param);
  EXPECT_FALSE(fixture.document().key(fixture.file(), {"emitter", 0, "capacity"})->can_follow_param);
}

void find_formless(const KeyInfo& key, const std::string& path, std::set<std::string>& formless, size_t& count) {
  ++count;
  const bool needs_example = key.holds != Holds::one || (key.form == Form::table && !key.value);
  if (key.form == Form::unknown || (needs_example && key.examples.empty() && key.name != "emitter"))
    formless.insert(path);
  for (const KeyInfo& inner : key.keys) find_formless(inner, path + '/' + inner.name, formless, count);
}

/// Adds each table and entry, and chooses each word, as the panel's widgets do. A reader asks for some keys only then.
class KeyExplorer {
 public:
  explicit KeyExplorer(SessionFixture& fixture) : fixture_(fixture) {}

  void explore(const KeyPath& table) {
    const auto draft = fixture_.document().draft(fixture_.file());
    find_formless(draft->keys, "", formless, count);
    for (const KeyInfo& key : key_at(draft->keys, table)->keys) {
      const KeyPath path = table / key.name;
      for (const std::string& example : key.holds != Holds::one || key.form == Form::table ? key.examples : Texts()) {
        Setting value = parse_value(example);
        if (Setting* const name = member_of(value, "emitter")) name->text = "emitter";
        const KeyPath entry = key.holds == Holds::list ? path / 0 : key.holds == Holds::map ? path / "added" : path;
        try_value(entry, value, [&] { explore(entry); });
      }
      for (const std::string& word : key.holds == Holds::one ? key.words : Texts()) {
        if (key.name != "tier") try_value(path, string_value(word), [] {});
      }
    }
  }

  std::set<std::string> formless;
  size_t count = 0;

 private:
  using Texts = std::vector<std::string>;

  void try_value(const KeyPath& path, const Setting& value, const std::function<void()>& then) {
    Document& document = fixture_.document();
    const uint64_t revision = document.revision();
    const std::string before = fixture_.text();
    EXPECT_TRUE(document.set(fixture_.file(), path, value)) << spelt(value) << ": " << document.refusal()->message;
    find_formless(document.draft(fixture_.file())->keys, "", formless, count);
    if (fixture_.text() == before) return;
    EXPECT_GT(document.revision(), revision);
    then();
    EXPECT_TRUE(document.undo());
  }

  SessionFixture& fixture_;
};

TEST(Documents, EveryKeyThatTheReaderKnowsHasAFormAndNoChoiceIsADeadEnd) {
  const std::string pixel("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\xff\xff\xff", 21);
  SessionFixture fixture(
      {{"effect.toml", "data = { i.image = 'i.tga', m.mesh = 'm.obj' }\n[[emitter]]\nshader = 's.frag'"},
       {"i.tga", pixel},
       {"s.frag", "vec4 shade(Particle p) { return vec4(1); }"},
       {"m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"}});
  KeyExplorer explorer(fixture);
  for (const KeyPath& table : {KeyPath{}, KeyPath{"emitter", 0}, KeyPath{"view"}}) explorer.explore(table);
  EXPECT_THAT(explorer.formless, testing::IsEmpty());
  EXPECT_GT(explorer.count, 1000U);
  EXPECT_FALSE(fixture.session().has_unsaved());
}

TEST(Documents, AKeyBringsWhatItNeedsAndATypeDropsWhatItLacks) {
  SessionFixture fixture(effect_of("[[emitter]]\nshape = { type = 'ring', radius = 2, width = 1 }\n"));
  ASSERT_TRUE(fixture.set({"emitter", 0, "stretch"}, "0.1"));
  EXPECT_EQ(fixture.document().side_effects(), R"(set align = "velocity")");
  ASSERT_TRUE(fixture.set({"emitter", 0, "align"}, "'flat'"));
  ASSERT_TRUE(fixture.set({"emitter", 0, "shape", "type"}, "'disc'"));
  EXPECT_EQ(fixture.text(), "[[emitter]]\nshape = { type = 'disc', radius = 2 }\nalign = \"flat\"\n");
}

TEST(Documents, ARefusedEditSaysWhyAndLosesNothing) {
  const std::string text = "[[emitter]]\nshape = { type = 'ring', radius = 2, width = 3 }\n";
  SessionFixture fixture(effect_of(text));
  EXPECT_FALSE(fixture.set({"emitter", 0, "shape", "radius"}, "1"));
  EXPECT_THAT(fixture.document().refusal()->message, HasSubstr("'width' must be from 0 to 2"));
  EXPECT_FALSE(fixture.set({"emitter", 0, "shape", "type"}, "'mesh'"));
  EXPECT_FALSE(remove_emitter(fixture.document(), fixture.file(), 0));
  EXPECT_EQ(fixture.text(), text);
  EXPECT_FALSE(fixture.document().can_undo());
}

TEST(Documents, AGestureIsOneStepAndOneThatReturnsIsNone) {
  const std::string text = "[[emitter]]\nrate = 1.0\n";
  SessionFixture fixture(effect_of(text));
  Document& document = fixture.document();
  const auto drag = [&](const char* key, std::initializer_list<const char*> values) {
    document.begin_gesture();
    for (const char* value : values) fixture.set({"emitter", 0, key}, value);
    document.end_gesture();
  };
  drag("rate", {"2", "3", "4"});
  ASSERT_TRUE(document.undo());
  EXPECT_EQ(fixture.text(), text);
  drag("drag", {"1", "0"});
  EXPECT_FALSE(document.can_undo() || document.has_unsaved());
  ASSERT_TRUE(document.redo());
  EXPECT_EQ(fixture.text(), "[[emitter]]\nrate = 4\n");
}

TEST(Documents, WhatComesFromALibraryIsSavedInTheEffect) {
  const std::string library =
      "[params]\nk = { default = 1, min = 0 }\n[[emitter]]\nrate = 5\ntrail = { length = 1, texture = 't.png' }\n";
  SessionFixture fixture(
      {{"effect.toml", "[[emitter]]\nfrom = 'lib/l.toml'\n"}, {"lib/l.toml", library}, {"lib/t.png", ""}});
  EXPECT_TRUE(fixture.document().key(fixture.file(), {"emitter", 0, "rate"})->inherited);
  fixture.set({"params", "k", "default"}, "2");
  fixture.set({"emitter", 0, "rate"}, "7");
  fixture.set({"emitter", 0, "trail", "width"}, "3");
  fixture.document().remove(fixture.file(), {"emitter", 0, "rate"});
  EXPECT_EQ(fixture.get({"emitter", 0, "rate"}), "5");
  ASSERT_TRUE(fixture.session().save());
  EXPECT_EQ(read_bytes(fixture.file()),
            "[[emitter]]\nfrom = 'lib/l.toml'\ntrail = { length = 1, texture = \"lib/t.png\", width = 3 }\n\n"
            "[params]\nk = { default = 2, min = 0 }\n");
  EXPECT_EQ(read_bytes(fixture.folder().path() / "lib/l.toml"), library);
}

TEST(Documents, EmittersAreCopiedRenamedAndRemovedWithWhatNamesThem) {
  SessionFixture fixture(
      effect_of("[[emitter]]\nname = 'a'\nchildren = [{ emitter = 'b', rate = 1 }]\nneighbours.of = 'b'\n\n# "
                "B\n[[emitter]]\nname = 'b'\n"));
  Document& document = fixture.document();
  ASSERT_TRUE(rename_emitter(document, fixture.file(), 1, "c"));
  EXPECT_EQ(fixture.get({"emitter", 0, "children", 0, "emitter"}), R"("c")");
  EXPECT_FALSE(rename_emitter(document, fixture.file(), 1, "a"));
  ASSERT_TRUE(copy_emitter(document, fixture.file(), 0));
  ASSERT_TRUE(add_emitter(document, fixture.file()));
  ASSERT_TRUE(fixture.session().refresh());
  EXPECT_STREQ(fixture.emitter(1).info->name, "a_2");
  fixture.step(10);
  EXPECT_GT(fixture.emitter(3).alive, 0U);
  for (const size_t index : {3, 2}) ASSERT_TRUE(remove_emitter(document, fixture.file(), index));
  EXPECT_EQ(fixture.text(), "[[emitter]]\nname = 'a'\n\n[[emitter]]\nname = 'a_2'\n");
}

TEST(Documents, AnOutsideSaveKeepsTheEditsAndTheirHistory) {
  const std::string a = "[[emitter]]\nname = 'a'\n";
  const std::string b = "\n[[emitter]]\nname = 'b'\n";
  const std::string c = "# New\n[[emitter]]\nname = 'c'\n\n";
  SessionFixture fixture(effect_of(a + b));
  fixture.set({"emitter", 1, "rate"}, "1");
  remove_emitter(fixture.document(), fixture.file(), 0);
  ASSERT_TRUE(fixture.save("effect.toml", c + a + b + "drag = 2 # air\n"));
  EXPECT_EQ(fixture.text(), c + b.substr(1) + "drag = 2 # air\nrate = 1\n");
  ASSERT_TRUE(fixture.document().undo() && fixture.document().undo());
  EXPECT_EQ(fixture.text(), read_bytes(fixture.file()));
}

TEST(Documents, TheCameraIsKeptWithoutChangingItsLens) {
  SessionFixture fixture(effect_of("view.camera = { distance = 4, height = 2 }\n[[emitter]]\n"));
  Camera camera = fixture.session().scene().description().view.camera;
  camera.distance = 8;
  camera.target = {1.0 / 3, 1e-9, 0};
  ASSERT_TRUE(set_camera(fixture.document(), fixture.file(), camera));
  EXPECT_EQ(fixture.text(),
            "view.camera = { distance = 8, height = 4, target = [0.333, 0, 0], yaw = 0, pitch = 0.25 }\n[[emitter]]\n");
  ASSERT_TRUE(fixture.session().refresh());
  EXPECT_DOUBLE_EQ(fixture.session().scene().description().view.camera.fov, camera.fov);
}

TEST(Documents, A2DEffectHasVectorsOfTwoNumbersAndACameraThatZooms) {
  SessionFixture fixture(effect_of("units = 'pixels'\nview.camera.height = 90\n[[emitter]]\n"));
  EXPECT_EQ(fixture.get({"emitter", 0, "gravity"}), "[0, 0]");
  ASSERT_TRUE(set_camera(fixture.document(), fixture.file(), {.target = {3.2, -4, 0}, .pixels = PixelCamera{2}}));
  EXPECT_EQ(fixture.get({"view", "camera"}), "{ target = [3, -4], zoom = 2 }");
}

TEST(Documents, SavingKeepsPermissionsAndLinks) {
  SessionFixture fixture(effect_of("[[emitter]]\n"));
  const fs::path real = fixture.folder().path() / "real.toml";
  const fs::perms permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::rename(fixture.file(), real);
  fs::permissions(real, permissions);
  fs::create_symlink("real.toml", fixture.file());
  fixture.set({"emitter", 0, "rate"}, "3");
  ASSERT_TRUE(fixture.session().save());
  EXPECT_TRUE(fs::is_symlink(fixture.file()));
  EXPECT_EQ(read_bytes(real), "[[emitter]]\nrate = 3\n");
  EXPECT_EQ(fs::status(real).permissions(), permissions);
}

TEST(Documents, Utf16AndBareScriptsAreEditedButNotSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string_view("[[emitter]]\r\n")) utf16 += {letter, '\0'};
  SessionFixture fixture({{"effect.toml", utf16}, {"bare.lua", ""}});
  ASSERT_TRUE(fixture.set({"emitter", 0, "rate"}, "3"));
  EXPECT_FALSE(fixture.session().save());
  EXPECT_THAT(fixture.errors(), testing::ElementsAre(HasSubstr("UTF-16; save it as UTF-8")));
  EXPECT_EQ(read_bytes(fixture.file()), utf16);

  const fs::path script = fixture.folder().path() / "bare.lua";
  fixture.session().open([&](Client& /*client*/) { return read_scene(script); });
  ASSERT_TRUE(fixture.session().refresh());
  ASSERT_TRUE(fixture.document().set(script, {"emitter", 0, "rate"}, number_value(600)));
  ASSERT_TRUE(fixture.session().refresh());
  fixture.step();
  EXPECT_EQ(fixture.emitter().alive, 10U);
  EXPECT_FALSE(fixture.session().save());
  EXPECT_THAT(fixture.errors(), testing::ElementsAre(HasSubstr("a bare script has no effect file")));
}

TEST(Documents, WhatTheLoaderChoseStandsUntilItIsEdited) {
  SessionFixture fixture(effect_of("params = { a = 1, b = 1 }\n[[emitter]]\n"));
  fixture.session().open([&](Client& /*client*/) {
    SceneDescription scene = read_scene(fixture.file());
    for (SceneParam& param : scene.effects[0].params) param.value = 5;
    set_tier(scene, Tier::interpreted);
    return scene;
  });
  ASSERT_TRUE(fixture.session().refresh());
  fixture.set({"params", "a"}, "1");
  ASSERT_TRUE(fixture.session().refresh());
  const SceneEffect& playing = fixture.session().scene().description().effects[0];
  EXPECT_EQ(playing.params[0].value, 1);
  EXPECT_EQ(playing.params[1].value, 5);
  EXPECT_EQ(playing.emitters[0].tier, Tier::interpreted);
}

TEST(Documents, OnlyALookThatTheSimulationServesNeedsSimulatingAgain) {
  SessionFixture fixture(effect_of("[[emitter]]\nrate = 60\n"));
  const auto outdates = [&](const char* key, const char* value) {
    fixture.step();
    EXPECT_TRUE(fixture.set({"emitter", 0, key}, value) && fixture.session().refresh());
    return fixture.session().take_outdated();
  };
  EXPECT_FALSE(outdates("texture", "'smoke'"));
  EXPECT_FALSE(outdates("size_over_life", "[1, 0]"));
  EXPECT_TRUE(outdates("mesh", "'cube'"));
  EXPECT_TRUE(outdates("align", "'velocity'"));
}

TEST(Documents, SavingBringsBackAFileThatHasGone) {
  SessionFixture fixture(effect_of("[[emitter]]\n"));
  fixture.set({"emitter", 0, "rate"}, "3");
  fs::remove(fixture.file());
  fixture.session().refresh();
  ASSERT_TRUE(fixture.session().save());
  EXPECT_EQ(read_bytes(fixture.file()), "[[emitter]]\nrate = 3\n");
}

TEST(Documents, TheViewIsSetAgainWhenADragReturnsToItsStart) {
  SessionFixture fixture(effect_of("view.bloom = 0.5\n[[emitter]]\n"));
  std::vector<double> blooms;
  fixture.session().before_replacing = [&](Scene& scene, bool view_changed) {
    if (view_changed) blooms.push_back(scene.description().view.bloom);
  };
  fixture.document().begin_gesture();
  for (const char* bloom : {"1", "0.5"})
    ASSERT_TRUE(fixture.set({"view", "bloom"}, bloom) && fixture.session().refresh());
  ASSERT_TRUE(fixture.set({"emitter", 0, "rate"}, "1") && fixture.session().refresh());
  EXPECT_THAT(blooms, testing::ElementsAre(1, 0.5));
}

TEST(Documents, APropSeesDataThatIsNotSavedYet) {
  SessionFixture fixture(
      Playground::Files{{"effect.toml", "[[emitter]]\n"}, {"m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"}});
  ASSERT_TRUE(fixture.set({"data", "m"}, "{ mesh = 'm.obj' }"));
  ASSERT_TRUE(fixture.set({"view", "props", 0}, "{ type = 'mesh', data = 'm' }"));
  ASSERT_TRUE(fixture.session().save());
  EXPECT_FALSE(fixture.document().remove(fixture.file(), {"data", "m"}));
}

TEST(Documents, ARenamedEmitterKeepsWhatWasChosenForIt) {
  SessionFixture fixture({{"effect.toml", "[[emitter]]\nscript = 'a.lua'\n"}, {"a.lua", ""}, {"a.as", ""}});
  Session& session = fixture.session();
  session.open([&](Client& /*client*/) {
    SceneDescription scene = read_scene(fixture.file());
    set_tier(scene, Tier::interpreted);
    return scene;
  });
  ASSERT_TRUE(session.refresh());
  session.choose_language(fixture.owner("a"), "angelscript");
  session.set_solo(fixture.owner("a"));
  ASSERT_TRUE(rename_emitter(fixture.document(), fixture.file(), 0, "b"));
  session.carry_choices(fixture.owner("a"), "b");
  ASSERT_TRUE(session.refresh());
  EXPECT_STREQ(fixture.emitter().info->language, "angelscript");
  EXPECT_EQ(fixture.emitter().info->tier, PM_TIER_INTERPRETED);
  EXPECT_EQ(session.solo(), fixture.owner("b"));
}

TEST(Documents, ACopiedEmitterHasTheOriginalsCommentsAndLayout) {
  const auto block = [](const std::string& name) {
    return "\n# Hot\n[[emitter]]\nname = '" + name + "'\nrate = 1_000 # many\n[emitter.shape]\ntype = 'ring'\n";
  };
  SessionFixture fixture(effect_of("prewarm = 0\n" + block("a") + block("b")));
  for (const size_t index : {1, 0}) ASSERT_TRUE(copy_emitter(fixture.document(), fixture.file(), index));
  EXPECT_EQ(fixture.text(), "prewarm = 0\n" + block("a") + block("a_2") + block("b") + block("b_2"));
}

TEST(Documents, ANewEffectCanBeMade2D) {
  SessionFixture fixture(effect_of("[view]\ncamera = { distance = 7 }\nbloom = 0.1\n[[emitter]]\n"));
  ASSERT_TRUE(set_units(fixture.document(), fixture.file(), "metres"));
  EXPECT_FALSE(fixture.session().has_unsaved());
  ASSERT_TRUE(set_units(fixture.document(), fixture.file(), "pixels") && fixture.session().refresh());
  EXPECT_EQ(fixture.text(), "units = \"pixels\"\n\n[view]\nbloom = 0.1\n[[emitter]]\n");
  EXPECT_TRUE(fixture.session().scene().description().view.camera.pixels);
}

}  // namespace
}  // namespace polymote::test

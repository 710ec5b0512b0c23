#include "scene/scene_fixture.hpp"

namespace polymote::test {
namespace {

Playground::Files with_effect(const std::string& scene) {
  return {{"scene.toml", scene}, {"fx/smoke.toml", "steps_per_second = 30\n[[emitter]]\nrate = 1"}};
}

std::string repeated(const std::string& text, size_t count) {
  std::string whole;
  for (size_t i = 0; i < count; ++i) whole += text;
  return whole;
}

TEST(SceneFile, AnObjectIsDrawnAsItsBoxOrItsParts) {
  const SceneFixture fixture(
      with_effect("[[object]]\nsize = [1, 2, 3]\ncolor = [1, 0, 0]\n"
                  "[[object]]\ncolor = [0, 1, 0]\nparts = [{ offset = [0, 1, 0] }, { color = '#0000ff' }]\n"
                  "[[object]]\nparts = []"));
  const std::vector<ObjectDescription>& objects = fixture.scene().description().objects;
  ASSERT_EQ(objects[0].parts.size(), 1);
  EXPECT_EQ(objects[0].parts[0].size, (Vector{1, 2, 3}));
  EXPECT_EQ(objects[0].parts[0].color, (Rgb{1, 0, 0}));
  ASSERT_EQ(objects[1].parts.size(), 2);
  EXPECT_EQ(objects[1].parts[0].pose.position, (Vector{0, 1, 0}));
  EXPECT_EQ(objects[1].parts[0].color, (Rgb{0, 1, 0}));
  EXPECT_EQ(objects[1].parts[1].color, (Rgb{0, 0, 1}));
  EXPECT_TRUE(objects[2].parts.empty());
}

TEST(SceneFile, AnEffectIsLoadedOnceAndStepsWithTheScene) {
  const SceneFixture fixture(
      with_effect("steps_per_second = 100\n" + repeated("[[object]]\neffects = [{ file = 'fx/smoke.toml' }]\n", 2)));
  ASSERT_EQ(fixture.scene().description().effects.size(), 1);
  EXPECT_EQ(pm_describe(fixture.scene().client().host(), fixture.scene().effects()[0])->steps_per_second, 100);
  ASSERT_EQ(fixture.scene().instances().size(), 2);
  EXPECT_EQ(fixture.scene().instances()[1].path_of("emitter"), "object2/smoke/emitter");
}

TEST(SceneFile, MistakesAreLocated) {
  const std::string smoke = "{ file = 'fx/smoke.toml' },";
  std::string many;
  for (size_t i = 0; i < max_attachments; ++i)
    many += "{ file = 'fx/smoke.toml', name = '" + std::to_string(i) + "' },";
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"[[object]]\nbehavior = 'a.lua'", "2: unknown key 'behavior'; did you mean 'behaviour'?"},
           {"[[object]]\nbehaviour = 'a.lua'", "2: the script 'a.lua' does not exist"},
           {"[[object]]\nbehaviour = 'scene.toml'", "2: no plugin runs 'scene.toml'"},
           {"[[emitter]]\n[view]\nzzz = 1", "3: unknown key 'zzz'"},
           {"[[emitter]]\n[view]\ncamera = { fov = 1, height = 2 }", "3: 'height' and 'fov' say the same thing"},
           {"[[object]]\n[view]\nprops = [{}]", "3: 'type' is missing"},
           {"[object]", "1: an object starts with [[object]]"},
           {"[[object]]\nsize = [1, 0, 1]", "2: 'size' must be"},
           {"[[object]]\nposition = [nan, 0, 0]", "2: 'position' must be"},
           {"[[object]]\nparts = [{ colour = '#ffffff' }]", "2: unknown key 'colour'"},
           {"[[object]]\nname = 'a'\n[[object]]\nname = 'a'", "3: the object on line 1 is also called 'a'"},
           {"[[object]]\neffects = [" + smoke + smoke + "]", "2: the effect on line 2 is also called 'smoke'"},
           {"[[object]]\neffects = ['fx/smoke.toml']", "2: 'effects' must be a list of tables"},
           {"[[object]]\neffects = [{ name = 'a' }]", "2: an effect needs a 'file'"},
           {"[[object]]\neffects = [{ file = 'fx/smok.toml' }]",
            "2: the effect 'fx/smok.toml' does not exist; did you mean"},
           {"[[object]]\neffects = [{ file = 'scene.toml' }]", "2: 'scene.toml' is a scene"},
           {"[[object]]\n[[emitter]]", "2: a scene has no emitters of its own"},
           {"format = 2\n[[object]]", "1: this version of Polymote reads format 1"},
           {"[[object]]\nname = 'tank'\n[view]\nfollow = 'tnak'",
            "4: the scene has no object 'tnak'; did you mean 'tank'?"},
           {repeated("[[object]]\n", max_objects + 1), "10001: 'object' has 10001 entries, and the limit is 10000"},
           {repeated("[[object]]\neffects = [" + many + "]\n", 65), "130: a scene may attach 4096 effects at most"}}) {
    EXPECT_THAT(SceneFixture(with_effect(text)).messages(), testing::StartsWith("scene.toml:" + message));
  }
}

}  // namespace
}  // namespace polymote::test

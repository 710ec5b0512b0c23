// A scene loads its effects as a game does, and the warm-up leaves no trace.
#include "scene/scene_fixture.hpp"

namespace polymote::test {
namespace {

Playground::Files lone(const std::string& script, const std::string& source) {
  return {{"scene.toml", "[[emitter]]\nrate = 60\nscript = '" + script + "'"}, {script, source}};
}

TEST(WarmUp, CompilesBeforeTheFirstStepAndRepeatsNoPrintOrEvent) {
  const Folder folder;
  std::string printed;
  Client client({.plugin_paths = {POLYMOTE_PLUGIN_DIR}, .print = [&](std::string_view text) { printed += text; }});
  const auto script = folder.write("a.lua",
                                   "print('top') function setup() print('setup') end\n"
                                   "function tick() print('tick') fx.event('e') end function update(p) p.x = 1 end");
  Scene scene(client, read_scene(script), {.warm_up = true});
  const uint64_t at_load = pm_totals(client.host())->kernels_compiled;
  EXPECT_GT(at_load, 0U);
  ASSERT_TRUE(scene.step());
  EXPECT_EQ(pm_totals(client.host())->kernels_compiled, at_load);
  EXPECT_EQ(printed, "top\nsetup\ntick\n");
  EXPECT_EQ(scene.event_counts().at("e"), 1U);
}

TEST(Loading, AcceptsACallbackThatCompilesOnceALaterTickHasRun) {
  Playground::Files files = lone("a.lua", R"(f = function(x) return #tostring(x) end
function tick(e) if e.time > 0.1 then f = function(x) return 2 end end end
function update(p) p.x = f(p.y) end)");
  files["scene.toml"] = "[[emitter]]\nscript = 'a.lua'\nbursts = [{ at = 0.2, count = 1 }]";
  for (const Tier tier : {Tier::automatic, Tier::vector}) {
    SceneFixture fixture(files, tier);
    ASSERT_TRUE(fixture.step(20)) << fixture.messages();
    EXPECT_THAT(fixture.values(field::x), testing::ElementsAre(2));
  }
}

TEST(Loading, RunsNoScriptUnseenUnlessAsked) {
  SceneFixture fixture(lone("a.py", R"(import builtins
def tick(e, dt):
    builtins.warm_up_ticks = getattr(builtins, "warm_up_ticks", 0) + 1
    print(builtins.warm_up_ticks))"));
  ASSERT_TRUE(fixture.step(2)) << fixture.messages();
  EXPECT_EQ(fixture.printed(), "1\n2\n");
}

TEST(Loading, ASceneLeavesNothingInItsHostEvenIfItFails) {
  const Folder folder;
  Client client({.plugin_paths = {POLYMOTE_PLUGIN_DIR}});
  folder.write("good.lua", "");
  const auto file = folder.write("s.toml", "[[object]]\neffects = [{ file = 'good.lua' }, { file = 'other.lua' }]");
  folder.write("other.lua", "(");
  EXPECT_THROW(const Scene scene(client, read_scene(file)), Error);
  folder.write("other.lua", "");
  EXPECT_EQ(Scene(client, read_scene(file)).instances().size(), 2U);
  EXPECT_EQ(pm_totals(client.host())->effects + pm_totals(client.host())->instances, 0U);
}

TEST(Loading, DensityScalesBurstsAndThePrewarmCanBeLeftOut) {
  const Folder folder;
  Client client;
  const SceneDescription description =
      read_scene(folder.write("e.toml", "prewarm = 1\n[[emitter]]\nbursts = [{ count = 10 }, { at = 3, count = 1 }]"));
  EXPECT_EQ(description.effects[0].schedule.prewarm, 1);
  EXPECT_EQ(description.effects[0].schedule.last_burst, 3);
  Scene scene(client, description, {.density = 2.5, .prewarm = false});
  EXPECT_EQ(scene.instances()[0].emitters()[0].born, 0U);
  ASSERT_TRUE(scene.step());
  EXPECT_EQ(scene.instances()[0].emitters()[0].born, 25U);
}

}  // namespace
}  // namespace polymote::test

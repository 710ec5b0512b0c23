#include "cli/support/program.hpp"
#include "common/files/files.hpp"
#include "viewer/viewer_fixture.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Viewing = ViewerFixture;

constexpr const char* spray = "[[emitter]]\nrate = 30\nspeed = [1, 2]\ncone = 1\n[view]\ncamera = { orbit = 0 }";

TEST_F(Viewing, PausesStepsScrubsAndRestarts) {
  open({{"effect.toml", spray}}, true);
  const auto scrub = [&](float across) {
    click({"transport", {"##time"}}, across);
    return until([&] { return !viewer->transport().destination(); });
  };
  EXPECT_EQ(scene().steps(), 1);
  click({"transport", {"Step"}});
  tap("F7");
  take_input();
  EXPECT_EQ(scene().steps(), 3);

  ASSERT_TRUE(scrub(0.3F));
  EXPECT_NEAR(scene().time(), 3, 1);
  const std::vector<float> first_time = values("x");
  EXPECT_THAT(first_time, testing::SizeIs(testing::Gt(50)));
  ASSERT_TRUE(scrub(0.8F));
  EXPECT_NE(values("x"), first_time);
  ASSERT_TRUE(scrub(0.3F));
  EXPECT_EQ(values("x"), first_time);

  click({"transport", {"Restart"}});
  EXPECT_EQ(scene().steps(), 0);
  choose({"transport", {"##speed"}}, "0.05×");
  const double start = viewer::seconds_now();
  tap("space");
  ASSERT_TRUE(until([&] { return scene().steps() == 2; }));
  EXPECT_GE(viewer::seconds_now() - start, 0.2);
}

TEST_F(Viewing, ARestartWorksWhileASavedScriptIsBroken) {
  open({{"effect.toml", "[[emitter]]\nrate = 60\nscript = 's.lua'"}, {"s.lua", "function init(p) p.x = 4 end"}}, true);
  folder.write("s.lua", "function (");
  ASSERT_TRUE(until([&] { return shows("errors"); }));
  tap("F5");
  EXPECT_EQ(scene().steps(), 0);
  tap("F7");
  EXPECT_THAT(values("x"), testing::ElementsAre(4));
}

TEST_F(Viewing, SlowStepsLeaveTheWindowResponsive) {
  open({{"effect.toml", "steps_per_second = 10000\n[[emitter]]\nscript = 's.lua'"},
        {"s.lua", "function tick() local x = 0 for i = 1, 3e5 do x = x + i end end"}});
  ASSERT_TRUE(until([&] { return viewer->transport().slowed_to().has_value(); }));
  click({"transport", {"##time"}}, 0.9F);
  EXPECT_GT(viewer->transport().destination(), 8) << "the way there takes many frames";
  tap("F5");
  EXPECT_LT(scene().time(), 0.1);
  EXPECT_FALSE(viewer->transport().destination());
}

TEST_F(Viewing, AFinishedEffectLoopsUnlessThatIsOff) {
  open({{"effect.toml", "[[emitter]]\nscript = 's.lua'\nlifetime = 0.05\nbursts = [{ count = 1 }]"},
        {"s.lua", "function init(p) print('born') end"}},
       true);
  choose({"transport", {"##speed"}}, "4×");
  tap("F6");
  ASSERT_TRUE(until([&] { return printed == "born\nborn\n"; }));
  click({"transport", {"Loop"}});
  EXPECT_TRUE(until([&] { return scene().time() > 2; }));
}

TEST_F(Viewing, ThePointerOrbitsPansAndZoomsExceptOverThePanel) {
  open({{"effect.toml", spray}});
  const Camera home = viewer->camera();
  drag({700, 20}, {100, 300});
  EXPECT_EQ(viewer->camera().yaw, home.yaw);
  drag({100, 100}, {100 + 280, 100});
  EXPECT_NEAR(viewer->camera().yaw, home.yaw - 3.14159 / 2, 1e-4);
  drag({100, 100}, {100 + 280, 100}, 3);
  EXPECT_NEAR(viewer->camera().target[2], -home.distance * std::tan(home.fov / 2), 1e-6) << "half the picture's height";
  drag({100, 100}, {100, 100}, 4);
  EXPECT_DOUBLE_EQ(viewer->camera().distance, 0.9 * home.distance);

  folder.write("effect.toml", "prewarm = 1\n" + std::string(spray));
  ASSERT_TRUE(until([&] { return scene().description().effects[0].schedule.prewarm == 1; }));
  EXPECT_DOUBLE_EQ(viewer->camera().distance, 0.9 * home.distance) << "a save keeps the view";
  tap("F3");
  EXPECT_EQ(viewer->camera().target, home.target);
}

TEST_F(Viewing, KeysReachBehavioursExceptInATextField) {
  open({{"effect.toml", "[[object]]\nname = 'a'\nbehaviour = 'b.lua'\neffects = [{ name = 'e', file = 'e.toml' }]"},
        {"e.toml", "[[emitter]]"},
        {"b.lua",
         "function update() for _, k in ipairs{'1', 'space', 'tab'} do if keys.pressed(k) then print(k) end end end"}});
  click({"panel", {0, 0, "##emitter"}});
  unfold({"emission"});
  type_into(setting_field("rate"), "1");
  tap("Tab");
  ASSERT_TRUE(until([&] { return !printed.empty(); }));
  tap("space");
  ASSERT_TRUE(until([&] { return printed == "tab\nspace\n"; })) << printed;
  EXPECT_FALSE(viewer->transport().paused);
}

TEST_F(Viewing, ScreenshotsFollowTheWindowsSizeAndOverwriteNothing) {
  open({{"effect.toml", spray}});
  resize(120, 90);
  EXPECT_FALSE(shows("panel"));
  EXPECT_EQ(screenshot().size, (render::Size{120, 90}));
  folder.write("effect-001.png", "mine");
  tap("F12");
  EXPECT_EQ(read_bytes(folder.path() / "effect-001.png"), "mine");
  EXPECT_THAT(read_bytes(folder.path() / "effect-002.png"), testing::StartsWith("\x89PNG"));
  tap("Escape");
  EXPECT_TRUE(closed);
}

TEST(Run, ExitsWithOneIfAnErrorIsShowingAndLeavesNoFile) {
  const Folder folder;
  folder.write("s.lua", "function tick()\n  error('late')\nend");
  const Outcome outcome = run_polymote({"run", "s.lua", "--frames", "2"}, {.folder = folder.path()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("s.lua:2: error:"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);

  folder.write("s.lua", "function (");
  EXPECT_EQ(run_polymote({"run", "s.lua"}, {.folder = folder.path()}).status, 1);
}

}  // namespace
}  // namespace polymote::test

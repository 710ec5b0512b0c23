// The panel's widgets for an effect's keys and emitters, with undo and saving.
#include "common/files/files.hpp"
#include "viewer/viewer_fixture.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

constexpr unsigned shift_mask = 1;
const std::string still = "view.camera = { target = [0, 0, 0], orbit = 0 }\n";

class Keys : public ViewerFixture {
 protected:
  static Widget in_emitter(std::vector<std::variant<int, std::string>> path, int emitter = 0) {
    path.insert(path.begin(), {0, emitter});
    return {"panel", path};
  }

  std::string saved() {
    tap("F2");
    return read_bytes(scene().description().file);
  }

  /// How many pixels at the left of the window, away from the panel and the time bar, are bright in this channel.
  int lit(size_t channel) {
    const render::Image image = screenshot();
    int count = 0;
    for (int y = 100; y < 420; ++y) {
      for (int x = 20; x < 370; ++x) count += image.pixels[3 * (y * image.size.width + x) + channel] > 128 ? 1 : 0;
    }
    return count;
  }
};

TEST_F(Keys, ACurvesPointIsDraggedWhilePausedAndThenUndoneRedoneAndSaved) {
  const std::string head = still + "[[emitter]]\nbursts = [{ count = 1 }]\nsize = 2\nlifetime = 100\n";
  open({{"effect.toml", head + "size_over_life = [1, 1.0]  # flat\n"}}, true);
  tap("F7");
  const int before = lit(0);
  ASSERT_GT(before, 100);

  const ImVec2 point = point_on(in_emitter({"size_over_life", 0, "##point"}));
  drag(point, {point.x + 2, point.y + 22});
  const int after = lit(0);
  EXPECT_GT(after, 0);
  EXPECT_LT(after, before / 2);
  EXPECT_TRUE(viewer->transport().paused);

  tap("z", control_mask);
  EXPECT_EQ(lit(0), before);
  EXPECT_FALSE(viewer->session().has_unsaved());
  tap("z", control_mask | shift_mask);
  EXPECT_EQ(lit(0), after);
  click({"panel", {"Undo"}});
  tap("y", control_mask);
  const std::string text = saved();
  ASSERT_THAT(text, testing::StartsWith(head));
  EXPECT_THAT(text.substr(head.size()),
              testing::MatchesRegex("size_over_life = \\[0\\.[45][0-9]?, 1\\.0\\]  # flat\n"));
}

TEST_F(Keys, PointsAreAddedAndRemoved) {
  open({{"effect.toml", "[[emitter]]\ncolor_over_life = ['#ff0000', '#ff0000']\nalpha_over_life = [1, 0.5, 0]\n"}},
       true);
  click(in_emitter({"color_over_life", "##canvas"}), 0.25F);
  type_into(in_emitter({"color_over_life", "at", 0, "##number"}), "0.3");
  const ImVec2 point = point_on(in_emitter({"alpha_over_life", 1, "##point"}));
  drag(point, point, 3);
  EXPECT_EQ(saved(),
            "[[emitter]]\ncolor_over_life = [{ at = 0, value = \"#ff0000\" }, { at = 0.3, value = \"#ff0000\" }, "
            "{ at = 1, value = \"#ff0000\" }]\nalpha_over_life = [1, 0]\n");
}

TEST_F(Keys, OneNumberStaysOneUntilItIsMadeARangeOrFollowsAParam) {
  open({{"effect.toml", "params.k = 3\n[[emitter]]\nsize = 1\nlifetime = 1\nspeed = 1\nspin = 1\n"}}, true);
  type_into(setting_field("size"), "2");
  choose(in_emitter({"lifetime", "##menu"}), "Make it a range");
  type_into(setting_field("lifetime", 1), "4");
  choose(in_emitter({"speed", "##menu"}), "Follow k");
  choose(in_emitter({"spin", "##menu"}), "Reset");
  EXPECT_EQ(saved(), "params.k = 3\n[[emitter]]\nsize = 2\nlifetime = [1, 4]\nspeed = \"$k\"\n");
}

TEST_F(Keys, AMutedParentIsNotDrawnAndStillHasChildren) {
  open({{"effect.toml", still + "[[emitter]]\nname = 'a'\nbursts = [{ count = 1 }]\nsize = 2\ncolor = '#ff0000'\n"
                                "children = [{ emitter = 'b', rate = 60 }]\n"
                                "[[emitter]]\nname = 'b'\ncolor = '#0000ff'\nsize = 0.5\n"}},
       true);
  click(in_emitter({"M"}));
  tap_all({"F7", "F7", "F7"});
  EXPECT_EQ(lit(0), 0);
  EXPECT_GT(lit(2), 20);
  click(in_emitter({"S"}));
  type_into(setting_field("size"), "3");
  EXPECT_GT(lit(0), 100);
  EXPECT_EQ(lit(2), 0);
}

TEST_F(Keys, AnEffectIsMadeFromNothing) {
  open({{"effect.toml", "[[emitter]]\n"}});
  click({"panel", {"##open"}});
  type_into({"", {"##text"}}, "rain");
  ASSERT_TRUE(until([&] { return scene().description().file.filename() == "rain.toml" && !values("x").empty(); }));
  tap("F6");

  unfold({"start", "look"});
  click(in_emitter({"shape", "Add"}));
  choose(in_emitter({"shape", "type", "##word"}), "disc");
  type_into(setting_field("stretch"), "0.1");
  EXPECT_TRUE(displays("Also set align = \"velocity\""));
  choose(in_emitter({"texture", "##file"}), "spark");
  click({"panel", {0, "Add an emitter"}});
  type_into(in_emitter({"name", "##text"}, 1), "particles");
  EXPECT_TRUE(displays("Not changed: the emitter on line"));
  type_into(in_emitter({"name", "##text"}, 1), "mist");
  click({"panel", {"##view"}});
  drag({100, 100}, {100, 100}, 4);
  click({"panel", {"Keep the camera"}});

  const std::string text = saved();
  EXPECT_THAT(text,
              HasSubstr("shape = { type = \"disc\" }\nstretch = 0.1\nalign = \"velocity\"\ntexture = \"spark\"\n\n"
                        "[[emitter]]\nname = \"mist\"\n"));
  EXPECT_LT(viewer->camera().distance, 7);
  EXPECT_NEAR(scene().description().view.camera.distance, viewer->camera().distance, 1e-3);
}

TEST_F(Keys, TypingOneEndOfARangeLeavesTheOtherUnlessItIsPassed) {
  open({{"effect.toml", "[[emitter]]\nspeed = [3, 5]\nsize = [3, 5]\nspin = [3, 5]\n"}}, true);
  const auto type_slowly = [&](const std::string& key, const std::vector<const char*>& keys) {
    click(setting_field(key, 1));
    for (const char* one : keys) tap(one);
  };
  type_slowly("speed", {"1", "0", "Return"});
  type_slowly("size", {"1", "Escape"});
  type_slowly("spin", {"2", "Return"});
  EXPECT_EQ(saved(), "[[emitter]]\nspeed = [3, 10]\nsize = [3, 5]\nspin = [2, 2]\n");
}

TEST_F(Keys, ATooltipGivesTheMeaningThatAKeyHasInItsTable) {
  open({{"effect.toml", "[[emitter]]\nflipbook = { rate = 1 }\n"}}, true);
  const ImVec2 field = point_on(in_emitter({"flipbook", "rate", 0, "##number"}), 0);
  drag({field.x - 30, field.y}, {field.x - 30, field.y});
  EXPECT_TRUE(until([&] { return displays("Frames a second"); }));
}

TEST_F(Keys, AScriptIsChosenInTheFirstGroup) {
  open({{"effect.toml", "[[emitter]]\n"}, {"a.lua", ""}}, true);
  click(in_emitter({"##general"}));
  choose(in_emitter({"script", "##file"}), "a.lua");
  EXPECT_EQ(saved(), "[[emitter]]\nscript = \"a.lua\"\n");
}

TEST_F(Keys, ThePanelScrollsToANewEmitter) {
  open({{"effect.toml", "[[emitter]]\n"}}, true);
  unfold({"emission", "start"});
  click({"panel", {0, "Add an emitter"}});
  EXPECT_TRUE(until([&] { return displays("alpha_over_life"); }));
}

}  // namespace
}  // namespace polymote::test

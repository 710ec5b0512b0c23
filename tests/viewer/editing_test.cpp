#include <fmt/core.h>
#include <imgui_internal.h>

#include "common/files/files.hpp"
#include "viewer/viewer_fixture.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::HasSubstr;
using Editing = ViewerFixture;

constexpr const char* effect = R"(# Three that stay.
[params]
lift = { default = 1, min = 0, max = 8 }  # upwards

[[emitter]]
script = "dots.lua"
bursts = [{ count = 3 }]
lifetime = 1e6
drag = 0.5  # of the air
)";

std::string lua(int x) { return fmt::format("function update(p, dt)\n  p.x = {}\n  p.y = params.lift\nend\n", x); }

TEST_F(Editing, ALibraryAndItsHelpersReloadAndItsTypedParamsAreSaved) {
  const std::string own = "params.to = { vector = [1, 2, 3] }\n[[emitter]]\nfrom = 'common/library.toml'\n";
  const std::string library =
      "paths = ['../lib']\nparams.team.color = '#ff0000'\n[[emitter]]\nname = 'dots'\nscript = 'dots.lua'\n"
      "color = '$team'\nshader = 'dots.frag'\nbursts = [{ count = 3 }]\nlifetime = 1e6\n";
  open({{"effect.toml", own},
        {"common/library.toml", library},
        {"common/dots.lua", "local k = require 'k'\nfunction update(p) p.x = k; p.y = params.to_y end"},
        {"common/dots.frag", "#include \"tint.glsl\"\nvec4 shade(Particle p) { return tint; }"},
        {"lib/tint.glsl", "const vec4 tint = vec4(1);"},
        {"lib/k.lua", "return 1"}});
  const auto x_is = [&](float x) { return until([&] { return values("x") == std::vector(3, x); }); };
  ASSERT_TRUE(x_is(1));
  point_on({"panel", {0, 0, "color", "##menu"}});
  EXPECT_TRUE(displays("color follows team"));
  folder.write("lib/k.lua", "return 2");
  ASSERT_TRUE(x_is(2));
  folder.write("common/library.toml", library + "drag = 4");
  ASSERT_TRUE(until([&] { return property("drag") == 4; }));
  folder.write("lib/tint.glsl", "\nconst vec4 tint = glow;");
  ASSERT_TRUE(until([&] { return shows("errors"); }));
  EXPECT_THAT(to_string(viewer->session().errors().at(0).where), testing::EndsWith("lib/tint.glsl:2"));
  folder.write("lib/tint.glsl", "const vec4 tint = vec4(0.5);");
  ASSERT_TRUE(until([&] { return !shows("errors"); }));

  Widget field = param_slider("to");
  field.path.insert(field.path.end() - 1, 1);
  type_into(field, "7");
  ASSERT_TRUE(until([&] { return values("y")[0] == 7; }));
  click({"panel", {"Save"}});
  EXPECT_THAT(read_bytes(folder.path() / "effect.toml"), testing::StartsWith("params.to = { vector = [1, 7, 3] }\n"));
}

TEST_F(Editing, EditBreakMendSwapAndSave) {
  open({{"effect.toml", effect},
        {"dots.lua", lua(1)},
        {"dots.as", "void update(Particle& p, double dt) { p.x = 9; p.y = params.lift; }"}});
  const auto x_is = [&](float x) { return until([&] { return values("x") == std::vector(3, x); }); };
  ASSERT_TRUE(x_is(1));
  EXPECT_THAT(title(), testing::StartsWith("effect - lua, "));

  folder.write("dots.lua", lua(2));
  ASSERT_TRUE(x_is(2));

  folder.write("dots.lua", "function update(p, dt)\n  p.x = = 3\nend");
  ASSERT_TRUE(until([&] { return shows("errors"); }));
  EXPECT_THAT(title(), HasSubstr("error"));
  EXPECT_EQ(viewer->session().errors().at(0).where.line, 2);
  const uint64_t broken_at = scene().steps();
  ASSERT_TRUE(until([&] { return scene().steps() > broken_at; }));
  EXPECT_THAT(values("x"), Each(2));

  folder.write("dots.lua", lua(3));
  ASSERT_TRUE(x_is(3));
  EXPECT_FALSE(shows("errors"));

  choose(emitter_menu("language"), "angelscript");
  ASSERT_TRUE(x_is(9));
  choose(emitter_menu("tier"), "gpu");
  ASSERT_TRUE(until([&] { return title() == "effect - angelscript, gpu - Polymote"; })) << title();
  EXPECT_THAT(values("x"), testing::ElementsAre(9, 9, 9));
  choose(emitter_menu("tier"), "interpreted");
  ASSERT_TRUE(until([&] { return title() == "effect - angelscript, interpreted - Polymote"; })) << title();

  unfold({"motion"});
  click(param_slider("lift"), 0.99F);
  type_into(setting_field("drag"), "2.5");
  type_into(setting_field("gravity", 2), "4");
  ASSERT_TRUE(until([&] { return values("y")[0] > 7.9F; }));
  EXPECT_EQ(property("drag"), 2.5);
  EXPECT_THAT(title(), testing::StartsWith("effect* "));
  click({"panel", {"Save"}});
  EXPECT_EQ(read_bytes(folder.path() / "effect.toml"), R"(# Three that stay.
[params]
lift = { default = 8, min = 0, max = 8 }  # upwards

[[emitter]]
script = "dots.lua"
bursts = [{ count = 3 }]
lifetime = 1e6
drag = 2.5  # of the air
gravity = [0, 0, 4]
)");
  EXPECT_THAT(title(), testing::StartsWith("effect - angelscript"));
  EXPECT_GT(scene().steps(), broken_at);
  EXPECT_EQ(scene().instances()[0].emitters()[0].born, 3) << "they are the same particles";
}

/// How many pixels have about this colour.
int count_of(const render::Image& image, std::array<int, 3> color) {
  int count = 0;
  for (size_t at = 0; at < image.pixels.size(); at += 3) {
    const auto near = [&](size_t channel) { return std::abs(image.pixels[at + channel] - color.at(channel)) < 24; };
    count += near(0) && near(1) && near(2) ? 1 : 0;
  }
  return count;
}

TEST_F(Editing, ARunTimeErrorIsShownWithItsLineEvenWithoutThePanel) {
  open({{"effect.toml", effect}, {"dots.lua", "function update(p, dt)\n  error('100%s %n ## here')\nend"}});
  EXPECT_TRUE(profile().totals.failed);
  tap("F1");
  ASSERT_TRUE(until([&] { return shows("errors"); }));
  EXPECT_FALSE(shows("panel"));
  EXPECT_GT(count_of(screenshot(), {228, 186, 106}), 20) << "the source line";
  EXPECT_TRUE(displays("2 |   error('100%s %n ## here')"));
  folder.write("dots.lua", lua(1));
  ASSERT_TRUE(until([&] { return !shows("errors") && !profile().totals.failed; }));
}

TEST_F(Editing, ThePanelGivesCountsTimesAndTheReasonForAFallback) {
  open({{"effect.toml", effect + std::string("name = '%s##%n'")},
        {"dots.lua", "function update(p, dt)\n  p.x = #tostring(p.age)\nend"}});
  ASSERT_TRUE(until([&] { return profile().timings["update"].milliseconds.back() > 0; }));
  EXPECT_TRUE(displays("%s##%n 3 of 10,000"));
  EXPECT_TRUE(displays("update interpreted"));
  EXPECT_TRUE(displays("dots.lua:2: " + profile().callbacks[0].reason.value().why));
}

TEST_F(Editing, TexturesAndShadersReloadAndBrokenOnesKeepThePicture) {
  const auto texture = [](uint8_t red, uint8_t green) { return render::encode_png({{1, 1}, {red, green, 0}}); };
  const auto shader = [](const char* order) {
    return fmt::format("vec4 shade(Particle p) {{ return image(p.uv).{}; }}", order);
  };
  const auto becomes = [&](std::array<int, 3> color) {
    return until([&] { return count_of(screenshot(), color) > 200; });
  };
  const auto fails = [&] { return until([&] { return shows("errors"); }); };
  open({{"effect.toml", "[[emitter]]\nbursts = [{ count = 1 }]\nsize = 6\ntexture = 't.png'\nshader = 's.frag'"},
        {"t.png", texture(255, 0)},
        {"s.frag", shader("rgba")}},
       true);
  tap("F7");
  resize(200, 200);
  ASSERT_TRUE(becomes({255, 0, 0}));
  folder.write("t.png", texture(0, 255));
  ASSERT_TRUE(becomes({0, 255, 0}));
  folder.write("s.frag", shader("rbga"));
  ASSERT_TRUE(becomes({0, 0, 255}));

  folder.write("s.frag", shader("rgbq"));
  ASSERT_TRUE(fails());
  viewer->session().document().set(folder.path() / "effect.toml", {"emitter", 0, "capacity"}, number_value(7));
  ASSERT_TRUE(until([&] { return scene().description().effects[0].emitters[0].capacity == 7; }))
      << "an edit reads no file";
  ASSERT_TRUE(becomes({0, 0, 255}));
  folder.write("s.frag", shader("rgba"));
  ASSERT_TRUE(becomes({0, 255, 0}));
  folder.write("t.png", "not a picture");
  ASSERT_TRUE(fails());
  ASSERT_TRUE(becomes({0, 255, 0}));
}

TEST_F(Editing, SaveLeavesAFileThatHasChangedAndNotLoaded) {
  open({{"effect.toml", "[[emitter]]\n"}});
  unfold({"emission"});
  const ImVec2 rate = point_on(setting_field("rate"));
  drag(rate, {rate.x + 50, rate.y});
  ASSERT_GT(property("rate"), 1);
  folder.write("effect.toml", "[[emitter]]\nsize = ");
  ASSERT_TRUE(until([&] { return shows("errors"); }));
  tap("F2");
  EXPECT_TRUE(until([&] { return static_cast<bool>(displays("changed on disk")); }));
  EXPECT_EQ(read_bytes(folder.path() / "effect.toml"), "[[emitter]]\nsize = ");

  folder.write("effect.toml", "[[emitter]]\nsize = 1");
  ASSERT_TRUE(until([&] { return !shows("errors"); }));
  tap("s", control_mask);
  EXPECT_THAT(read_bytes(folder.path() / "effect.toml"), testing::StartsWith("[[emitter]]\nsize = 1\nrate = "));
}

TEST_F(Editing, KeysThatAreTypedBetweenTwoFramesArriveInOrder) {
  open({{"effect.toml", "[[emitter]]\n"}});
  unfold({"emission"});
  click(setting_field("rate"));
  tap_all({"1", "2", "3", "BackSpace", "BackSpace", "4", "Home", "5", "Return"});
  EXPECT_EQ(property("rate"), 514);
}

// It is run with a Dvorak layout too.
TEST_F(Editing, ControlShortcutsFollowTheLayout) {
  open({{"effect.toml", "[[emitter]]\n"}});
  unfold({"emission"});
  type_into(setting_field("rate"), "12", "End");
  tap("a", control_mask);
  tap("c", control_mask);
  tap("End");
  tap("v", control_mask);
  tap("Return");
  tap("o", control_mask);  // Dvorak has it in the place of QWERTY's S
  EXPECT_TRUE(viewer->session().has_unsaved());
  tap("s", control_mask);
  EXPECT_EQ(read_bytes(folder.path() / "effect.toml"), "[[emitter]]\nrate = 1212\n");
}

TEST_F(Editing, APickedColourIsSavedAsItWasWritten) {
  open({{"effect.toml", "[[emitter]]\nrate = 60\ntrail = { length = 1 }\ncolor = '#ff0000'"}});
  click({"panel", {0, 0, "color", "##swatch"}});
  // The square of shades takes no keyboard focus, so it is found by the layout: a bar of hues lies beside it.
  take_input();
  take_input();
  const ImRect picker = ImGui::GetCurrentContext()->OpenPopupStack.back().Window->ContentRegionRect;
  const float side = picker.GetWidth() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x;
  const ImVec2 middle{picker.Min.x + side / 2, picker.Min.y + side / 2};
  drag(middle, middle);
  tap("Escape");
  ASSERT_TRUE(until([&] { return !values("g").empty() && std::ranges::max(values("g")) > 0; }));
  tap("F2");
  EXPECT_THAT(read_bytes(folder.path() / "effect.toml"), testing::ContainsRegex("color = '#[78].[34].[34].'$"));
}

TEST_F(Editing, UnsavedEditsAreNotLostWithoutAsking) {
  open({{"effect.toml", "[[emitter]]\n"}, {"other.toml", "[[emitter]]\nname = 'b'\n"}});
  unfold({"emission"});
  type_into(setting_field("rate"), "9", "Escape");
  EXPECT_FALSE(closed) << "Escape only leaves the field";
  EXPECT_FALSE(viewer->session().has_unsaved());

  type_into(setting_field("rate"), "7");
  tap("Escape");
  ASSERT_TRUE(until([&] { return shows("unsaved"); }));
  tap("Escape");
  ASSERT_TRUE(until([&] { return !shows("unsaved"); }));

  choose({"panel", {"##open"}}, "other.toml");
  click({"unsaved", {"Save"}});
  EXPECT_EQ(title(), "other - Polymote");
  EXPECT_EQ(read_bytes(folder.path() / "effect.toml"), "[[emitter]]\nrate = 7\n");

  type_into(setting_field("rate"), "5");
  tap("Escape");
  click({"unsaved", {"Discard"}});
  EXPECT_TRUE(closed);
  EXPECT_EQ(read_bytes(folder.path() / "other.toml"), "[[emitter]]\nname = 'b'\n");
}

TEST_F(Editing, SavingByItsKeyAnswersTheQuestion) {
  open({{"effect.toml", "[[emitter]]\n"}});
  unfold({"emission"});
  type_into(setting_field("rate"), "7");
  tap("Escape");
  ASSERT_TRUE(until([&] { return shows("unsaved"); }));
  tap("F2");
  EXPECT_TRUE(until([&] { return closed; }));
  EXPECT_EQ(read_bytes(folder.path() / "effect.toml"), "[[emitter]]\nrate = 7\n");
}

TEST_F(Editing, ADroppedFileOpensAndABadOneDoesNot) {
  open({{"effect.toml", "[[emitter]]\n"}});
  drop(folder.write("bad.toml", "[[emitter]]\nsise = 1"));
  EXPECT_EQ(title(), "effect - error - Polymote");
  drop(folder.write("a b.lua", "function init(p) p.x = 1 end"));
  EXPECT_THAT(title(), testing::StartsWith("a b - lua"));
  EXPECT_TRUE(viewer->session().errors().empty());
}

}  // namespace
}  // namespace polymote::test

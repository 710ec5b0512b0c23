#include "viewer/viewer_fixture.hpp"

namespace polymote::test {
namespace {

class MovingInTime : public ViewerFixture {
 protected:
  bool settles() {
    return until([&] { return viewer->transport().is_still(); });
  }

  void set(const std::string& key, double number) {
    ASSERT_TRUE(
        viewer->session().document().set(folder.path() / "effect.toml", {"emitter", 0, key}, number_value(number)));
    take_input();
  }
};

/// One particle, which is at y = speed × time.
constexpr const char* one_shot = "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 100\nspeed = 1\n";

TEST_F(MovingInTime, AnEditWhilePausedSimulatesAgainToThatMoment) {
  open({{"effect.toml", one_shot}}, true);
  click({"transport", {"##time"}}, 0.3F);
  ASSERT_TRUE(settles());
  const uint64_t steps = scene().steps();
  const auto is_at_speed = [&](double speed) {
    return until([&] {
      EXPECT_EQ(scene().steps(), steps) << "no frame shows another time";
      return std::abs(values("y").at(0) - speed * scene().time()) < 1e-3;
    });
  };
  ASSERT_GT(steps, 60);
  set("speed", 2);
  EXPECT_TRUE(is_at_speed(2));
  tap("z", control_mask);
  EXPECT_TRUE(is_at_speed(1));
  folder.write("s.lua", "function init(p) p.vy = 5 end");
  folder.write("effect.toml", one_shot + std::string("script = 's.lua'"));
  EXPECT_TRUE(is_at_speed(5));
  folder.write("s.lua", "function init(p) p.vy = 7 end");
  EXPECT_TRUE(is_at_speed(7));
}

TEST_F(MovingInTime, AChangeOfLookSimulatesNothing) {
  open({{"effect.toml", one_shot + std::string("script = 's.lua'\n")}, {"s.lua", "function init(p) print('born') end"}},
       true);
  set("soft", 0.5);
  tap("F2");
  ASSERT_TRUE(settles());
  EXPECT_EQ(printed, "born\n");
  set("drag", 0.5);
  ASSERT_TRUE(settles());
  EXPECT_EQ(printed, "born\nborn\n");
}

TEST_F(MovingInTime, TheLoopRangeRepeatsAndShowsAnEditOnItsNextPass) {
  open({{"effect.toml", one_shot}}, true);
  resize(1100, 300);
  const Widget scrubber{"transport", {"##time"}};
  drag(point_on({"transport", {"##loop_end"}}), point_on(scrubber, 0.27F));
  drag(point_on({"transport", {"##loop_start"}}), point_on(scrubber, 0.2F));
  const viewer::LoopRange range = viewer->transport().loop_range.value();
  ASSERT_NEAR(range.start, 2, 0.3);
  ASSERT_NEAR(range.end, 2.5, 0.3);

  click(scrubber, 0.22F);
  choose({"transport", {"##speed"}}, "4×");
  tap("F6");
  set("speed", 3);
  EXPECT_TRUE(until([&] {
    EXPECT_THAT(scene().time(), testing::AllOf(testing::Gt(range.start - 0.2), testing::Lt(range.end + 0.01)));
    return std::abs(values("y").at(0) - 3 * scene().time()) < 1e-3;
  }));

  const ImVec2 flag = point_on({"transport", {"##loop_end"}});
  drag(flag, flag, 3);
  EXPECT_FALSE(viewer->transport().loop_range);
}

TEST_F(MovingInTime, SnapshotsAheadOfThePlayheadAreTakenWhileItIsPaused) {
  open({{"effect.toml", one_shot}}, true);
  Timeline& timeline = viewer->session().timeline();
  timeline.policy.spacing = 0;
  set("speed", 2);
  EXPECT_TRUE(until([&] { return !timeline.snapshot_steps().empty() && timeline.snapshot_steps().back() == 600; }));
  EXPECT_EQ(scene().steps(), 1);
}

TEST_F(MovingInTime, AMendedWarningGoesAtOnce) {
  open({{"effect.toml", one_shot + std::string("script = 's.lua'\n")}, {"s.lua", "function updaet(p) end"}}, true);
  EXPECT_TRUE(displays("updaet"));
  set("drag", 1);
  EXPECT_TRUE(displays("updaet")) << "another change leaves it";
  folder.write("s.lua", "function update(p) p.x = 3 end");
  ASSERT_TRUE(until([&] { return values("x").at(0) == 3; }));
  EXPECT_FALSE(displays("updaet"));
}

}  // namespace
}  // namespace polymote::test

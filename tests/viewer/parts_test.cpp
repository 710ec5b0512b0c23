#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "tools/viewer/frame_clock.hpp"
#include "tools/viewer/key_codes.hpp"

namespace polymote::test {
namespace {

/// The steps that a clock gives in some frames, where drawing and stepping take these times.
int steps_in(int frames, double steps_per_second, double draw_time, double step_time, double& now) {
  viewer::FrameClock clock([&] { return now; });
  int steps = 0;
  for (int frame = 0; frame < frames; ++frame) {
    clock.advance(steps_per_second, [&] {
      ++steps;
      now += step_time;
    });
    now += draw_time;
    now += std::max(clock.idle_time(), 0.0);
  }
  return steps;
}

TEST(FrameClock, KeepsRealTimeAtAnyFrameRate) {
  for (const double steps_per_second : {1, 60, 1000}) {
    for (const double draw_time : {0.001, 1.0 / 60, 0.07}) {
      double now = 0;
      const int steps = steps_in(2000, steps_per_second, draw_time, 0, now);
      EXPECT_NEAR(steps / steps_per_second, now, 0.1 + 1 / steps_per_second) << steps_per_second << ", " << draw_time;
    }
  }
}

TEST(FrameClock, ShowsEvenMotionBetweenSteps) {
  double now = 0;
  viewer::FrameClock clock([&] { return now; });
  int steps = 0;
  for (int frame = 1; frame <= 100; ++frame) {
    now = frame / 144.0;
    clock.advance(10, [&] { ++steps; });
    EXPECT_NEAR((steps + clock.alpha()) / 10, now, 1e-9);
    EXPECT_LT(clock.idle_time(), 1 / 144.0);
  }
}

TEST(FrameClock, SlowsDownWhenItCannotKeepUp) {
  double now = 0;
  EXPECT_NEAR(steps_in(100, 60, 0, 0.5, now), 100, 5) << "a slow step gets a frame to itself";
  EXPECT_NEAR(steps_in(100, 60, 2, 0, now), 600, 6) << "a slow frame is not made up for";
}

TEST(KeyCodes, CoverEveryKeyThatScriptsCanName) {
  std::set<Key> keys;
  for (int code = GLFW_KEY_UNKNOWN; code <= GLFW_KEY_LAST; ++code) {
    if (const auto key = viewer::key_of(code)) keys.insert(*key);
  }
  EXPECT_EQ(keys.size(), key_names().size());
  for (const auto& [code, name] : {std::pair(GLFW_KEY_UP, "up"),
                                   {GLFW_KEY_KP_ENTER, "enter"},
                                   {GLFW_KEY_RIGHT_CONTROL, "ctrl"},
                                   {GLFW_KEY_PAGE_DOWN, "page_down"},
                                   {GLFW_KEY_W, "w"},
                                   {GLFW_KEY_7, "7"},
                                   {GLFW_KEY_F10, "f10"}}) {
    EXPECT_EQ(viewer::key_of(code), key_named(name)) << name;
  }
}

TEST(KeyCodes, MakeOneKeyOfTwins) {
  viewer::GameKeys keys;
  EXPECT_EQ(keys.change(GLFW_KEY_LEFT_SHIFT, true), key_named("shift"));
  EXPECT_EQ(keys.change(GLFW_KEY_LEFT_SHIFT, true), std::nullopt);
  EXPECT_EQ(keys.change(GLFW_KEY_RIGHT_SHIFT, true), std::nullopt);
  EXPECT_EQ(keys.change(GLFW_KEY_LEFT_SHIFT, false), std::nullopt);
  EXPECT_EQ(keys.change(GLFW_KEY_CAPS_LOCK, true), std::nullopt);
  EXPECT_EQ(keys.change(GLFW_KEY_RIGHT_SHIFT, false), key_named("shift"));
}

}  // namespace
}  // namespace polymote::test

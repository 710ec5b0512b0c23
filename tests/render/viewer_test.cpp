#include "viewer/viewer.hpp"

#include <epoxy/gl.h>
#include <gmock/gmock.h>

#include "render/studio.hpp"
#include "scene/read_scene.hpp"
#include "viewer/key_codes.hpp"
#include "viewer/pacer.hpp"
#include "viewer/window.hpp"

// Last, since Xlib's macros would break the other headers.
#include <GLFW/glfw3.h>
#include <X11/Xlib.h>
#include <X11/keysym.h>

// From glfw3native.h, which would need the Xrandr headers as well.
extern "C" Display* glfwGetX11Display();
extern "C" Window glfwGetX11Window(GLFWwindow* window);

namespace polymote::test {
namespace {

/// The steps that a pacer takes in some frames, where drawing and stepping take these times.
int steps_in(int frames, double steps_per_second, double draw_time, double step_time, double& now) {
  viewer::Pacer pacer(steps_per_second, now);
  int steps = 0;
  for (int frame = 0; frame < frames; ++frame) {
    for (pacer.begin_frame(now); pacer.take_step(now); now += step_time) ++steps;
    now += draw_time;
    now += std::max(pacer.idle_time(now), 0.0);
  }
  return steps;
}

TEST(Pacer, KeepsRealTimeAtAnyFrameRate) {
  for (const double steps_per_second : {1, 60, 1000}) {
    for (const double draw_time : {0.001, 1.0 / 60, 0.07}) {
      double now = 0;
      const int steps = steps_in(2000, steps_per_second, draw_time, 0, now);
      EXPECT_NEAR(steps / steps_per_second, now, 0.1 + 1 / steps_per_second) << steps_per_second << ", " << draw_time;
    }
  }
}

TEST(Pacer, ShowsEvenMotionBetweenSteps) {
  viewer::Pacer pacer(10, 0);
  int steps = 0;
  for (int frame = 1; frame <= 100; ++frame) {
    const double now = frame / 144.0;
    for (pacer.begin_frame(now); pacer.take_step(now);) ++steps;
    EXPECT_NEAR((steps + pacer.share()) / 10, now, 1e-9);
    EXPECT_LT(pacer.idle_time(now), 1 / 144.0);
  }
}

TEST(Pacer, SlowsDownWhenItCannotKeepUp) {
  double now = 0;
  EXPECT_NEAR(steps_in(100, 60, 0, 0.5, now), 100, 5) << "a slow step gets a frame to itself";
  EXPECT_NEAR(steps_in(100, 60, 2, 0, now), 600, 6) << "a slow frame is not made up for";
}

/// Events go to this window alone, so the tests neither move the real pointer nor need the focus.
void send(XEvent event) {
  event.xany.window = glfwGetX11Window(glfwGetCurrentContext());
  XSendEvent(glfwGetX11Display(), event.xany.window, False, 0, &event);
  XSync(glfwGetX11Display(), False);
}

void move_to(int x, int y) { send({.xmotion = {.type = MotionNotify, .x = x, .y = y}}); }

void button(int type, unsigned number) { send({.xbutton = {.type = type, .button = number}}); }

TEST(Window, ReportsDragsTheWheelAndEscape) {
  viewer::Window window("test");
  window.wait(0);
  move_to(100, 100);
  move_to(200, 200);
  button(ButtonPress, Button1);
  move_to(200 + window.size().height, 200 - window.size().height / 2);
  button(ButtonRelease, Button1);
  move_to(0, 0);
  button(ButtonPress, Button4);
  const viewer::Input input = window.wait(0);
  EXPECT_DOUBLE_EQ(input.drag_x, 1);
  EXPECT_NEAR(input.drag_y, -0.5, 0.01);
  EXPECT_EQ(input.wheel, 1);
  EXPECT_EQ(window.wait(0).wheel, 0);
  EXPECT_FALSE(window.closing());

  // A tap, all of it between two frames.
  const unsigned escape = XKeysymToKeycode(glfwGetX11Display(), XK_Escape);
  send({.xkey = {.type = KeyPress, .display = glfwGetX11Display(), .time = 1000, .keycode = escape}});
  send({.xkey = {.type = KeyRelease, .display = glfwGetX11Display(), .time = 1001, .keycode = escape}});
  window.wait(0);
  EXPECT_TRUE(window.closing());
}

TEST(Window, ReportsKeysInOrderAndTwinsAsOne) {
  viewer::Window window("test");
  Time time = 1000;
  for (const auto& [type, symbol] : std::initializer_list<std::pair<int, KeySym>>{{KeyPress, XK_Shift_L},
                                                                                  {KeyPress, XK_Shift_R},
                                                                                  {KeyRelease, XK_Shift_L},
                                                                                  {KeyPress, XK_Up},
                                                                                  {KeyRelease, XK_Up},
                                                                                  {KeyPress, XK_Caps_Lock},
                                                                                  {KeyRelease, XK_Shift_R}}) {
    const unsigned code = XKeysymToKeycode(glfwGetX11Display(), symbol);
    send({.xkey = {.type = type, .display = glfwGetX11Display(), .time = time += 50, .keycode = code}});
  }
  const Key shift = key_named("shift").value();
  const Key up = key_named("up").value();
  EXPECT_EQ(window.wait(0).keys,
            (std::vector<KeyChange>{{0, shift, true}, {0, up, true}, {0, up, false}, {0, shift, false}}));
}

TEST(Window, HasACodeForEveryKeyThatScriptsCanName) {
  std::set<Key> keys;
  for (int code = GLFW_KEY_UNKNOWN; code <= GLFW_KEY_LAST; ++code) {
    if (const auto key = viewer::key_of(code)) keys.insert(*key);
  }
  EXPECT_EQ(keys.size(), key_names().size());
}

Playground::Files small_scene() {
  return {{"effect.toml", sprite("a", "size = 2\nposition = [1, 2, 0]\ncolor = [3, 1, 0]") +
                              "[view]\nbloom = 0.2\nground = { reflection = 0.5 }\nprops = [{ type = 'box' }]"}};
}

TEST(Window, ShowsWhatTheHeadlessContextDraws) {
  Playground playground(small_scene());
  ASSERT_TRUE(playground.step());
  const EffectDescription& effect = playground.effect().description();
  render::Image shown;
  {
    const viewer::Window window("test");
    shown.size = window.size();
    const std::array<const Instance*, 1> instances{&playground.instance()};
    const render::Shot shot{.instances = instances, .camera = effect.view.camera, .time = instances[0]->played()};
    render::Renderer(effect, {}).draw(shot, shown.size);
    shown.pixels.resize(shown.size.area() * render::Image::channels);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, shown.size.width, shown.size.height, GL_RGB, GL_UNSIGNED_BYTE, shown.pixels.data());
  }
  const render::HeadlessContext context;
  const render::Image captured = render::Renderer(effect, {}).capture(playground.instance(), shown.size);

  // The dither's rows, and the last bit of interpolation, depend on which way up the driver keeps a window.
  int worst = 0;
  for (int y = 0; y < shown.size.height; ++y) {
    for (int x = 0; x < shown.size.width; ++x) {
      worst = std::max(worst, std::abs(pixel(shown, x, shown.size.height - 1 - y)[0] - pixel(captured, x, y)[0]));
    }
  }
  EXPECT_LE(worst, 1);
  EXPECT_GT(total_light(shown), 1000);
}

TEST(Viewer, PlaysForTheFramesAskedFor) {
  const Folder folder;
  Runtime runtime({});
  Scene scene(runtime, read_scene(folder.write("effect.toml", small_scene().at("effect.toml"))),
              {.keep_history = true});
  EXPECT_EQ(viewer::title_of(scene), "effect - Polymote");
  EXPECT_TRUE(viewer::play(scene, 3, {}));
  EXPECT_GE(scene.steps(), 1);
  EXPECT_LE(scene.time(), 3 * viewer::Pacer::longest_frame);
}

}  // namespace
}  // namespace polymote::test

// How light meets each kind of framebuffer, a window's included.
#include <GLFW/glfw3.h>

#include <array>
#include <glm/gtc/color_space.hpp>

#include "draw/game.hpp"
#include "render/player.hpp"
#include "support/gl_hook.hpp"

namespace polymote::test {
namespace {

using Framebuffers = HeadlessGame;
using Colors = DrawOptions::Colors;
using testing::HasSubstr;

float encoded(float linear) { return glm::convertLinearToSRGB(glm::vec3(linear)).x; }

TEST_F(Framebuffers, FloatsGetPlainLinearLight) {
  show(square("a", "color = [8, 0, 0.5]\nblend = 'additive'") +
       square("b", "color = [0, 4, 0, 0.25]\nposition = [1, 0, 0]"));
  background = {0.5, 0.5, 0.5, 0};
  const Picture picture = frame();
  EXPECT_EQ(picture.at(50, 50), glm::vec4(8.5, 0.5, 1, 0));
  EXPECT_EQ(picture.at(70, 50), glm::vec4(0.375, 1.375, 0.375, 0.25));
  EXPECT_LE(frame({.colors = Colors::display}).at(50, 50).r, 1 + level);
  make_screen({GL_R11F_G11F_B10F});
  EXPECT_EQ(frame().at(50, 50), glm::vec4(8.5, 0.5, 1, 1));
}

TEST_F(Framebuffers, EightBitsAreBlendedAsLightWhoeverEncodesThem) {
  show(square("a", "color = [0.25, 0.25, 0.25]\nblend = 'additive'"));
  background = glm::vec4(encoded(0.25));
  for (const GLenum color : {GL_RGBA8, GL_RGB8, GL_RGB10_A2, GL_SRGB8_ALPHA8}) {
    make_screen({color});
    for (const bool converts : {false, true}) {
      clear();
      if (converts) glEnable(GL_FRAMEBUFFER_SRGB);
      ASSERT_TRUE(draw());
      glDisable(GL_FRAMEBUFFER_SRGB);
      EXPECT_NEAR(read_screen().at(50, 50).g, encoded(0.5), 1.5 * level) << std::hex << color << converts;
    }
  }
  make_screen({GL_RGBA8});
  EXPECT_NEAR(frame({.colors = Colors::linear}).at(50, 50).g, background.g + 0.25, level);
}

TEST_F(Framebuffers, AnSrgbOneThatConvertsGetsNoToneCurve) {
  show(square("a", "color = [20, 0, 0]\nblend = 'additive'"));
  make_screen({GL_SRGB8_ALPHA8});
  EXPECT_GT(frame().at(50, 50).g, 0.5);
  glEnable(GL_FRAMEBUFFER_SRGB);
  EXPECT_EQ(frame().at(50, 50), glm::vec4(1, 0, 0, 0));
}

TEST_F(Framebuffers, AnOrdinaryOneShowsWhatTheProgramDoes) {
  const std::string text =
      "[[emitter]]\nname = 'smoke'\nrate = 30\nspeed = 3\ncone = 3\nsize = 1.5\ntexture = 'smoke'\nsort = 'depth'\n"
      "[[emitter]]\nname = 'sparks'\nrate = 30\nspeed = 4\ncone = 3\nsize = 0.4\ncolor = [6, 2, 0.5]\n"
      "blend = 'additive'\ntrail = { length = 0.2 }\n[view]\nbackground = '#336699'\n"
      "camera = { target = [0, 0, 0], distance = 10, pitch = 0, orbit = 0, fov = 0.4899573262537283 }";
  Player player({{"effect.toml", text}});
  const render::Image expected = player.renderer().capture(player.step(29).frame(0.5), {side, side});

  make_screen({GL_RGBA8});
  background = {0.2, 0.4, 0.6, 1};
  host.play(load(text));
  host.advance(29.5 / 60);
  const Picture picture = frame().upside_down();
  Picture wanted;
  for (size_t first = 0; first < expected.pixels.size(); first += 3) {
    const uint8_t* const pixel = &expected.pixels[first];
    wanted.pixels.push_back(glm::vec4(pixel[0], pixel[1], pixel[2], 255) / 255.0F);
  }
  EXPECT_LT(difference(picture, wanted), 2 * level);
  EXPECT_GT(picture.light(), 1.3 * side * side);
}

TEST_F(Framebuffers, EveryFormatOfDepthServes) {
  show_everything();
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    for (const int samples : {0, 4}) {
      make_screen({color, GL_DEPTH_COMPONENT24, samples});
      const Picture expected = frame();
      for (const GLenum depth : {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8,
                                 GL_DEPTH32F_STENCIL8}) {
        make_screen({color, depth, samples});
        EXPECT_LT(difference(frame(), expected), 2 * level) << std::hex << color << ' ' << depth << ' ' << samples;
      }
    }
  }
}

TEST_F(Framebuffers, WithoutDepthNothingIsHiddenOrSoftened) {
  show_everything();
  wall.reset();
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    make_screen({color});
    const Picture expected = frame();
    make_screen({color, GL_NONE});
    EXPECT_EQ(difference(frame(), expected), 0);
  }
}

/// A soft red sprite is behind a wall that leans. Gives how many pixels of its outline are partly red.
int smoothed_pixels(const Picture& picture) {
  int count = 0;
  for (int y = 35; y < 65; ++y) {
    for (int x = 45; x < 55; ++x) count += static_cast<int>(picture.at(x, y).r > 0.25 && picture.at(x, y).r < 0.97);
  }
  return count;
}

TEST_F(Framebuffers, MultisamplingSmoothsTheOutlineOfWhatHidesParticles) {
  show(square("a", "size = 2\nsoft = 0.5\ncolor = [1, 0, 0]"));
  wall = 2;
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    make_screen({color});
    EXPECT_EQ(smoothed_pixels(frame()), 0);
    make_screen({.color = color, .samples = 4});
    EXPECT_GE(smoothed_pixels(frame()), 20);
  }
}

TEST_F(Framebuffers, OnlyTheFirstDrawBufferIsDrawnInto) {
  show(square("a"));
  for (const GLenum color : {GL_RGBA16F, GL_RGBA8}) {
    make_screen({color});
    GLuint second = 0;
    glGenRenderbuffers(1, &second);
    glBindRenderbuffer(GL_RENDERBUFFER, second);
    glRenderbufferStorage(GL_RENDERBUFFER, color, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, second);
    glDrawBuffers(2, std::array<GLenum, 2>{GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT0}.data());
    glClearBufferfv(GL_COLOR, 1, std::array<float, 4>{0, 0, 1, 1}.data());
    EXPECT_EQ(frame().at(50, 50), glm::vec4(0, 0, 1, 1));
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    EXPECT_NEAR(read_screen().light(), 3 * 20 * 20, 5);
  }
}

TEST_F(Framebuffers, OneThatCannotTakeParticlesIsRefused) {
  const EffectId effect = load(square("a"));
  host.play(effect);
  make_screen({GL_RGBA8UI});
  EXPECT_FALSE(draw());
  EXPECT_THAT(host.last_error().text, HasSubstr("holds integers"));
  make_screen();
  glDrawBuffer(GL_NONE);
  EXPECT_FALSE(draw());
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  EXPECT_FALSE(draw());
  EXPECT_THAT(host.last_error().text, HasSubstr("incomplete"));
  EXPECT_TRUE(renderer->prepare(effect));
}

TEST(NvidiaWindow, IsTakenForSrgbThoughItReportsLinear) {
  ASSERT_EQ(glfwInit(), GLFW_TRUE);
  glfwDefaultWindowHints();
  const std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window(
      glfwCreateWindow(side, side, "test", nullptr, nullptr), glfwDestroyWindow);
  ASSERT_TRUE(window);
  glfwMakeContextCurrent(window.get());
  std::string vendor = "Another";
  GL_HOOK(glGetString, [&](auto real, GLenum name) {
    return name == GL_VENDOR ? reinterpret_cast<const GLubyte*>(vendor.c_str()) : real(name);
  });
  GL_HOOK(glGetFramebufferAttachmentParameteriv, [](auto real, GLenum target, GLenum which, GLenum name, GLint* value) {
    real(target, which, name, value);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) *value = GL_LINEAR;
  });

  Game game;
  game.show(square("a", "color = [20, 0, 0]\nblend = 'additive'"));
  const auto has_tone_curve = [&] { return game.frame().at(50, 50).g > 0.5; };
  glEnable(GL_FRAMEBUFFER_SRGB);
  EXPECT_TRUE(has_tone_curve());
  vendor = "NVIDIA Corporation";
  EXPECT_FALSE(has_tone_curve());
  glDisable(GL_FRAMEBUFFER_SRGB);
  EXPECT_TRUE(has_tone_curve());
}

struct WindowKind {
  int samples;
  int stencil_bits;
  int profile;
};

class GameWindow : public testing::TestWithParam<WindowKind> {};

TEST_P(GameWindow, ShowsWhatAFramebufferObjectDoes) {
  const auto [samples, stencil_bits, profile] = GetParam();
  ASSERT_EQ(glfwInit(), GLFW_TRUE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, profile);
  glfwWindowHint(GLFW_SAMPLES, samples);
  glfwWindowHint(GLFW_STENCIL_BITS, stencil_bits);
  const std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window(
      glfwCreateWindow(side, side, "test", nullptr, nullptr), glfwDestroyWindow);
  ASSERT_TRUE(window);
  glfwMakeContextCurrent(window.get());
  GLint granted = 0;
  glGetIntegerv(GL_SAMPLES, &granted);
  if (granted < samples) GTEST_SKIP() << "this X server has no multisampled windows";

  Game game;
  game.show_everything();
  game.background = {0.1, 0.2, 0.3, 1};
  game.clear();
  game.draw_wall(*game.wall);
  if (profile == GLFW_OPENGL_COMPAT_PROFILE) {
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_NEVER, 0);
    glPolygonMode(GL_BACK, GL_POINT);
  }
  ASSERT_TRUE(game.draw());
  const Picture shown = read_screen();
  if (profile == GLFW_OPENGL_COMPAT_PROFILE) {
    std::array<GLint, 2> modes{};
    glGetIntegerv(GL_POLYGON_MODE, modes.data());
    EXPECT_THAT(modes, testing::ElementsAre(GL_FILL, GL_POINT));
    EXPECT_TRUE(glIsEnabled(GL_ALPHA_TEST));
    glDisable(GL_ALPHA_TEST);
  }

  make_screen({.color = GL_RGBA8, .samples = samples});
  const Picture expected = game.frame();
  // A window's samples may lie the other way up, which changes the pixels on edges only.
  int differing = 0;
  for (size_t index = 0; index < shown.pixels.size(); ++index) {
    differing += static_cast<int>(glm::distance(shown.pixels[index], expected.pixels[index]) > 4 * level);
  }
  EXPECT_LE(differing, samples > 0 ? 2 * side : 0);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

INSTANTIATE_TEST_SUITE_P(Kinds, GameWindow,
                         testing::Values(WindowKind{0, 8, GLFW_OPENGL_CORE_PROFILE},
                                         WindowKind{4, 8, GLFW_OPENGL_CORE_PROFILE},
                                         WindowKind{0, 0, GLFW_OPENGL_COMPAT_PROFILE}));

}  // namespace
}  // namespace polymote::test

// Each kind of framebuffer that a game may have, and the preview, for tests that must hold in all of them.
#pragma once

#include <fmt/core.h>

#include <array>
#include <glm/gtc/color_space.hpp>

#include "draw/game.hpp"
#include "render/player.hpp"

namespace polymote::test {

struct Screen {
  const char* name;
  Format format;
  bool holds_light = false;
  bool converts = false;  // GL_FRAMEBUFFER_SRGB is enabled
  DrawOptions::Colors colors = DrawOptions::Colors::automatic;
};

inline constexpr std::array<Screen, 6> screens{
    {{"floats", {GL_RGBA16F}, true},
     {"multisampled floats", {GL_RGBA16F, GL_DEPTH24_STENCIL8, 4}, true},
     {"a picture", {GL_RGBA8}},
     {"a multisampled picture", {GL_RGBA8, GL_DEPTH24_STENCIL8, 4}},
     {"a picture in floats", {GL_RGBA16F}, false, false, DrawOptions::Colors::display},
     {"converting", {GL_SRGB8_ALPHA8}, false, true}}};

inline glm::vec3 to_srgb(glm::vec3 light) { return glm::convertLinearToSRGB(light, 2.4F); }
inline glm::vec3 to_light(glm::vec3 srgb) { return glm::convertSRGBToLinear(srgb); }

/// The largest difference of any channel, in levels of eight bits.
inline float levels_between(glm::vec3 one, glm::vec3 other) {
  const glm::vec3 apart = 255.0F * glm::abs(one - other);
  return std::max({apart.r, apart.g, apart.b});
}

class OnEveryScreen : public HeadlessGame {
 protected:
  /// The game's frame over this backdrop. Both are sRGB values.
  Picture shown_on(const Screen& screen, glm::vec3 backdrop) {
    make_screen(screen.format);
    background = {screen.holds_light ? to_light(backdrop) : backdrop, 1};
    clear();
    if (wall) draw_wall(*wall);
    if (screen.converts) glEnable(GL_FRAMEBUFFER_SRGB);
    EXPECT_TRUE(draw({.colors = screen.colors})) << host.last_error().report;
    glDisable(GL_FRAMEBUFFER_SRGB);
    Picture picture = read_screen();
    for (glm::vec4& pixel : picture.pixels) {
      if (screen.holds_light) pixel = {to_srgb(pixel), pixel.a};
    }
    return picture;
  }

  /// What the program shows of the effect that was loaded last, through the game's camera.
  Picture previewed(glm::vec3 backdrop, render::Backdrop kind = render::Backdrop::stage, const std::string& keys = "") {
    const glm::vec3 light = to_light(backdrop);
    Playground::Files copy(files.begin(), files.end());
    copy["effect.toml"] += fmt::format(
        "\n[view]\nbackground = [{}, {}, {}]\n{}\n"
        "camera = {{ target = [0, 0, 0], distance = 10, pitch = 0, orbit = 0, fov = 0.4899573262537283 }}",
        light.r, light.g, light.b, keys);
    Player player(copy);
    render::FrameDesc desc = player.step(30).frame();
    desc.backdrop = kind;
    const render::Image image = player.renderer().capture(desc, {side, side});
    Picture picture;
    for (size_t i = 0; i < image.size.area(); ++i) {
      const uint8_t* const rgb = &image.pixels[3 * i];
      picture.pixels.push_back(glm::vec4(rgb[0], rgb[1], rgb[2], image.alpha.empty() ? 255 : image.alpha[i]) / 255.0F);
    }
    return picture.upside_down();
  }

  /// Calls `check` with the picture on each screen, and in the preview.
  template <class Check>
  void everywhere(glm::vec3 backdrop, Check check) {
    for (const Screen& screen : screens) {
      SCOPED_TRACE(screen.name);
      check(shown_on(screen, backdrop));
    }
    SCOPED_TRACE("the preview");
    check(previewed(backdrop));
  }
};

/// A beam a metre wide, from x = -2 to 2 at this height.
inline std::string level_beam(const std::string& name, float y, const std::string& keys) {
  return fmt::format(
      "[[emitter]]\nname = '{}'\nrate = 20\nlifetime = 100\nalign = 'beam'\ntexture = 'white.png'\n"
      "position = [-2, {}, 0]\nvelocity = [9, 0, 0]\nsize = 1\n{}\n",
      name, y, keys);
}

}  // namespace polymote::test

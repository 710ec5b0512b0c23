// Draws small effects in a real OpenGL context, and measures the pictures.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "render/player.hpp"
#include "tools/preview/headless.hpp"

namespace polymote::test {

using Pixel = std::array<int, 3>;

/// The test camera looks along -Z at the origin, where a metre is 20 pixels.
inline constexpr render::Size picture_size{100, 100};
inline constexpr const char* test_camera =
    "camera = { target = [0, 0, 0], distance = 10, pitch = 0, orbit = 0, fov = 0.4899573262537283 }\n";

/// Pixels from the top left.
Pixel pixel(const render::Image& image, int x, int y);

/// The smallest box around the pixels that are not black: left, top, width and height.
std::array<int, 4> lit_box(const render::Image& image);

/// The sum of a picture's green, in linear light.
double total_light(const render::Image& image);

/// Rows of sRGB red, green, blue and alpha, from the top.
std::string png_of(int width, const std::vector<std::array<uint8_t, 4>>& texels);

/// An [[emitter]] with one particle that stands still.
std::string sprite(const std::string& name, const std::string& keys);

/// For the gpu tier. A context must be current.
pm_device open_device();

class PreviewFixture : public testing::Test {
 protected:
  /// An effect with these emitters, and white.png beside it. `view` is the rest of [view], or all of it if it has a
  /// camera.
  static Playground::Files effect(const std::string& emitters, const std::string& view = "");

  /// After some steps.
  render::Image draw(const Playground::Files& files, size_t steps = 1, render::Size size = picture_size);
  render::Image draw(Player& player, render::Size size = picture_size) { return draw(player, player.frame(), size); }
  render::Image draw(Player& player, const render::FrameDesc& frame, render::Size size = picture_size);

  render::HeadlessContext context;
  std::vector<Diagnostic> warnings;
};

}  // namespace polymote::test

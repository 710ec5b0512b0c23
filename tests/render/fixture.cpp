#include "render/fixture.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace polymote::test {

Pixel pixel(const render::Image& image, int x, int y) {
  const size_t first = (static_cast<size_t>(y) * image.size.width + x) * render::Image::channels;
  return {image.pixels.at(first), image.pixels.at(first + 1), image.pixels.at(first + 2)};
}

std::array<int, 4> lit_box(const render::Image& image) {
  int left = image.size.width;
  int top = image.size.height;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      if (pixel(image, x, y) == Pixel{}) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = std::max(bottom, y + 1);
    }
  }
  return right == 0 ? std::array<int, 4>{} : std::array{left, top, right - left, bottom - top};
}

double total_light(const render::Image& image) {
  double sum = 0;
  for (size_t index = 1; index < image.pixels.size(); index += render::Image::channels) {
    const double encoded = image.pixels[index] / 255.0;
    sum += encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
  }
  return sum;
}

std::string png_of(int width, const std::vector<std::array<uint8_t, 4>>& texels) {
  std::string png;
  stbi_write_png_to_func([](void* bytes, void* data,
                            int size) { static_cast<std::string*>(bytes)->append(static_cast<char*>(data), size); },
                         &png, width, static_cast<int>(texels.size()) / width, 4, texels.data(), 0);
  return png;
}

std::string sprite(const std::string& name, const std::string& keys) {
  return "[[emitter]]\nname = '" + name + "'\nbursts = [{ at = 0, count = 1 }]\nlifetime = 100\n" + keys + "\n";
}

Playground::Files PreviewFixture::effect(const std::string& emitters, const std::string& view) {
  const std::string usual = view.starts_with("camera") ? "" : test_camera;
  const std::string black = view.find("background") == std::string::npos ? "background = [0, 0, 0]\n" : "";
  return {{"effect.toml", emitters + "[view]\n" + usual + black + view},
          {"white.png", png_of(1, {{255, 255, 255, 255}})}};
}

pm_device open_device() {
  const char* error = nullptr;
  const pm_device* const device = pm_draft_open_gl_device(nullptr, &error);
  if (device == nullptr) throw std::runtime_error(error);
  return *device;
}

render::Image PreviewFixture::draw(const Playground::Files& files, size_t steps, render::Size size) {
  return draw(Player(files).step(steps), size);
}

render::Image PreviewFixture::draw(Player& player, const render::FrameDesc& frame, render::Size size) {
  render::Image image = player.renderer().capture(frame, size);
  for (const Diagnostic& warning : std::exchange(player.warnings, {})) warnings.push_back(warning);
  return image;
}

}  // namespace polymote::test

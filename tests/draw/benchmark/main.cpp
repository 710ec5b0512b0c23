// Times a game's calls to the renderer, until OpenGL has finished them. Usage: draw_benchmark EFFECT
#include <epoxy/gl.h>
#include <fmt/core.h>
#include <polymote/renderer.hpp>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gl/gl.hpp"
#include "tools/preview/headless.hpp"

namespace polymote {
namespace {

constexpr render::Size size{1280, 720};
constexpr size_t frames = 41;

struct Case {
  const char* name;
  GLenum format;
  bool prepared = true;
  bool playing = true;
};

template <class Call>
double milliseconds(Host& host, Call call) {
  glFinish();
  const auto start = std::chrono::steady_clock::now();
  if (!call()) throw std::runtime_error(host.last_error().report);
  glFinish();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void measure(const char* file, const Case& each) {
  const render::HeadlessContext context;
  const render::gl::Target screen(size, each.format, true);
  screen.bind();
  Host host;
  Renderer renderer(host);
  const EffectId effect = host.load(file);
  if (!effect) throw std::runtime_error(host.last_error().report);
  const double preparing = each.prepared ? milliseconds(host, [&] { return renderer.prepare(effect); }) : 0;
  if (each.playing) host.play(effect);

  const glm::mat4 view = glm::lookAt(glm::vec3(0, 2, 6), glm::vec3(0, 1, 0), glm::vec3(0, 1, 0));
  const glm::mat4 projection = glm::perspective(0.7F, 16.0F / 9, 0.1F, 100.0F);
  std::vector<double> times;
  for (size_t frame = 0; frame < frames; ++frame) {
    host.advance(1.0 / 60);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    times.push_back(
        milliseconds(host, [&] { return renderer.draw(glm::value_ptr(view), glm::value_ptr(projection)); }));
  }
  const double first = times.front();
  std::sort(times.begin(), times.end());
  fmt::print("| {} | {:.0f} | {:.2f} | {:.2f} |\n", each.name, preparing, first, times[frames / 2]);
}

}  // namespace
}  // namespace polymote

int main(int argc, char** argv) try {
  using polymote::Case;
  if (argc != 2) throw std::runtime_error("usage: draw_benchmark EFFECT\n");
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);  // Or only the first run would compile anything.
  fmt::print("| Milliseconds | `prepare` | First `draw` | Median `draw` |\n|---|--:|--:|--:|\n");
  for (const Case& each : {Case{"Float16, not prepared", GL_RGBA16F, false}, Case{"Float16", GL_RGBA16F},
                           Case{"8 bits", GL_RGBA8}, Case{"Nothing playing", GL_RGBA8, true, false}}) {
    polymote::measure(argv[1], each);
  }
} catch (const std::exception& fault) {
  fmt::print(stderr, "{}", fault.what());
  return 1;
}

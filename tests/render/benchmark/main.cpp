// Times the CPU's part of a frame: all that is done for each particle before the first draw call.
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <ctime>
#include <new>

#include "gl/sprites.hpp"
#include "support/playground.hpp"
#include "tools/preview/glow.hpp"
#include "tools/preview/headless.hpp"

namespace {

std::atomic<size_t> allocations;

}  // namespace

// Counted, to show that a steady frame makes none.
[[gnu::noinline]] void* operator new(size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

namespace polymote::render {
namespace {

constexpr size_t particles = 100'000;
constexpr size_t settling_steps = 150;
constexpr size_t frames = 200;

struct Case {
  const char* name;
  const char* keys;
  double share = 1;
  size_t emitters = 1;
};

double nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

/// A full cloud in front of the camera, whose rows births and deaths have shuffled.
test::Playground::Files cloud(const Case& each) {
  std::string text = "[view]\nglow = 1\n";
  for (size_t index = 0; index < each.emitters; ++index) {
    text += fmt::format(
        "[[emitter]]\nname = 'e{}'\ncapacity = {}\nrate = {}\nlifetime = [1, 2]\nsize = 0.02\nspin = 1\n"
        "position = [0, 1, 0]\nvelocity_spread = [2, 2, 2]\nblend = 'additive'\ntexture = '{}'\n{}\n",
        index, particles / each.emitters, particles / each.emitters, built_in_texture_names.at(index), each.keys);
  }
  return {{"effect.toml", text}, {"a.frag", "vec4 shade(Particle p) { return p.color * p.random; }"}};
}

void measure(const Case& each) {
  test::Playground playground(cloud(each));
  if (const auto error = playground.error()) throw Error(*error);
  Instance instance(playground.effect(), 0, {.interpolate = true});
  const View& view = instance.description().view;
  Textures textures;
  Programs programs;
  Glow glow;
  Sprites sprites([](const Diagnostic& cut) { throw Error(cut); });
  sprites.add(std::array{&instance.description()}, textures, programs);

  std::vector<Layer> layers;
  std::vector<double> times;
  times.reserve(frames);
  size_t allocated = 0;
  for (size_t frame = 0; frame < settling_steps + frames; ++frame) {
    if (!instance.step()) throw Error({}, "a step failed");
    const size_t allocations_before = allocations;
    const double start = nanoseconds();
    layers.clear();
    for (size_t index = 0; index < instance.emitter_count(); ++index) layers.emplace_back(instance, index, each.share);
    glow.measure(layers, view.glow);
    sprites.prepare(layers, Viewpoint(view, view.camera, instance.played(), {1280, 720}));
    const double time = nanoseconds() - start;
    if (frame < settling_steps) continue;

    allocated += allocations - allocations_before;
    size_t alive = 0;
    for (const Layer& layer : layers) alive += layer.emitter.particles.size();
    times.push_back(time / static_cast<double>(alive));
  }
  std::sort(times.begin(), times.end());
  fmt::print("| {} | {:.1f} | {:.1f} | {} |\n", each.name, times[frames / 2], times[frames * 9 / 10], allocated);
}

}  // namespace
}  // namespace polymote::render

int main() try {
  using polymote::render::Case;
  const polymote::render::HeadlessContext context;
  fmt::print("| Nanoseconds a particle | Median | 90th percentile | Allocations |\n|---|--:|--:|--:|\n");
  for (const Case& each : {
           Case{"Unsorted, at a step's end", ""},
           Case{"Unsorted, between steps", "", 0.5},
           Case{"The same, stretched, with curves and a shader",
                "align = 'velocity'\nstretch = 0.02\nshader = 'a.frag'\nsize_over_life = [1, 2]\nalpha_over_life = [1, "
                "0]",
                0.5},
           Case{"Sorted by depth, between steps", "sort = 'depth'", 0.5},
           Case{"Sorted by birth", "sort = 'birth'", 0.5},
           Case{"Four emitters in a group, by depth", "sort_group = 'all'", 0.5, 4},
           Case{"Four emitters in a group, by birth", "sort_group = 'all'\nsort = 'birth'", 0.5, 4},
       }) {
    polymote::render::measure(each);
  }
} catch (const polymote::Error& error) {
  fmt::print(stderr, "{}", to_string(error.diagnostic()));
  return 1;
}

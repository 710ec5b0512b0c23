// Times a Python step against the same function with no host, and the way from source to a kernel.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>

#include "python/scripts.hpp"

namespace polymote::test {
namespace {

constexpr size_t particles = 100000;
constexpr int passes = 15;

constexpr const char* falling = R"(
PULL, SPRING, LEDGE, GROUND = 9.8, 0.75, 3.4, 0.4

def init(p, t):
    p.x, p.y, p.z = fx.rand(-4, 4), fx.rand(0.4, 8), fx.rand(-4, 4)
    p.vx, p.vy, p.vz = fx.rand(-0.1, 0.1), fx.rand(-5, 5), fx.rand(-0.1, 0.1)

def update(p, dt):
    p.vy -= PULL * dt
    p.x += p.vx * dt
    p.y += p.vy * dt
    p.z += p.vz * dt
    if p.vy < 0:
        level = LEDGE if p.x * p.x + p.z * p.z < 4 else GROUND
        if p.y < level:
            p.vy = -SPRING * p.vy
            p.y = level + SPRING * (level - p.y)
)";

// Makes a step of an empty emitter run the function over Python's own objects, of the fastest kind.
constexpr const char* without_a_host = R"(
class Plain:
    __slots__ = "x", "y", "z", "vx", "vy", "vz"

everyone = [Plain() for _ in range(COUNT)]
for p in everyone:
    init(p, 0)

def tick(e, dt):
    for p in everyone:
        update(p, dt)
)";

template <class Work>
double seconds_of(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  };
  const double before = now();
  work();
  return now() - before;
}

bool time_the_interpreter() {
  const std::string count = "COUNT = " + std::to_string(particles);
  Playground with_host(python_effect(falling, particles), Tier::interpreted);
  Playground without(python_effect(count + falling + without_a_host, 0), Tier::interpreted);
  if (!with_host.step() || !without.step()) {
    std::fputs((error_text(with_host) + error_text(without)).c_str(), stderr);
    return false;
  }
  double hosted = 1e9;
  double plain = 1e9;
  for (int pass = 0; pass < passes; ++pass) {
    hosted = std::min(hosted, seconds_of([&] { with_host.step(); }));
    plain = std::min(plain, seconds_of([&] { without.step(); }));
  }
  std::printf("interpreted step: %.0f ns a particle; with no host: %.0f ns; ratio %.2f\n", hosted / particles * 1e9,
              plain / particles * 1e9, hosted / plain);
  return true;
}

/// About sixty lines, which differ with `variant` so that no cache can help.
std::string long_script(int variant) {
  std::string script = "from math import sin, sqrt\n";
  std::string calls;
  for (const char* axis : {"x", "y", "z", "r", "g", "b"}) {
    script += std::string("def sway_") + axis + "(p, dt):\n    speed = sqrt(p.vx * p.vx + p.vy * p.vy)\n" +
              "    if speed > " + std::to_string(variant) + ".5:\n        speed = max(speed * 0.5, 0.1)\n    p." +
              axis + " += sin(p.age * speed) * dt\n\n";
    calls += std::string("    sway_") + axis + "(p, dt)\n";
  }
  return script + falling + calls;
}

void time_the_compiler() {
  Playground playground(python_effect("import math"));
  double load = 1e9;
  double compile = 1e9;
  for (int pass = 0; pass < passes; ++pass) {
    playground.folder().write("main.py", long_script(pass));
    Effect effect(playground.runtime(), playground.effect().description(), compiled_tiers().back());
    std::optional<Instance> instance;
    load = std::min(load, seconds_of([&] { instance.emplace(effect, 0); }));
    compile = std::min(compile, seconds_of([&] { instance->callbacks(0); }));
  }
  std::printf("sixty lines: %.2f ms to load, %.2f ms to lower and compile\n", load * 1e3, compile * 1e3);
}

}  // namespace
}  // namespace polymote::test

int main() {
  if (!polymote::test::time_the_interpreter()) return 1;
  polymote::test::time_the_compiler();
}

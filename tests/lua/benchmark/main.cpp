// Times an interpreted step of the host against the same function over Lua's own tables.
#include <lua.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <limits>
#include <memory>
#include <string>

#include "support/playground.hpp"

namespace {

constexpr size_t particles = 100000;
constexpr int rounds = 15;

constexpr const char* script = R"(
local PULL, SPRING, LEDGE, GROUND = 9.8, 0.75, 3.4, 0.4

function init(p)
  local function between(low, high) return low + (high - low) * math.random() end
  p.x, p.y, p.z = between(-4, 4), between(GROUND, 8), between(-4, 4)
  p.vx, p.vy, p.vz = between(-0.1, 0.1), between(-5, 5), between(-0.1, 0.1)
end

function update(p, dt)
  p.vy = p.vy - PULL * dt
  p.x, p.y, p.z = p.x + p.vx * dt, p.y + p.vy * dt, p.z + p.vz * dt
  if p.vy >= 0 then return end
  if p.x * p.x + p.z * p.z < 4 and p.y < LEDGE then
    p.y, p.vy = LEDGE + SPRING * (LEDGE - p.y), -SPRING * p.vy
  elseif p.y < GROUND then
    p.y, p.vy = GROUND + SPRING * (GROUND - p.y), -SPRING * p.vy
  end
end
)";

constexpr const char* own_tables = R"(
local all = {}
for i = 1, count do
  all[i] = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0 }
  init(all[i])
end

function step()
  local update, dt = update, 1 / 60
  for i = 1, #all do update(all[i], dt) end
end
)";

template <class Work>
double nanoseconds_each(Work work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return (now() - start) / particles;
}

}  // namespace

int main() {
  using namespace polymote;
  test::Playground host({{"effect.toml", test::burst_effect("rain.lua", particles)}, {"rain.lua", script}},
                        Tier::interpreted);
  const std::unique_ptr<lua_State, decltype(&lua_close)> own(luaL_newstate(), &lua_close);
  luaL_openlibs(own.get());
  const std::string program = "local count = " + std::to_string(particles) + script + own_tables;
  if (!host.step() || luaL_dostring(own.get(), program.c_str())) {
    std::fputs("the script did not run\n", stderr);
    return 1;
  }

  double hosted = std::numeric_limits<double>::infinity();
  double alone = hosted;
  for (int round = 0; round < rounds; ++round) {
    hosted = std::min(hosted, nanoseconds_each([&] { host.step(); }));
    lua_getglobal(own.get(), "step");
    alone = std::min(alone, nanoseconds_each([&] { lua_call(own.get(), 0, 0); }));
  }
  std::printf("interpreted step: %.0f ns a particle\nLua's own tables: %.0f ns\nratio: %.2f\n", hosted, alone,
              hosted / alone);
}

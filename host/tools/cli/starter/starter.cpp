#include "tools/cli/starter/starter.hpp"

#include <fmt/core.h>

#include "tools/cli/starter/script_api.hpp"

namespace polymote::cli {
namespace {

constexpr std::string_view effect =
    R"(# Sparks that spiral upwards. The data is here, and the behaviour is in the script.
# Units are metres, seconds and radians. Y is up.

[params]
twist = {{ default = 3, min = 0, max = 8 }} # params.twist in the script, and a slider in the viewer

[[emitter]]
name = "sparks"
script = "{}"
rate = 300                    # births a second
lifetime = [1.5, 2.5]         # each particle draws its own from a range
size = [0.03, 0.08]
gravity = [0, 0.8, 0]         # hot air rises
blend = "additive"            # light adds up
alpha_over_life = [0, 1, 1, 0]

[view]
camera = {{ target = [0, 2, 0], distance = 8, pitch = 0.15 }}
ground = {{ color = "#10141f", reflection = 0.4 }}
glow = 1
bloom = 0.3
)";

constexpr std::string_view lua =
    R"(-- Each callback is optional. polymote.d.lua lists them, with every field and function.

---Runs at a particle's birth, at time t. This one throws it along one of three turning arms.
---@param p Particle
---@param t number
function init(p, t)
  local angle = params.twist * t + p.id % 3 * 2 * fx.PI / 3
  local speed = fx.rand(0.8, 1.1)
  p.vx, p.vz = speed * math.cos(angle), speed * math.sin(angle)
  p.vy = fx.rand(0.9, 1.1)
end

---Runs once a step for each particle. The host then moves it by its velocity.
---@param p Particle
---@param dt number
function update(p, dt)
  -- Gold cools to violet as progress goes from 0 to 1. A colour above 1 glows.
  p.r, p.g, p.b = fx.hsv(0.1 - 0.4 * p.progress, 0.9, 4)
end
)";

constexpr std::string_view angelscript =
    R"(// Each callback is optional. as.predefined lists them, with every field and function.

// Runs at a particle's birth, at time t. This one throws it along one of three turning arms.
void init(Particle& p, double t) {
    double angle = params.twist * t + p.id % 3 * 2 * fx::PI / 3;
    double speed = fx::rand(0.8, 1.1);
    p.vx = speed * cos(angle);
    p.vz = speed * sin(angle);
    p.vy = fx::rand(0.9, 1.1);
}

// Runs once a step for each particle. The host then moves it by its velocity.
void update(Particle& p, double dt) {
    // Gold cools to violet as progress goes from 0 to 1. A colour above 1 glows.
    fx::hsv(0.1 - 0.4 * p.progress, 0.9, 4, p.r, p.g, p.b);
}
)";

constexpr std::string_view python =
    R"("""Each callback is optional. polymote.pyi lists them, with every field and function."""

import math

from polymote import Particle, fx, params


def init(p: Particle, t: float) -> None:
    """Runs at a particle's birth, at time t. This one throws it along one of three turning arms."""
    angle = params.twist * t + p.id % 3 * 2 * fx.PI / 3
    speed = fx.rand(0.8, 1.1)
    p.vx, p.vz = speed * math.cos(angle), speed * math.sin(angle)
    p.vy = fx.rand(0.9, 1.1)


def update(p: Particle, dt: float) -> None:
    """Runs once a step for each particle. The host then moves it by its velocity."""
    # Gold cools to violet as progress goes from 0 to 1. A colour above 1 glows.
    p.r, p.g, p.b = fx.hsv(0.1 - 0.4 * p.progress, 0.9, 4)
)";

constexpr std::string_view effect_2d =
    R"(# Sparks that fan upwards and bounce. The data is here, and the behaviour is in the script.
units = "pixels"              # 2D: Y is down, and angles are radians, clockwise

[params]
twist = {{ default = 3, min = 0, max = 8 }} # params.twist in the script, and a slider in the viewer

[[emitter]]
name = "sparks"
script = "{}"
rate = 200                    # births a second
lifetime = [1.5, 2.5]         # each particle draws its own from a range
size = [8, 16]
direction = [0, -1]           # up
cone = 0.25                   # to each side of the direction
speed = [250, 400]
gravity = [0, 500]
colliders = [{{ type = "plane", position = [0, 120], bounce = 0.4 }}]
blend = "additive"            # light adds up
alpha_over_life = [1, 1, 1, 0]
)";

constexpr std::string_view lua_2d =
    R"(-- Each callback is optional. polymote.d.lua lists them, with every field and function.

---Runs at a particle's birth, at time t. This one swings the fan from side to side.
---@param p Particle
---@param t number
function init(p, t)
  p.vx = p.vx + 80 * math.sin(params.twist * t)
  p.r, p.g, p.b = fx.hsv(fx.rand(0.02, 0.12), 0.9, 2)
end
)";

constexpr std::string_view angelscript_2d =
    R"(// Each callback is optional. as.predefined lists them, with every field and function.

// Runs at a particle's birth, at time t. This one swings the fan from side to side.
void init(Particle& p, double t) {
    p.vx += 80 * sin(params.twist * t);
    fx::hsv(fx::rand(0.02, 0.12), 0.9, 2, p.r, p.g, p.b);
}
)";

constexpr std::string_view python_2d =
    R"("""Each callback is optional. polymote.pyi lists them, with every field and function."""

import math

from polymote import Particle, fx, params


def init(p: Particle, t: float) -> None:
    """Runs at a particle's birth, at time t. This one swings the fan from side to side."""
    p.vx += 80 * math.sin(params.twist * t)
    p.r, p.g, p.b = fx.hsv(fx.rand(0.02, 0.12), 0.9, 2)
)";

constexpr std::string_view luarc = R"({
  "runtime.version": "Lua 5.4",
  "runtime.builtin": { "debug": "disable", "io": "disable" },
  "diagnostics.disable": ["lowercase-global", "unused-local"]
}
)";

}  // namespace

std::vector<StarterFile> starter_files(const std::string& name, std::string_view language, bool in_pixels) {
  const ScriptApi api;
  std::vector<StarterFile> files;
  if (language == "lua") {
    files = {{name + ".lua", std::string(in_pixels ? lua_2d : lua)},
             {"polymote.d.lua", lua_stub(api)},
             {".luarc.json", std::string(luarc)}};
  } else if (language == "python") {
    files = {{name + ".py", std::string(in_pixels ? python_2d : python)}, {"polymote.pyi", python_stub(api)}};
  } else {
    files = {{name + ".as", std::string(in_pixels ? angelscript_2d : angelscript)},
             {"as.predefined", angelscript_stub(api, "twist")}};
  }
  const std::string script = files.front().name;
  files.insert(files.begin(),
               {name + ".toml", in_pixels ? fmt::format(effect_2d, script) : fmt::format(effect, script)});
  return files;
}

}  // namespace polymote::cli

// lua_benchmark [SCRIPT]: times an interpreted step against the same function over Lua's own tables.
#include <lua.hpp>

#include <memory>

#include "support/overhead.hpp"

namespace {

constexpr const char* own_tables = R"(
fx = { rand = function(low, high) return low + (high - low) * math.random() end }

local all = {}
for i = 1, count do
  all[i] = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0 }
  init(all[i], 0)
end

function step()
  local update, dt = update, 1 / 60
  for i = 1, #all do update(all[i], dt) end
end
)";

}  // namespace

int main(int count, char** arguments) {
  using namespace polymote::test;
  const std::string script = script_to_time({arguments, arguments + count}, ".lua");
  const std::unique_ptr<lua_State, decltype(&lua_close)> own(luaL_newstate(), &lua_close);
  luaL_openlibs(own.get());
  const std::string program = script + "\nlocal count = " + std::to_string(overhead_particles) + own_tables;
  const bool loaded = !luaL_dostring(own.get(), program.c_str());
  return print_overhead(script, ".lua", [&] {
    lua_getglobal(own.get(), "step");
    return loaded && lua_pcall(own.get(), 0, 0, 0) == LUA_OK;
  });
}

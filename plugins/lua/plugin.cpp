// The Lua plugin's entry point.
#include <polymote/script_engine.hpp>

#include "script.hpp"
#include "state.hpp"

namespace polymote::lua {
namespace {

// The C and C++ builds of Lua export the same symbols, so one that the program loaded earlier wins without a word.
bool errors_are_exceptions() {
  const State state = new_state();
  bool unwound = false;
  const lua_CFunction probe = [](lua_State* thread) {
    try {
      return lua_error(thread);
    } catch (...) {
      *static_cast<bool*>(lua_touserdata(thread, 1)) = true;
      throw;
    }
  };
  lua_pushcfunction(state.get(), probe);
  lua_pushlightuserdata(state.get(), &unwound);
  return lua_pcall(state.get(), 1, 0, 0) != LUA_OK && unwound;
}

class Engine final : public IScriptEngine {
 public:
  Engine() {
    if (!errors_are_exceptions()) {
      throw std::runtime_error(
          "this program has loaded the C build of Lua 5.4, which hides the C++ build that the plugin needs; "
          "link the program to lua5.4-c++, or hide its Lua's symbols");
    }
  }

  std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) override {
    return std::make_unique<Script>(path, environment, context);
  }
};

}  // namespace
}  // namespace polymote::lua

POLYMOTE_PLUGIN(polymote::lua::Engine, "lua", ".lua", LUA_RELEASE, 0)

// The Lua plugin's entry point.
#include <polymote/script_engine.hpp>

#include "script.hpp"
#include "vm/state.hpp"

namespace polymote::lua {
namespace {

// If the program has itself loaded the C++ build after the C build, the C++ build already calls into the C build.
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
    open_runtime();
    if (!errors_are_exceptions()) {
      throw std::runtime_error(
          "this program has loaded both the C build of Lua 5.4 and the C++ build that the plugin needs, and the first "
          "hides the second; link the program to one of them");
    }
  }

  std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) override {
    return std::make_unique<Script>(path, environment, context, chunks_);
  }

 private:
  ChunkCache chunks_;
};

}  // namespace
}  // namespace polymote::lua

POLYMOTE_PLUGIN(polymote::lua::Engine, "lua", ".lua", LUA_RELEASE, 0)

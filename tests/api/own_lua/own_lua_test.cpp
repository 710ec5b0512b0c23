// The program's Lua raises errors with longjmp, and the plugin's with exceptions. Neither may call into the other.
#include <gmock/gmock.h>

#include <lua.hpp>

#include "api/game.hpp"

namespace polymote::test {
namespace {

TEST(OwnLua, BothLuasRaiseAndCatchTheirOwnErrors) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> own(luaL_newstate(), lua_close);
  luaL_openlibs(own.get());
  const auto ask_own_lua = [&](std::span<const double> /*none*/, std::span<double> results) {
    EXPECT_FALSE(luaL_dostring(own.get(), "return select(2, pcall(error, 42))"));
    results[0] = lua_tonumber(own.get(), -1);
  };
  Game game(one_emitter(three_for_ever,
                        "function init(p) p.x = game.ask() + select(2, pcall(error, 1)) end\n"
                        "function update(p) if p.age > 0.02 then string.rep() end end"),
            {.functions = {{"ask", 0, 1, ask_own_lua}}});
  const InstanceId instance = game.start();
  ASSERT_TRUE(game.run(1) && instance) << game.log;
  EXPECT_THAT(game.values(instance, "x"), testing::ElementsAre(43, 43, 43));
  EXPECT_FALSE(game.run(1));
  EXPECT_THAT(game.host.last_error().report, testing::HasSubstr("fx/a.lua:2: error: bad argument #1 to 'rep'"));
}

}  // namespace
}  // namespace polymote::test

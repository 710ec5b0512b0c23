#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <random>
#include <sstream>

#include "library/patterns.hpp"
#include "runaway/runaway_fixture.hpp"

namespace polymote::test {
namespace {

std::string output_of(const std::string& source) {
  RunawayFixture fixture;
  fixture.play("main.lua", source);
  return fixture.printed + fixture.take_faults();
}

TEST(LuaLibrary, CallsThatNoHookStopsAreBounded) {
  EXPECT_EQ(output_of("print(#string.rep('', 1e15), #string.rep('', 1e15, ''), string.rep('', 3, '-'))"), "0\t0\t--\n");
  EXPECT_EQ(output_of("print(table.unpack(table.move({1, 2, 3}, 1, 3, 2)))\ntable.move({}, 1, 1e15, 2)"),
            "1\t1\t2\t3\nmain.lua:2: error: table.move takes at most 16777216 elements; check its range\n");
}

TEST(LuaLibrary, CoroutinesKeepTheirBehaviour) {
  EXPECT_EQ(output_of(R"(
    local f = coroutine.wrap(function(a, b) return coroutine.yield(a + b, nil) end)
    print(f(1, 2)) print(f('x', 'y')) print(pcall(f))
    print(pcall(coroutine.wrap(function()
      local x <close> = setmetatable({}, {__close = function() print('closed') end})
      error('plain', 0)
    end)))
    print(select('#', coroutine.wrap(function() end)()), coroutine.close(coroutine.create(print)))
    print(coroutine.resume(coroutine.running()))
    coroutine.resume(1))"),
            "3\tnil\nx\ty\nfalse\tcannot resume dead coroutine\nclosed\nfalse\tplain\n0\ttrue\n"
            "false\tcannot resume non-suspended coroutine\n"
            "main.lua:10: error: bad argument #1 to 'resume' (thread expected, got number)\n");
}

TEST(LuaLibrary, LongSearchesThatAreQuickStillWork) {
  EXPECT_EQ(output_of(R"(
    local text, count = ('key = value\n'):rep(2000), 0
    for _ in text:gmatch('(%w+)%s*=%s*(%w+)') do count = count + 1 end
    print(count, select(2, text:gsub('%s*=%s*', ':')), text:find('(%a+)%s*$', -3))
    text:find('%w+%s*[a'))"),
            "2000\t2000\t23998\t24000\tue\nmain.lua:5: error: malformed pattern (missing ']')\n");
}

// A dry run that matched where Lua does not would stop too soon, and miss the slow part.
TEST(LuaLibrary, DryRunFindsTheMatchesThatLuaDoes) {
  constexpr std::array pieces{"a",   "b",  ".",    "%a",    "%D",     "%(", "[ab]", "[^a]", "[]a-c]", "[%d-]",
                              "*",   "+",  "-",    "?",     "a*",     ".-", "(",    ")",    "()",     "(a)",
                              "(.)", "%1", "%b()", "%f[a]", "%f[^a]", "^",  "$",    "[",    "%",      "1"};
  std::mt19937 random(1);
  std::string script = "local function count(s, p) local ok, _, n = pcall(string.gsub, s, p, '') print(ok and n) end\n";
  std::vector<std::pair<std::string, std::string>> searches(5000);
  for (auto& [text, pattern] : searches) {
    for (size_t left = random() % 12; left > 0; --left) text += "aaabc1()-]"[random() % 10];
    for (size_t left = random() % 6; left > 0; --left) pattern += pieces.at(random() % pieces.size());
    script += fmt::format("count('{}', '{}')\n", text, pattern);
  }
  std::istringstream counts(output_of(script));
  size_t compared = 0;
  for (const auto& [text, pattern] : searches) {
    std::string count;
    counts >> count;
    const int64_t matches = lua::dry_run({text, pattern, 0, INT64_MAX}, [] {});
    if (count == "false") continue;
    ++compared;
    ASSERT_EQ(std::to_string(matches), count) << "'" << pattern << "' in '" << text << "'";
  }
  EXPECT_GT(compared, searches.size() / 2);
}

}  // namespace
}  // namespace polymote::test

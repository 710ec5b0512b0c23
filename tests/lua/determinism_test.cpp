// What Lua leaves to its collector, to addresses and to the clock is the same here on every tier and in every run.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "lua/play.hpp"

namespace polymote::test {
namespace {

using testing::Each;

/// What the script prints, or else its error.
std::string output_of(const std::string& script, size_t steps = 0) {
  const auto played = play_lua(script, Tier::interpreted);
  played->step(steps);
  return played->error() ? played->error()->message : played->printed();
}

// ---- The collector ----

TEST(WeakTables, GiveTheSameBitsOnEveryTier) {
  // The interpreter makes garbage in `update`, and compiled code none.
  const std::string update = R"(
    function update(p)
      for i = 1, 4 do local v = { x = i, y = p.y } p.vx = v.x end
      p.heat = shade(p)
    end)";
  const std::string tick = R"(
    local tint
    local function shade() return tint end
    function tick() cache.tint = cache.tint or { fx.rand() } tint = cache.tint[1] end)";
  for (const std::string& script : {
           "local cache = setmetatable({}, { __mode = 'v' })" + tick,
           "local meta = {} local cache = setmetatable({}, meta) meta.__mode = 'kv'" + tick,
           "local cache = setmetatable({}, { ['__' .. 'mode'] = 'v' })" + tick,
           std::string(R"(
             local seen, count = setmetatable({}, { __mode = 'k' }), 0
             local function shade() return count end
             function tick()
               seen[{}], count = true, collectgarbage('count') + (collectgarbage('isrunning') and 1 or 0)
               for _ in pairs(seen) do count = count + 1 end
             end)"),
           std::string(R"(
             local cache = setmetatable({ false }, { __mode = 'v' })
             local function shade()
               if not cache[1] then cache[1] = { fx.rand() } end
               return cache[1][1]
             end)"),
       }) {
    SCOPED_TRACE(script);
    for (const Tier tier : compiled_tiers()) {
      const auto interpreted = play_lua(script + update, Tier::interpreted);
      const bool ticks = script.find("function tick") != std::string::npos;
      const auto compiled = play_lua(script + update, ticks ? tier : Tier::automatic);
      std::set<float> shades;
      for (int step = 0; step < 70; ++step) {
        ASSERT_TRUE(interpreted->step() && compiled->step());
        ASSERT_EQ(first_difference(*interpreted, *compiled), "") << "step " << step;
        shades.insert(compiled->values("heat").front());
      }
      EXPECT_GE(shades.size(), 3U);  // entries did go
    }
  }
}

TEST(WeakTables, KeepWhatIsInUseAndDropTheRest) {
  EXPECT_EQ(output_of(R"(
    local meta = { __mode = 'v' }
    local cache, kept, most = setmetatable({}, meta), {}, 0
    cache.kept, cache.lost = kept, {}
    for _ = 1, 100000 do local _ = {} end
    print(cache.lost ~= nil, meta.__mode, collectgarbage(), cache.lost, cache.kept == kept)
    function tick(e)
      cache[e.time] = {}
      local count = 0
      for _ in pairs(cache) do count = count + 1 end
      most = math.max(most, count)
      if e.time == 3 then print(most, cache.kept == kept) end
    end)",
                      200),
            "true\tv\t0\tnil\ttrue\n33\ttrue\n");
}

TEST(WeakTables, DoNotLetGarbageReachTheMemoryCap) {
  EXPECT_EQ(output_of(R"(
    local cache, text = setmetatable({}, { __mode = 'v' }), ('x'):rep(1024):rep(1024)
    for i = 1, 300 do cache[i] = { text .. i } end
    print('done'))"),
            "done\n");
}

TEST(Collector, TellsNothingOfItsProgress) {
  EXPECT_EQ(output_of(R"(
    print(collectgarbage('count'), collectgarbage('step'), collectgarbage('stop'), collectgarbage('isrunning'))
    print(collectgarbage('restart'), collectgarbage('isrunning'), (pcall(collectgarbage, 'nonsense'))))"),
            "0.0\ttrue\t0\tfalse\n0\ttrue\tfalse\n");
}

// ---- Addresses and the clock ----

TEST(Objects, AsKeysComeInTheOrderOfTheirMaking) {
  EXPECT_EQ(output_of(R"(
    local set, litter = {}, {}
    for i = 1, 300 do
      for j = 1, 20 do litter[(i * 7 + j * 13) % 50] = { function() return j end } end
      if i % 40 == 0 then collectgarbage() end
      set[i % 3 == 0 and {} or i % 3 == 1 and function() return i end or coroutine.create(print)] = i
    end
    for _, step in ipairs { pairs(set), next } do
      local last = 0
      for _, i in step, set do assert(i == last + 1) last = i end
      print(last)
    end)"),
            "300\n300\n");
}

TEST(Objects, AsTextHaveNumbersInPlaceOfAddresses) {
  EXPECT_EQ(output_of(R"(
    local a, named = {}, setmetatable({}, { __name = 'Vec' })
    print(tostring(a), print, named, a, setmetatable({}, { __tostring = function() return 'own' end }))
    print(('%5.1f%% %s %-5p|%s'):format(2, named, a, 'x')))"),
            "table: 0x1\tfunction: 0x2\tVec: 0x3\ttable: 0x1\town\n  2.0% Vec: 0x3 0x1  |x\n");
}

TEST(Sort, LeavesEqualElementsInOneOrder) {
  // Rising and then falling keys split badly, which is where Lua's own sort turns to the clock.
  const std::string script = R"(
    local function digest(count, key_of)
      local list, sum = {}, 0
      for i = 1, count do list[i] = { key = key_of(i), id = i } end
      table.sort(list, function(a, b) return a.key < b.key end)
      for i, item in ipairs(list) do
        assert(i == 1 or list[i - 1].key <= item.key)
        sum = (sum * 31 + item.id) % 1000003
      end
      return sum
    end
    for _, count in ipairs { 2, 3, 4, 17, 500 } do print(digest(count, function(i) return i * i % 7 end)) end
    print(digest(4000, function(i) return math.min(i, 4000 - i) // 2 end)))";
  const std::string output = output_of(script);
  EXPECT_THAT(output, testing::StartsWith("33\n1056\n32800\n604501\n216739\n"));  // as in plain Lua
  EXPECT_EQ(output_of(script), output);
  EXPECT_EQ(output_of("table.sort({ 1, 2, 3, 4, 5 }, function() return true end)"),
            "invalid order function for sorting");
}

// ---- next ----

// Scanning the table at each call would visit over five billion keys, and so meet the time limit.
TEST(Next, DoesNotScanTheTableAtEachCall) {
  for (const char* table : {"{}", "setmetatable({}, { __index = {} })"}) {
    for (const char* use : {
             "for _ = 1, n do if next(t) == 1001 then count = count + 1 end end",
             "for key in next, t do count = count + 1 assert(key == 1000 + count) end",
             "while next(t) do count = count + 1 assert(next(t) == 1000 + count) t[next(t)] = nil end",
             "for i = 1, n do t[-i] = true t[next(t)] = nil count = count + 1 end assert(next(t) == -n)",
         }) {
      const auto played = play_lua(std::string("function tick() local n, count, t = 100000, 0, ") + table +
                                       " for i = 1, n do t[1000 + i] = true end " + use + " print(count) end",
                                   Tier::interpreted);
      played->runtime().watchdog.set_limits({.seconds = 30});
      ASSERT_TRUE(played->step()) << use;
      EXPECT_EQ(played->printed(), "100000\n");
    }
  }
}

TEST(Next, AgreesWithPairsWhateverChangesBetweenCalls) {
  EXPECT_EQ(output_of(R"(
    local objects, class = { {}, {}, print, true, false }, { __index = {} }
    local function any_key()
      local kind, n = math.random(5), math.random(40)
      return kind == 1 and n or kind == 2 and -n + 0.0 or kind == 3 and n / 4 or kind == 4 and ('k'):rep(n * 2)
        or objects[n % 5 + 1]
    end
    local t, meta, rounds = {}, nil, 0
    local changes = {
      function() t[any_key()] = 1 end,
      function() rawset(t, any_key(), 2) end,
      function() table.move({ 3 }, 1, 1, math.random(60), t) end,
      function() t[any_key()] = nil end,
      function() if next(t) ~= nil then t[next(t)] = nil end end,
    }
    for round = 1, 600 do
      for _ = 1, math.random(8) do changes[math.random(#changes)]() end
      if round % 50 == 0 then
        setmetatable(t, nil)[any_key()] = 4
        meta = round % 150 ~= 0 and class or nil
        setmetatable(t, meta)
        collectgarbage()
      end
      local last
      for key, value in pairs(t) do
        local found, its_value = next(t, last)
        assert(rawequal(found, key) and its_value == value and tostring(found) == tostring(key))
        last = key
      end
      assert(next(t, last) == nil and getmetatable(t) == meta and next(class, '__index') == nil)
      for key in pairs(class) do assert(key == '__index') end
      rounds = round
    end
    print(rounds))"),
            "600\n");
}

TEST(Next, ChangesNothingThatAScriptCanSee) {
  const std::string busy = " for i = 1, 50 do t['k' .. i] = i end for _ = 1, 100 do next(t) end ";
  EXPECT_EQ(output_of("local t = {}" + busy + "t[nil] = 1"), "table index is nil");
  EXPECT_EQ(output_of("local t = {}" + busy + "print(pcall(function() t[0 / 0] = 1 end))"),
            "false\tmain.lua:1: table index is NaN\n");
  EXPECT_EQ(output_of("local meta = {} local t = setmetatable({}, meta)" + busy +
                      "print(meta.__newindex) meta.__newindex = function() print('own') end t.a = 1 print((next(t)))"),
            "nil\nown\nk1\n");

  const std::string script =
      "local t = {}" + busy + "local plain, class = t, {} t = setmetatable({}, class)" + busy + R"(
    function update(p)
      local own = setmetatable({}, class)
      own.x = getmetatable(plain) == nil and next(class) == nil and 7 or 0
      p.x = own.x
    end)";
  for (const Tier tier : compiled_tiers()) {
    const auto played = play_lua(script, tier);
    ASSERT_TRUE(played->step(2));
    EXPECT_THAT(played->values("x"), Each(7));
    EXPECT_EQ(played->status("update").replayed, 0);
  }
}

}  // namespace
}  // namespace polymote::test

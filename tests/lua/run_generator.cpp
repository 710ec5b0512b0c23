#include "lua/run_generator.hpp"

#include "support/grammar.hpp"

namespace polymote::test {
namespace {

// N is a number, I an index from 1 to 4, B a condition, S a statement of a particle's callback and K one of `tick`.
// W is a number that is wild for a few particles, R a condition that only they meet, and F what they then do.
// Most variables keep to a role, so that most callbacks compile: `tick` changes the inputs, particles write the scratch
// variables, and rare particles change the flags. `tick` prints all of them. It takes the length of
// `holes` just once, since Lua's answer for a list with holes depends on all that has looked at the list since.
// clang-format off
const Grammar grammar{
    {'N', {16, {"p.x", "p.vx", "p.vy", "p.u", "p.age", "$c", "gain", "count", "cfg.k", "params.k", "misses", "fx.rand()",
                "(flag and 2 or 0.5)", "(lazy and lazy[2] or 0)", "list[#list]", "tint",
                "($N $+ $N)", "($N $+ $N)", "($B and $N or $N)", "pal[$I].v", "(list[$I] or $c)", "shape($N)",
                "body:speed($N)", "math.floor($N)", "math.min($N, $N)", "(cfg[$k] or 3)", "(marks[$k] or 0)", "#log",
                "total(cfg)", "({ x = $N, y = p.y }).x", "(defaults.k + (defaults.extra or 0))"}}},
    {'I', {4, {"1", "3", "(p.id % 4 + 1)", "(math.floor(p.vx * 3) % 4 + 1)"}}},
    {'B', {8, {"p.vx < 0", "p.vz > 1", "p.id % 3 == 0", "p.id % 7 == 2", "on", "mode == 'calm'", "flag", "fx.rand() < 0.3",
               "$N < $N", "not ($B)", "($B and $B)", "($B or $B)"}}},
    {'W', {6, {"math.sqrt(p.vx + 3)", "math.log(p.vz + 3.5)", "1 / (p.id % 13)", "(p.id % 11 == 5 and 1e300 or p.vx)",
               "(p.id % 9 == 4 and 2 ^ 55 or p.vz)", "(p.vy > 3 and 0 / 0 or p.x)"}}},
    {'R', {12, {"is_nan(math.floor($W))", "is_nan(math.ceil($W) % 3)", "math.type(math.floor($W)) == 'float'",
                "not pal[math.floor($W) % 4 + 1]", "math.floor($W) > 1 << 52", "math.floor($W) == math.huge",
                "math.floor($W) // 4 >= 1 << 50", "not math.tointeger(math.floor($W))", "is_nan((math.modf($W)))",
                "watched[math.floor($W) % 2 + 1] == nil", "not list[math.floor($W) % 1 + 1]",
                "grows(p.id % 10 == 3 and 1 << 24 or 1, p.id % 3) >= 1 << 52"}}},
    {'F', {10, {"update = function(q) q.u = q.id end", "flag = true", "flag = not flag", "misses = misses + 1", "marks[$k] = p.id", "marks[$k] = nil", "gain = p.vx",
               "p.w = tonumber(last) or 7", "log[#log % 5 + 1] = p.id", "shape = $f"}}},
    {'S', {26, {"p.u = $N", "p.u = $N", "p.w = p.w * 0.5 + $N", "p.vx = p.vx + math.sin($N)",
                "last = $v", "last = $N; p.w = last", "made = $v", "box.$n = $v", "seen[$k] = $v", "seen[$B and $k or $k] = p.id",
                "slots[$I] = p.id", "$h[p.id % 8 + 1] = $v", "body.heat = $N", "rawset(seen, $k, $v)",
                "if $R then $F end", "if $R then $F end", "if $R then $F end p.u = p.u + misses + (flag and 1 or 0)",
                "if p.id % 17 == 3 then $F; print(p.id, last, flag) end", "if p.id % 19 == 7 then print(dump(seen), dump(slots)) end",
                "if not lazy then lazy = { p.id, p.vx }; print('lazy') end", "if $B then fx.event($k) end",
                "if p.id % 16 == 1 then fx.emit('b', 1) end", "if $B and p.id % 5 == 0 then p.alive = false end",
                "p.w = pal[math.floor(p.vx * 2) % 4 + 1].v", "p.w = math.floor($W) % 3", "$X",
                "if $B then\n>$S\nend", "if $B then\n>$S\nelse\n>$S\nend", "$S\n$S", "$S\n$S", "if $B then\n>$S\n>return\nend",
                "for i = 1, 2 do\n>$S\nend", "for i = 1, p.id % 3 do\n>$S\nend"}}},
    {'X', {7, {"count = count + 1", "lazy = lazy or { 1, p.vx }", "cfg.k = p.vx", "cfg[$k] = $v", "setmetatable(box, Body)",
               "do local kept = list[#list]; list[#list] = nil; p.u = #list; list[#list + 1] = kept end", "p.u = total(slots)"}}},
    {'K', {29, {"gain = gain * -0.5 + $c", "gain = $c", "count = count + 1", "count = count * 1024 + 1", "on = not on",
                "mode = mode == 'calm' and 'wild' or 'calm'", "cfg.k = tonumber(last) or e.time", "cfg[$k] = $c", "cfg.a = nil",
                "cfg = { k = e.time, b = 2 }", "list[#list + 1] = e.time", "if #list > 1 then table.remove(list) end",
                "pal[step % 4 + 1] = { v = step }", "pal[1], pal[2] = pal[2], pal[2]", "seen = {}", "seen[$k] = nil", "slots = {}",
                "slots[step % 8 + 1] = nil", "flag, misses = false, 0", "lazy = nil", "shape = $f", "Body.speed = function(_, x) return x + step end",
                "setmetatable(body, step % 2 == 0 and Body or Storm)", "getmetatable(defaults).__index = { k = step, extra = 1 }",
                "box = step % 2 == 0 and cfg or {}", "e.x = (tonumber(made) or 0) % 1", "made, last = nil, nil",
                "cache.tint = cache.tint or { fx.rand() }; tint = cache.tint[1]",
                "getmetatable(watched).__index = function() misses = misses + 1 end",
                "if step % 2 == 0 then $K end", "if step == 4 then $K end", "if step > 2 then $K end", "$K; $K"}}},
    {'v', {6, {"p.id", "p.vx", "true", "(p.vx > 0 and p.id or nil)", "{ p.id }", "$k"}}},
    {'f', {3, {"math.abs", "function(x) return x * 0.5 end", "function(x) return x + gain end"}}},
    {'k', {4, {"'a'", "'b'", "'c'", "'d'"}}},
    {'h', {2, {"slots", "holes"}}},
    {'Q', {3, {"", "", "if $R then $F end p.w = p.w + misses + (flag and 1 or 0) + (marks.a or 0) + shape(gain)"}}},
    {'n', {3, {"k", "a", "z"}}},
    {'c', {6, {"0", "1", "3", "0.25", "(-1.5)", "2.0"}}},
    {'+', {3, {"+", "-", "*"}}},
    {'H', {4, {"", "function init(p, t)\n>$S\nend", "function on_hit(p, nx, ny, nz)\n>$S\nend", "function on_death(p)\n>$S\nend"}}},
};
// clang-format on

constexpr std::string_view outline =
    R"(local gain, count, mode, on, step, tint, shape = 1.5, 0, 'calm', false, 0, 0, $f
local cfg, list, pal = { k = 2, a = 0.5 }, { 1, 2.5, 3 }, { { v = 1 }, { v = 2 }, { v = 0.5 }, { v = 4 } }
local seen, slots, holes, box, last = {}, {}, {}, {}, 0
local flag, misses, marks, log, lazy = false, 0, {}, {}, nil
local Body, Storm = { speed = function(self, x) return self.mass * x end }, { speed = function() return 5 end }
Body.__index, Storm.__index = Body, Storm
local body, defaults = setmetatable({ mass = 2 }, Body), setmetatable({}, { __index = cfg })
local watched, cache = setmetatable({ 1, 2 }, {}), {}
pcall(setmetatable, cache, { __mode = 'v' })
local function is_nan(x) return x ~= x end
local function total(t) local sum = 0 for _, x in pairs(t) do sum = sum * 2 + (tonumber(x) or 1) end return sum end
local function grows(by, n) local x = 0 if by > 1 then x = (1 << 40) - 1 end for _ = 1, n do x = x + by end return x * 4096 end
local function dump(t)
>if type(t) ~= 'table' then return t ~= t and 'nan' or tostring(t) end
>local text = '{' for k, x in pairs(t) do text = text .. k .. '=' .. dump(x) .. ' ' end return text .. '}'
end
function tick(e, dt)
>step = step + 1
>print(#holes, dump { seen, slots, box, marks, log, body, last = last, made = made, flag = flag, misses = misses })
>holes = {}
>$K
>$K
end
function update(p, dt)
>$Q
>$S
>$S
end
$H
)";

}  // namespace

std::array<std::string, 2> random_lua_run(uint64_t seed) {
  // Scripts in this language share nothing, so a second one is seldom worth its time.
  return {expand(grammar, outline, 2 * seed), seed % 8 == 0 ? expand(grammar, outline, 2 * seed + 1) : ""};
}

}  // namespace polymote::test

#include "lua/generator.hpp"

#include <random>
#include <string_view>
#include <vector>

namespace polymote::test {
namespace {

using Forms = std::vector<std::string_view>;

// In a form, $N is any number, $I an integer, $S a small integer from 0 up, $B a condition, $V a vector, $L a
// literal, $n and $i variables that hold a number and an integer, $f a field to write, and $X a block.

const Forms literals{"0",   "1",   "2",   "3",    "(-1)",   "(-7)",  "200",       "0.0",      "(-0.0)",   "0.1",
                     "1.5", "3.0", "1e3", "1e-3", "(-2.5)", "1e300", "math.huge", "params.k", "(1 << 53)"};
const Forms integer_leaves{"p.m", "p.n", "$i", "$i", "$S", "(-5)", "255", "0x9E3779B1", "STEADY", "math.mininteger"};
const Forms small_integers{"0", "1", "2", "3", "(p.m & 3)", "(p.n % 5)", "($i & 1)"};
const Forms number_leaves{"p.a", "p.b", "p.c", "p.d", "$f", "$n", "$n", "$n", "$i", "$L", "$L", "p.m", "dt", "LIVE"};

const Forms integers{"($I + $I)",
                     "($I // $I)",
                     "($I % $I)",
                     "math.fmod($I, $I)",
                     "($I % 4096)",
                     "($I & 0xFFFFFFFF)",
                     "#list",
                     "($I - $I)",
                     "($I * $I)",
                     "(- $I)",
                     "($I // ($I | 1))",
                     "($I % ($I | 1))",
                     "($I // -3)",
                     "($I % 7)",
                     "($I // 4)",
                     "($I % 8)",
                     "($I & $I)",
                     "($I | $I)",
                     "($I ~ $I)",
                     "(~ $I)",
                     "($I << $I)",
                     "($I >> $I)",
                     "($I << 5)",
                     "($I >> 33)",
                     "($I >> -2)",
                     "(3 << $S)",
                     "($I & $S + 0.0)",
                     "math.abs($I)",
                     "math.min($I, $I)",
                     "math.max($I, $I)",
                     "math.fmod($I, $I | 1)",
                     "math.floor(tame($N))",
                     "math.ceil(tame($N))",
                     "(math.modf(tame($N)))",
                     "($B and $I or $I)",
                     "WHOLE[$I % #WHOLE + 1]",
                     "select('#', $N, pair($N, $N))",
                     "math.random(-3, $S)",
                     "(math.tointeger(tame($N)) or $I)"};

const Forms numbers{"($N + $N)",
                    "($N // $N)",
                    "($N % $N)",
                    "math.floor($N)",
                    "math.fmod($N, $N)",
                    "WIDE[$I % 20 + 1].k",
                    "BY_NAME[$B and 'near' or 'far']",
                    "($B and helper or math.max)($N, $N)",
                    "(MIXED[tame($N) // 1] or $L)",
                    "($N - $N)",
                    "($N * $N)",
                    "($N + $N)",
                    "($N * $L)",
                    "($N - $L)",
                    "($L - $N)",
                    "($N / $N)",
                    "(- $N)",
                    "($N // ($N + 0.0))",
                    "($N % ($N + 0.0))",
                    "($N // 3)",
                    "($N % -2)",
                    "($N % 0.75)",
                    "($N ^ 3)",
                    "(1.5 ^ $N)",
                    "$I",
                    "$I",
                    "($B and $N or $N)",
                    "($B and $I or $N)",
                    "math.abs($N)",
                    "math.min($N, $N)",
                    "math.max($N, $N, $N)",
                    "math.sqrt($N)",
                    "math.sin($N)",
                    "math.cos($N)",
                    "math.exp($N)",
                    "math.log($N)",
                    "math.log($N, $N)",
                    "math.atan($N, $N)",
                    "math.atan($N)",
                    "math.tan($N)",
                    "math.acos($N)",
                    "math.fmod($N, $N + 0.0)",
                    "math.rad($N)",
                    "math.deg($N)",
                    "select(2, math.modf(tame($N)))",
                    "fx.clamp($N, $N, $N)",
                    "fx.mix($N, $N, $N)",
                    "fx.rand($N, $N)",
                    "fx.noise($N, $N, $N)",
                    "(select(2, fx.curl($N, $N, $N)))",
                    "fx.smoothstep($N, $N, $N)",
                    "math.random()",
                    "(MIXED[$S] or $N)",
                    "(MIXED[$I] or $N)",
                    "ROWS[$I % 2 + 1].k",
                    "list[$I % 3 + 1]",
                    "box.k",
                    "(box.maybe or $N)",
                    "({ $N, $N })[$I % 2 + 1]",
                    "helper($N, $N)",
                    "helper($N)",
                    "sum(pair($N, $N))",
                    "sum($N, table.unpack(list))",
                    "(select($I % 2 + 1, $N, $N))",
                    "$V.x",
                    "$V:dot($V)",
                    "(function(k) return k * $n end)($N)",
                    "(math.type($N) == 'float' and $N or $N)"};

const Forms conditions{"($N < $N)",  "($V == $V)",  "($V < $V)",  "rawequal(held, UP)", "($N <= $N)",      "($N > $L)",
                       "($L >= $N)", "($N == $N)",  "($N ~= $L)", "($I < $N)",          "($I == $I)",      "($I > 0)",
                       "(not $B)",   "($B and $B)", "($B or $B)", "($B == $B)",         "math.ult($I, $I)"};
const Forms condition_leaves{"(p.a < p.b)", "(p.m > 0)", "($n > 0)", "($i % 2 == 0)", "($n == $n)", "flag", "true"};

const Forms vectors{"vec($N, $N)", "($V + $V)", "($V * $N)", "($B and $V or $V)"};
const Forms vector_leaves{"vec($n, $L)", "UP", "held"};

const Forms simple_statements{
    "$n = $N",
    "do local t = { $n, 1 } table.insert(t, $I % 2 + 1, $N) $n = table.remove(t, 1) + t[#t] end",
    "box = { k = $N, maybe = box.k }",
    ";($B and box or spare).k = $N",
    "box, spare = spare, box",
    "assert($B or p.m ~= 7)",
    "$n = $N",
    "$i = $I",
    "$f = $N",
    "$f = $f + $N",
    "$n, $n = pair($N, $N)",
    "flag = $B",
    "list[$I % 3 + 1] = $N",
    "list[2], list[3] = list[3], $N",
    "box.k = $N",
    "box.maybe = $B and $N or nil",
    "held = $V",
    "scratch = $N; $n = scratch",
    "fx.emit('a', $N)",
    "fx.event($B and 'b' or 'c')",
    "bump($N)"};

const Forms compound_statements{
    "if $B then\n$X end",
    "do local first = $I for k = first, first + $S do\n$i = $i + k end end",
    "for k = $N, $N, $L do\n$n = k if p.m ~= 3 or k ~= 0 then break end end",
    "do local left = $S ::again:: $n = $N; left = left - 1 if left > 0 then goto again end end",
    "do local f = math.abs for k = 1, $S do local was = $n if $B then f = function(x) was = was + k return x - was end "
    "end end $n = f($N) + f($N) end",
    "if $B then\n$X else\n$X end",
    "if $B then\n$X elseif $B then\n$X else\n$X end",
    "if $B and $B then p.z = $N return end",
    "for k = 1, 3 do\n$i = $i + k\n$X end",
    "for k = $S, $S do\n$X if $B then break end $n = $n + k end",
    "for k = $S, -1, -2 do\n$i = $i ~ k\n$X end",
    "for k = 0.5, tame($N) % 3, 0.75 do\n$n = $n * k\n$X end",
    "for k = $B and 1 or 1.0, $S do\n$n = k // 2 end",
    "for k, value in ipairs(MIXED) do\nif $B then goto next end do\n$X end $n = $n + value * k ::next:: end",
    "for _, row in pairs(ROWS) do\n$n = $n - row.k\nif $B then break end end",
    "do local left = $S while left > 0 and $B do\nleft = left - 1\n$X end end",
    "do local left = $S repeat\nleft = left - 1\n$X until left < 0 or $B end",
    "do local u = $N local function f(k) u = u + k return u end\n$X $n = f($N) + f($N) end",
    "do local kept = {} for k = 1, 3 do if $B then kept[#kept + 1] = $N end end $n = #kept + (kept[1] or 0) end"};

constexpr std::string_view frame = R"(local STEADY, LIVE = 6, $L
local WHOLE, MIXED, ROWS = { 3, -1, 1 << 40, 0 }, { $L, $L, $L }, { { k = $L }, { k = $L } }
local Vec = {}
Vec.__index = Vec
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end
function Vec.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
function Vec.__mul(a, k) return vec(a.x * k, a.y * k) end
function Vec:dot(other) return self.x * other.x + self.y * other.y end
function Vec.__eq(a, b) return a.x == b.x end
function Vec.__lt(a, b) return a.y < b.y end
local WIDE, BY_NAME = {}, { near = $L, far = $L }
for k = 1, 20 do WIDE[k] = { k = k % 3 == 0 and k or k / 4 } end
local UP = vec($L, $L)
local function tame(x) return x > -1e6 and x < 1e6 and x or 2.5 end
local function pair(a, b) if a < b then return b, a end return a - b, b end
local function helper(a, b) b = b or $L if a > b then return a - $L end return a * b end
local function sum(...) local all = 0 for _, x in ipairs { ... } do all = all + x end return all end
function update(p, dt)
local u, v, w, i, j, flag = p.a, p.b, $L, p.m, 2, p.c > 0
local list, box, spare, held = { p.c, $L, p.n }, { k = p.d }, { k = 1 }, UP
local function bump(by) w = w + by end
$X$X p.x, p.y = p.x + $n, $B and $N or list[2] + box.k
if $B then p.z = $I % 1000003 end
end
)";

class ProgramWriter {
 public:
  explicit ProgramWriter(uint64_t seed) : random_(seed) {}

  std::string expand(std::string_view form, int depth, int nesting) {
    std::string text;
    for (size_t at = 0; at < form.size(); ++at) {
      if (form[at] == '$') {
        text += fill(form[++at], depth, nesting);
      } else {
        text += form[at];
      }
    }
    return text;
  }

 private:
  // The standard's distributions differ between libraries, and a seed should mean one program everywhere.
  size_t below(size_t bound) { return random_() % bound; }
  std::string_view pick(const Forms& forms) { return forms[below(forms.size())]; }

  std::string fill(char hole, int depth, int nesting) {
    const auto tree = [&](const Forms& branches, const Forms& leaves) {
      return expand(pick(depth > 0 && below(4) > 0 ? branches : leaves), depth - 1, nesting);
    };
    switch (hole) {
      case 'N': return tree(numbers, number_leaves);
      case 'I': return tree(integers, integer_leaves);
      case 'B': return tree(conditions, condition_leaves);
      case 'V': return tree(vectors, vector_leaves);
      case 'S': return expand(pick(small_integers), 0, nesting);
      case 'L': return std::string(pick(literals));
      case 'n': return std::string(pick({"u", "v", "w"}));
      case 'i': return std::string(pick({"i", "j"}));
      case 'f': return std::string(pick({"p.x", "p.y", "p.z"}));
      default: return block(nesting);
    }
  }

  std::string block(int nesting) {
    std::string text;
    for (size_t count = 1 + below(2); count > 0; --count) {
      const bool compound = nesting > 0 && below(5) < 2;
      text += expand(pick(compound ? compound_statements : simple_statements), compound ? 1 : 2, nesting - 1) + ";\n";
    }
    return text;
  }

  std::mt19937_64 random_;
};

}  // namespace

std::string random_lua_program(uint64_t seed) { return ProgramWriter(seed).expand(frame, 2, 2); }

}  // namespace polymote::test

#include "python/program_generator.hpp"

#include "support/grammar.hpp"

namespace polymote::test {
namespace {

// N is a number of either kind, I an integer, B a condition, V a vector, L a sequence, S a statement, T a statement in
// a loop, and the rest are words. Exponents are never 2 or 0.5, and integers are masked where they feed back, so that
// Python's stay small.
// clang-format off
const Grammar grammar{
    {'N', {12, {"p.a", "p.b", "p.c", "p.d", "u", "v", "u", "$c", "$c", "i", "$k", "params.k",
                "($N $+ $N)", "($N $+ $N)", "($N $+ $N)", "($N $+ $I)", "($N $/ $N)", "($N $/ 0.7)", "(-$N)", "$I",
                "($N if $B else $N)", "($N or $N)", "($N and $N)", "($B * $N)", "abs($N)", "float($N)",
                "$m($N, $N)", "$m($N, $N, $N)", "$m($L)", "sum($L)", "$L[$k % 2]", "$L[-1]", "TABLE[$I % 4 - 2]",
                "NAMES.get($I % 5, $N)", "$f($N)", "$f($N)", "$g($N, $N)", "math.$p(abs($N) + 0.5)", "$V.x", "$V.y",
                "blend($N, $N)", "blend($N, k=$N)", "(lambda w: w $+ $N)($N)", "divmod($N, 3)[$k % 2]",
                "(fx.clamp($N, 0.1, 9) ** $e)", "fx.mix($N, $N, $N)", "round(math.tanh($N), 2)", "round($I % 999 * 0.005, 2)",
                "fx.noise($N, $N, $N)", "fx.curl($N, $N, u)[$k % 3]",
                "fx.rand()", "random.uniform($N, 2)", "next((w for w in $L if w > $N), $k)"}}},
    {'I', {7, {"i", "j", "$k", "$k", "(p.m & 1023)", "(p.n % 19 - 9)", "(p.m >> 40)",
               "($I $+ $I)", "($I $+ $I)", "($I $& $I)", "(p.$n $& $I)", "(p.$n $+ $k)", "($I // ($I | 1))",
               "($I % ($I | 1))", "(p.$n % 7)", "($I << ($I & 15))", "(p.$n >> ($I & 63))", "(~$I)", "(-$I)", "abs($I)",
               "($I * 0x9E3779B1 & 0xFFFFFFFF)", "$r(math.atan($N) * 5)", "($I if $B else $I)", "($B + $B)",
               "$m($I, $I)", "(($I % 5) ** 3)", "len($L)", "random.randint(-3, 3)"}}},
    {'B', {3, {"(p.a $< p.b)", "(u $< $c)", "(i $< j)",
               "($N $< $N)", "($N $< $N)", "($I $< $N)", "(p.$n $< $N)", "($N $< $N $< $N)", "($B and $B)", "($B or $B)",
               "(not $N)", "($B $& $B)", "($B == $B)", "($I in $L)", "($I not in range(-2, 9, 3))", "math.isnan($N)",
               "$a(w $< $N for w in $L)", "(($I, $N) $< ($I, $N))", "isinstance($N, $t)"}}},
    {'L', {3, {"TABLE", "box", "(p.a, u)",
               "($N, $N)", "[$N, $N, $N]", "[w $+ $N for w in $L]", "$L[::-1]", "(*$L, $N)",
               "[w $+ z for w, z in zip($L, $L)]", "sorted(($I, $I, $I))", "($L if $B else $L)"}}},
    {'V', {2, {"UNIT", "Vec(u, v)", "Vec($N, $N)", "($V + $V)", "($V * $N)", "($N * $V)", "($V if $B else $V)"}}},
    {'S', {10, {"u = $N", "v $+= $N", "i = $I & 0xFFFF", "j = $I % 100", "p.$o = $N", "p.$o += $N", "u, v = $N, $N",
               "box[$I % 3] = $N", "u, *_, v = $L", "fx.emit('a' if $B else 'b', $N)",
               "if $B:\n>$S", "if $B:\n>$S\n>$S\nelse:\n>$S", "if $B:\n>$S\nelif $N:\n>$S\nelse:\n>$S",
               "u = v $+ (v := $N) $+ v", "def bump(w):\n>nonlocal u\n>u $+= w\n>return u\nv = bump($N) $+ u",
               "d = {0: $N, 'k': $N}\nif $B:\n>d[1] = $N\nu = d.get($I % 3, d['k'])",
               "at = Vec(u, v)\nalias = at if $B else $V + UNIT\nalias.x = $N\nu = at.x",
               "more = [u]\nfor w in $L:\n>if w $< $N:\n>>more.append(w)\nv = more[-1] + more.pop(0) + len(more)",
               "if $B:\n>p.z = $N\n>return", "for j in range(3):\n>$T\n>$T", "for j in range($I % 4):\n>$T\n>$T",
               "for j in range($I % 5, -1, -2):\n>$T\nelse:\n>$S", "for j, v in enumerate($L):\n>$T",
               "count$# = $I % 4\nwhile count$# > 0 and $B:\n>count$# -= 1\n>$T\n>$T",
               "match $I % 4:\n>case 0 | 2:\n>>$S\n>case j if $B:\n>>$S", "try:\n>$S\nexcept ValueError:\n>$S"}}},
    {'T', {3, {"u = u * 0.5 + $N", "p.$o += $N", "i = (i + $I) & 255", "$S", "if $B:\n>break", "if $B:\n>continue"}}},
    {'c', {9, {"0.0", "-0.0", "0.1", "0.5", "1.0", "-1.5", "2.75", "1e-3", "1e10"}}},
    {'k', {7, {"0", "1", "2", "3", "-1", "-7", "255"}}},
    {'e', {5, {"3", "-1", "1.5", "0", "-0.25"}}},
    {'+', {3, {"+", "-", "*"}}},
    {'/', {4, {"/", "/", "//", "%"}}},
    {'&', {3, {"&", "|", "^"}}},
    {'<', {6, {"<", "<=", ">", ">=", "==", "!="}}},
    {'m', {2, {"min", "max"}}},
    {'a', {2, {"any", "all"}}},
    {'t', {3, {"int", "float", "bool"}}},
    {'n', {2, {"m", "n"}}},
    {'o', {3, {"x", "y", "z"}}},
    {'r', {5, {"int", "round", "math.floor", "math.ceil", "math.trunc"}}},
    {'f', {9, {"math.sin", "math.cos", "math.atan", "math.tanh", "math.cbrt", "math.fabs", "math.exp", "math.asinh",
               "math.degrees"}}},
    {'p', {4, {"sqrt", "log", "log2", "log1p"}}},
    {'g', {4, {"math.atan2", "math.hypot", "math.copysign", "math.fmod"}}},
};
// clang-format on

constexpr std::string_view outline = R"(import math, random
TABLE, NAMES = [$c, $k, $c, $k], {0: $c, 3: $k}
class Vec:
 def __init__(self, x, y): self.x, self.y = x, y
 def __add__(self, other): return Vec(self.x + other.x, self.y + other.y)
 def __mul__(self, k): return Vec(self.x * k, self.y * k)
 __rmul__ = __mul__
UNIT = Vec($c, $k)
def blend(a, k=$c):
 if a $< k: return a $+ $k
 return k $+ a
def update(p, dt):
>u, v, i, j, box = p.a, $c, p.n & 7, $k, [p.b, $k, $c]
>$S
>$S
>p.x += u
>p.y += v + box[i % 3]
>p.z += i - j
)";

}  // namespace

std::string random_python_program(uint64_t seed) { return expand(grammar, outline, seed); }

}  // namespace polymote::test

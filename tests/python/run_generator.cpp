#include "python/run_generator.hpp"

#include "support/grammar.hpp"

namespace polymote::test {
namespace {

// The rules are named as in lua/run_generator.cpp. The emitters also share a module, and an object that is kept in it.
// clang-format off
const Grammar run_grammar{
    {'N', {19, {"p.x", "p.vx", "p.vy", "p.u", "p.age", "$c", "gain", "count", "cfg['k']", "params.k", "misses", "fx.rand()",
                "(2 if flag else 0.5)", "(lazy[1] if lazy else 0)", "items[-1]", "builtins.FUZZ_WIND", "common['k']",
                "body.drag", "body.speed(1.5)",
                "($N $+ $N)", "($N $+ $N)", "($N if $B else $N)", "pal[$I].v", "items[$I % len(items)]", "shape($N)",
                "body.speed($N)", "math.floor(math.tanh($N) * 9)", "min($N, $N)", "cfg.get($k, 3)", "marks.get($k, 0)",
                "len(log)", "total(cfg)", "Point($N).y", "scaled($N)", "($I in chosen)", "isinstance(body, Calm)"}}},
    {'I', {4, {"0", "2", "(p.id % 4)", "(int(p.vx * 3) % 4)"}}},
    {'B', {8, {"p.vx < 0", "p.vz > 1", "p.id % 3 == 0", "p.id % 7 == 2", "on", "mode == 'calm'", "flag", "fx.rand() < 0.3",
               "$N < $N", "(not $B)", "($B and $B)", "($B or $B)"}}},
    {'W', {4, {"(1e300 if p.id % 11 == 5 else p.vx)", "(2.0 ** 55 if p.id % 9 == 4 else p.vz)", "math.exp(p.vx * 14 % 45)",
               "1 / (p.id % 13 + 1e-30)"}}},
    {'R', {12, {"int($W) > 2 ** 52", "math.floor($W) // 4 >= 2 ** 50", "round($W) >> 52 > 0", "abs(math.ceil($W)) > 2 ** 62",
                "(p.id % 12 == 1) * 2 ** 40 * 2 ** 40 > 2 ** 62 - 1 + 2 ** 62", "1 << p.id % 70 >> 60 > 7",
                "(p.id % 8 // 7 + 2) ** 40 // 4 > 2 ** 61", "int($W) >> 52 not in (0, -1)", "(p.id % 5 // 4 << 62) * 4 != 0",
                "grows(1 << 24 if p.id % 10 == 3 else 1, p.id % 3) >= 1 << 52", "fails(p.id % 14)",
                "not isinstance((p.vx + 3) ** 0.5, float)"}}},
    {'F', {10, {"update = lambda q, dt: setattr(q, 'u', q.id)", "flag = True", "flag = not flag", "misses += 1", "marks[$k] = p.id", "gain = p.vx", "shape = $f",
               "p.w = last if type(last) is float else 7", "common['k'] = p.vz", "seen[$k] = p.id"}}},
    {'S', {28, {"p.u = $N", "p.u = $N", "p.w = p.w * 0.5 + $N", "p.vx += math.tanh($N)",
                "last = $v", "last = p.w = $N", "made_$n = $v", "box.$n = $v", "box.$n = box.$n = $v", "seen[$k] = $v",
                "seen[$k if $B else $k] = p.id", "slots[$I] = p.id", "setattr(box, $k if $B else $k, $v)", "ring[$I] = $v",
                "common[$k] = $v", "if $R: $F", "if $R: $F", "if $R: $F\np.u += misses + flag",
                "if p.id % 17 == 3: $F; print(p.id, last, flag)", "if p.id % 19 == 7: print(seen, vars(box))",
                "if p.id % 13 == 6: $D", "if lazy is None: lazy = p.id, p.vx; print('lazy')", "if $B: fx.event($k)",
                "if p.id % 16 == 1: fx.emit('b', 1)", "if $B and p.id % 5 == 0: p.alive = False",
                "p.w = pal[int(p.vx * 2) % 4].v", "p.w = int($W) % 3", "$X",
                "if $B:\n>$S", "if $B:\n>$S\nelse:\n>$S", "$S\n$S", "$S\n$S", "if $B:\n>$S\n>return",
                "for i in range(2):\n>$S", "for i in range(p.id % 3):\n>$S"}}},
    {'D', {5, {"seen.pop($k, 0)", "seen.clear()", "vars(box).pop($k, 0)", "chosen.add(p.id % 4)", "log.append(p.id)"}}},
    {'X', {7, {"count += 1", "lazy = lazy or (1, p.vx)", "cfg['k'] = p.vx", "cfg[$k] = p.vx", "body.drag = p.vx", "p.u = len(seen)",
               "builtins.FUZZ_WIND = p.vx"}}},
    {'K', {34, {"gain = gain * -0.5 + $c", "gain = $c", "count += 1", "count = count * 1024 + 1", "on = not on",
                "mode = 'wild' if mode == 'calm' else 'calm'", "cfg['k'] = last if type(last) is float else e.time",
                "cfg[$k] = $c", "cfg.pop('a', 0)", "cfg = {'b': 2, 'k': e.time}", "cfg['k'] = cfg.pop('k')", "items.append(e.time)",
                "items[1:] = items[2:]", "pal[step % 4] = SimpleNamespace(v=step)", "seen.clear()", "seen.pop($k, 0)", "slots = {}",
                "box = body if step % 2 else Box()", "flag, misses = False, 0", "lazy = None", "shape = $f",
                "[globals().pop(name, 0) for name in ('made_a', 'made_b', 'made_c')]", "chosen.symmetric_difference_update({step % 4})",
                "builtins.FUZZ_WIND = e.time * 10", "builtins.FUZZ_WIND += 1", "common['k'] = step",
                "Body.__bases__ = (Storm if step % 2 else Calm,)", "Calm.speed = lambda self, x, n=step: x + n", "Body.drag = step",
                "body.__class__ = Storm if step % 2 else Body", "Point.__init__.__defaults__ = (step * 0.5,)",
                "scaled.__defaults__ = (step,)", "Body.drag = property(lambda self: 9, lambda self, x: None)",
                "Body.__getattribute__ = lambda self, name: 8 if name == 'drag' else object.__getattribute__(self, name)",
                "if step % 2 == 0:\n>$K", "if step == 4:\n>$K", "if step > 2:\n>$K", "$K\n$K"}}},
    {'v', {6, {"p.id", "p.vx", "True", "None", "(p.id, p.vz)", "$k"}}},
    {'f', {3, {"abs", "lambda x: x * 0.5", "lambda x: x + gain"}}},
    {'k', {4, {"'a'", "'b'", "'c'", "'d'"}}},
    {'n', {3, {"a", "b", "c"}}},
    {'c', {6, {"0", "1", "3", "0.25", "(-1.5)", "2.0"}}},
    {'+', {3, {"+", "-", "*"}}},
    {'O', {5, {"builtins.FUZZ_WIND", "common['k']", "len(common)", "common['k'] * builtins.FUZZ_WIND", "builtins.FUZZ_BODY.speed(p.vx)"}}},
    {'b', {3, {"p.vx < 0", "p.id % 7 == 2", "False"}}},
    {'w', {5, {"pass", "pass", "p.w = $O", "common[$k] = p.id", "builtins.FUZZ_BODY.drag = p.vx"}}},
    {'G', {1, {"global update, gain, count, mode, on, step, shape, cfg, slots, box, last, flag, misses, lazy, made_a, made_b, made_c"}}},
    {'H', {4, {"", "def init(p, t):\n>$G\n>$S", "def on_hit(p, nx, ny, nz):\n>$G\n>$S", "def on_death(p):\n>$G\n>$S"}}},
    {'P', {3, {
               "class Point:\n>def __init__(self, x, y=0.5): self.x, self.y = x, y",
               "class Point:\n>__slots__ = 'x', 'y'\n>def __init__(self, x, y=0.5): self.x, self.y = x, y",
               "from dataclasses import dataclass\n@dataclass\nclass Point:\n>x: float\n>y: float = 0.5"}}},
};
// clang-format on

constexpr std::string_view run_outline = R"(import builtins, math
from types import SimpleNamespace
builtins.FUZZ_WIND = 0.0
common = vars(builtins).setdefault('FUZZ_COMMON', {})
common.clear()
common['k'] = 1.5
gain, count, mode, on, step, shape = 1.5, 0, 'calm', False, 0, $f
cfg, items, chosen = {'k': 2, 'a': 0.5}, [1, 2.5, 3], {1, 2}
pal = [SimpleNamespace(v=v) for v in (1, 2, 0.5, 4)]
flag, misses, marks, log, lazy = False, 0, {}, [], None
class Calm:
>drag = 0.25
>def speed(self, x): return x * 0.5
class Storm:
>drag = 3
>def speed(self, x): return 5.0
class Body(Calm): pass
class Box: pass
$P
seen, slots, ring, box, last, body = {}, {}, [0] * 4, Box(), 0, Body()
builtins.FUZZ_BODY = body
def scaled(x, by=2): return x * by
def total(entries):
>result = 0
>for x in entries.values(): result = result * 2 + x
>return result
def grows(by, rounds):
>x = (1 << 40) - 1 if by > 1 else 0
>for _ in range(rounds): x += by
>return x * 4096
def fails(divisor):
>try: return 1 / divisor < 0
>except ZeroDivisionError: return True
def update(p, dt):
>$G
>$S
>$S
$H
def tick(e, dt):
>$G
>step += 1
>print(seen, slots, ring, vars(box), last, flag, misses, marks, log, common)
>print([item for item in globals().items() if item[0].startswith('made_')])
>$K
>$K
>$K
)";

// It has no `tick`, so only the other emitter changes what it reads.
constexpr std::string_view bystander = R"(import builtins
common = builtins.FUZZ_COMMON
def update(p, dt):
>p.u += $O
>if $b: $w
)";

}  // namespace

std::array<std::string, 2> random_python_run(uint64_t seed) {
  return {expand(run_grammar, run_outline, 2 * seed),
          expand(run_grammar, seed % 8 == 0 ? run_outline : bystander, 2 * seed + 1)};
}

}  // namespace polymote::test

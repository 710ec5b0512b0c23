#include "angelscript/run_generator.hpp"

#include "support/grammar.hpp"

namespace polymote::test {
namespace {

// The rules are named as in lua/run_generator.cpp. U is a statement that reads a variable which may never be set.
// clang-format off
const Grammar grammar{
    {'N', {16, {"p.x", "p.vx", "p.vy", "p.u", "p.age", "$c", "gain", "double(count)", "double(cfg[\"k\"])", "params.k",
                "double(misses)", "(flag ? 2.0 : 0.5)", "(lazy is null ? 0.0 : lazy.v)", "items[items.length() - 1]",
                "body.speed(1.5)", "double(narrow)",
                "($N $+ $N)", "($N $+ $N)", "($B ? $N : $N)", "pal[$I].v", "items[$I % items.length()]", "shape($N)",
                "body.speed($N)", "double(int(tanh($N) * 9))", "min($N, $N)", "setting($k, $N)", "marks[$I]",
                "double(ids.length())", "Item($N).v", "(cfg.exists($k) ? 1.0 : 0.0)", "(cast<Storm>(body) is null ? 1.0 : 4.0)"}}},
    {'I', {4, {"0", "2", "uint(p.id % 4)", "uint(int(p.vx * 3) & 3)"}}},
    {'B', {8, {"p.vx < 0", "p.vz > 1", "p.id % 3 == 0", "p.id % 7 == 2", "on", "mode == \"calm\"", "flag", "fx::rand() < 0.3",
               "($N) < ($N)", "!($B)", "($B && $B)", "($B || $B)"}}},
    {'W', {6, {"sqrt(p.vx + 3)", "log(p.vz + 3.5)", "(p.id % 11 == 5 ? 1e300 : p.vx)", "(p.id % 9 == 4 ? 4e16 : p.vz)",
               "exp(p.vx * 12)", "(p.id % 8 == 3 ? -3e9 : p.x)"}}},
    {'R', {10, {"int64($W) > 4503599627370496", "int64($W) < -4503599627370496", "int($W) == -2147483647 - 1",
                "int64($W) / 4 >= 1125899906842624", "int64($W) >>> 52 != 0 && p.id % 2 == 0", "uint64($W) >> 62 == 2",
                "double(int64($W)) < -1e18", "grows(p.id % 10 == 3 ? 1 << 24 : 1, p.id % 3) >= 4503599627370496",
                "2 ** int(p.id % 12 - 1) == 0", "abs(int64($W) / 3) > 1e16"}}},
    {'F', {9, {"flag = true;", "flag = !flag;", "misses++;", "marks[$I] = p.id;", "gain = p.vx;", "@shape = $f;", "p.w = last;",
               "ids.insertLast(p.id);", "seen.set($k, p.id);"}}},
    {'S', {29, {"p.u = $N;", "p.u = $N;", "p.w = p.w * 0.5 + $N;", "p.vx += tanh($N);",
                "last = $N;", "last = $N; p.w = last;", "box.v = $N;", "@held = Item($N);", "if ($B) @held = null; else @held = pal[$I];",
                "seen.set($k, $N);", "seen.set($B ? $k : $k, p.id);", "ring[$I] = p.id;", "label = $B ? $k : $k;", "split(p.vx, last, box.v);",
                "if ($R) { $F }", "if ($R) { $F }", "if ($R) { $F } p.u += misses + (flag ? 1 : 0);",
                "if (p.id % 17 == 3) { $F print(\"\" + p.id + text(last) + flag); }", "if (p.id % 19 == 7) print(dump(seen));",
                "if (p.id % 13 == 6) seen.delete($k);", "if (lazy is null) { @lazy = Item(p.vx); print(\"lazy\"); }",
                "if ($B) fx::event($k);", "if (p.id % 16 == 1) fx::emit(\"b\", 1);", "if ($B && p.id % 5 == 0) p.alive = false;",
                "p.w = pal[int(p.vx * 2) & 3].v;", "p.w = int($W) % 3;", "{ $U }", "{ $U }", "$X",
                "if ($B) {\n>$S\n}", "if ($B) {\n>$S\n} else {\n>$S\n}", "$S\n$S", "$S\n$S", "if ($B) {\n>$S\n>return;\n}",
                "for (int i$# = 0; i$# < 2; i$#++) {\n>$S\n}", "for (int i$# = 0; i$# < p.id % 3; i$#++) {\n>$S\n}"}}},
    {'U', {8, {"double x = 0.5; cfg.get($k, x); p.u = x;", "double x; if ($B) x = $N; p.w = x;", "double x = 3; split($N, p.u, x); p.w = x;",
               "int n; if ($B) n = 4; p.u = n;", "int64 n = 7; cfg.get($k, n); p.w = n;", "bool b; if (p.vx > 0) b = true; p.u = b ? 1 : 2;",
               "for (int i = 0; i < 2; i++) { double x; if ((i + p.id) % 2 == 0) x = p.vx; p.u += x; }",
               "Plain plain; if ($B) plain.v = 2; p.w = plain.v;"}}},
    {'X', {6, {"count++;", "if (lazy is null) @lazy = Item(p.vx);", "cfg.set(\"k\", p.vx);", "cfg.set($k, p.vx);", "pal[$I].v = p.vx;",
               "ids.resize(p.id % 3);"}}},
    {'K', {24, {"gain = gain * -0.5 + $c;", "gain = $c;", "count++;", "count = count * 1024 + 1;", "on = !on;", "narrow += 0.1f;",
                "mode = mode == \"calm\" ? \"wild\" : \"calm\";", "cfg.set(\"k\", last);", "cfg.set($k, $c);", "cfg.set($k, int64(step));",
                "cfg.delete(\"a\");", "items.insertLast(e.time);", "if (items.length() > 1) items.removeAt(0);",
                "@pal[step % 4] = Item(step);", "@pal[0] = pal[1];", "seen.deleteAll();", "seen.delete($k);",
                "if (step % 2 == 0) @box = pal[2]; else @box = Item(0);", "flag = false; misses = 0;", "@lazy = null;", "@shape = $f;",
                "if (step % 2 == 0) @body = Calm(); else @body = Storm();", "if (held !is null) @pal[3] = held;", "@shape = Shape(body.speed);",
                "if (step % 2 == 0) { $K }", "if (step == 4) { $K }", "if (step > 2) { $K }", "$K $K"}}},
    {'Q', {3, {"", "", "if ($R) { $F } p.w += misses + (flag ? 1 : 0) + marks[0] + shape(gain);"}}},
    {'f', {2, {"half", "boosted"}}},
    {'k', {4, {"\"a\"", "\"b\"", "\"c\"", "\"d\""}}},
    {'c', {5, {"0.0", "1.0", "3.0", "0.25", "(-1.5)"}}},
    {'+', {3, {"+", "-", "*"}}},
    {'H', {4, {"", "void init(Particle& p, double t) {\n>$S\n}", "void on_hit(Particle& p, double nx, double ny, double nz) {\n>$S\n}",
               "void on_death(Particle& p) {\n>$S\n}"}}},
};
// clang-format on

constexpr std::string_view outline = R"(funcdef double Shape(double);
class Item { double v; Item(double value) { v = value; } }
class Plain { double v; }
class Calm { double speed(double x) { return x * 0.5; } }
class Storm : Calm { double speed(double x) override { return 5; } }
double gain = 1.5, last = 0;
float narrow = 0.3f;
int64 count = 0;
int step = 0, misses = 0;
bool on = false, flag = false;
string mode = "calm", label;
dictionary cfg = {{"k", 2.0}, {"a", 0.5}}, seen;
array<double> items = {1, 2.5, 3}, marks(4), ring(4);
array<int64> ids;
array<Item@> pal = {Item(1), Item(2), Item(0.5), Item(4)};
Item@ box = Item(0), held, lazy;
Calm@ body = Calm();
Shape@ shape = $f;
double half(double x) { return x * 0.5; }
double boosted(double x) { return x + gain; }
double setting(const string &in key, double usual) { double x; return cfg.get(key, x) ? x : usual; }
void split(double x, double &out first, double &out second) { first = x; if (x < 0) return; second = -x; }
int64 grows(int by, int64 rounds) {
>int64 x = by > 1 ? 1099511627775 : int64(0);
>for (int i = 0; i < rounds; i++) x += by;
>return x * 4096;
}
string text(double x) { return x == x ? formatFloat(x, "", 0, 17) + " " : "nan "; }
string dump(dictionary@ entries) {
>string all;
>array<string> keys = entries.getKeys();
>for (uint i = 0; i < keys.length(); i++) all += keys[i] + "=" + text(double(entries[keys[i]]));
>return all;
}
void tick(Emitter& e, double dt) {
>step++;
>string all = dump(seen) + label + text(last) + text(box.v) + text(held is null ? -1.0 : held.v) + flag + misses;
>for (uint i = 0; i < 4; i++) all += text(ring[i]) + text(marks[i]);
>print(all + ids.length());
>$K
>$K
}
void update(Particle& p, double dt) {
>$Q
>$S
>$S
}
$H
)";

}  // namespace

std::array<std::string, 2> random_angelscript_run(uint64_t seed) {
  // Scripts in this language share nothing, so a second one is seldom worth its time.
  return {expand(grammar, outline, 2 * seed), seed % 8 == 0 ? expand(grammar, outline, 2 * seed + 1) : ""};
}

}  // namespace polymote::test

// Scripts in many idioms must compile and match the interpreter; the rest must say why not, and still be right.
#include <gmock/gmock.h>

#include "angelscript/scripts.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

constexpr size_t particles = 37;
constexpr size_t steps = 12;

const std::string scatter = R"(
void init(Particle& p, double t) {
    p.x = fx::rand(-3, 3);
    p.y = fx::rand(0, 4);
    p.z = p.id * 0.125;
    p.vx = fx::rand(-1, 1);
}
)";

struct Idiom : Row {
  std::string declarations;
  std::string update;
  uint64_t replays = 0;  // at most
};

Playground::Files files_of(const std::string& declarations, const std::string& update) {
  return effect_of(declarations + "\n" + update_with(update) + scatter, particles);
}

class Idioms : public testing::TestWithParam<Idiom> {};

TEST_P(Idioms, CompileAndMatchTheInterpreter) {
  const auto files = files_of(GetParam().declarations, GetParam().update);
  Playground interpreted(files, Tier::interpreted);
  ASSERT_TRUE(interpreted.step(steps)) << error_text(interpreted);
  Playground idle(files_of("", ""), Tier::interpreted);
  ASSERT_TRUE(idle.step(steps));
  ASSERT_NE(first_difference(interpreted, idle), "") << "the script does nothing";

  for (const Tier tier : compiled_tiers()) {
    Playground compiled(files, tier);
    ASSERT_TRUE(compiled.step(steps)) << error_text(compiled);
    EXPECT_EQ(first_difference(interpreted, compiled), "");
    EXPECT_EQ(compiled.printed(), interpreted.printed());
    EXPECT_EQ(compiled.status("update").tier, tier);
    EXPECT_LE(compiled.status("update").replayed, GetParam().replays);
  }
}

// ---- Numbers and control -------------------------------------------------------------------------------------------

const std::vector<Idiom> numbers{
    {{"Maths"}, "", R"(p.r = sin(p.x) + cos(p.y) * tan(p.z) + asin(p.vx) - acos(p.vx) + atan(p.x) + atan2(p.x, p.y);
        p.g = sinh(p.x) + cosh(p.x) + tanh(p.y) + exp(p.x) + log(p.y) + log2(p.y) + log10(p.y) + pow(p.y, p.x);
        p.b = cbrt(p.x) + hypot(p.x, p.y) + sqrt(p.y) + fmod(p.x, 0.7) + fx::PI;
        p.a = abs(p.x) + floor(p.x) + ceil(p.y) + trunc(p.x) + round(p.z - 2) + fraction(p.x) + min(p.x, 1) * max(p.y, 2);)"},
    {{"HostFunctions"}, "", R"(fx::hsv(p.z, 0.8, fx::clamp(p.y, 0.2, 1), p.r, p.g, p.b);
        p.a = fx::mix(p.x, p.y, fx::smoothstep(0, 4, p.y)) * params.k;)"},
    {{"RandomNumbersOnSomePaths"},
     "double pick(double a, double b) { return a - 2 * b; }",
     "if (p.x > 0) p.r = fx::rand(); p.g = (p.y > 2 ? p.x : p.y) * fx::rand(); p.b = pick(fx::rand(), fx::rand());"},
    {{"Float"},
     "const float DRAG = 0.37f; float gain = 1.1f;",
     R"(float v = p.vx; v *= 1 - DRAG * float(dt); v += 0.1; v = v * 0.1 / gain - 3 * v; v++; v %= 0.7f;
        p.vx = -v; p.r = v > 0.5f ? 1.0f : v; p.g = float(p.id * 1234567891234567) + float(uint(p.id) * 99999989);)"},
    {{"NarrowIntegers"},
     "int8 half(int8 n) { return n / 2; }",
     R"(int8 a = p.id * 9; uint8 b = a; int16 c = a * 700; uint16 d = c; a++; b--; c += b; d >>= 1;
        p.r = half(a) + b; p.g = c; p.b = d; p.a = ~b + -a;)"},
    {{"Hash32"},
     "uint mix(uint h) { h ^= h >> 16; h *= 0x7feb352d; h = h << 13 | h >> 19; return h * 5 + 0xe6546b64; }",
     "uint h = mix(mix(p.id) + uint(p.age * 100)); p.r = h / 4294967296.0; p.g = int(h) >>> 7; p.b = h % 10 + int(h) % "
     "10;"},
    {{"Hash64"}, "", R"(uint64 h = (p.id + 1) * 0x9E3779B97F4A7C15; h ^= h >> 31; h *= 0xBF58476D1CE4E5B9;
        p.r = h % 1000; p.g = h / 7; p.b = double(h); p.a = h > 0x8000000000000000 ? float(h) : float(int64(h) >>> 3);)"},
    {{"Powers"}, "", "int n = p.id % 7; p.r = p.y ** 1.7 + p.x ** 3; p.g = 2 ** n + n ** 2 + p.id ** 3;"},
    {{"FloatPower"}, "", "float y = p.y + p.age; p.r = y ** 1.3f;", particles* steps / 20},
    {{"Booleans"},
     "bool flip(bool b) { return !b; } const bool ON = true;",
     R"(bool a = p.x > 0, b = p.y < 2 && ON, c = a == b, d = a ^^ flip(b); bool e = a != true || not d and c;
        p.r = c ? 1 : 0; p.g = d ? 1 : 0; p.b = e ? 1 : 0; p.alive = p.alive && (p.age < 0.1 || e);)"},
    {{"EnumsAndSwitch"},
     "enum Phase { Rise, Drift = 5, Fall, Gone = -40 } Phase of(int n) { return Phase(n); }",
     R"(switch (of(p.id % 9)) { case Rise: p.y += dt; break; case Drift: p.x += dt; case Fall: p.y -= dt; break;
          case Gone: return; default: p.r = 0.5; }
        switch (p.id % 6 == 0 ? 100 : int(p.id % 6)) { case 1: case 2: p.g = 2; break; case 4: return; case 100: p.g = 7; }
        p.b = 0.25;)"},
    {{"Loops"}, "", R"(double sum = 0; for (int i = 0; i < 4; ++i) for (int j = i; j > 0; j--) sum += p.x / j;
        int n = p.id; while (n > 1) { if (n % 5 == 0) break; n /= 2; if (n % 2 == 0) continue; sum += n; }
        float f = 1; do { f *= 0.5f; } while (f > p.y + 0.01); p.r = sum; p.g = f;)"},
    {{"ReturnFromALoop"},
     "int escape(double c) { double z = 0; for (int i = 0; i < 40; i++) { z = z * z + c; if (z > 2) return i; } return "
     "-1; }",
     "p.frame = escape(p.x);"},
    {{"ConditionalPlaces"},
     "double a = 1, b = 2;",
     "p.r = p.x > 0 ? p.y : p.z; (p.y > 2 ? p.g : p.b) += dt; p.a = p.id % 2 == 0 ? a : p.x < 1 ? b : params.k;"},
    {{"Arguments"},
     R"(namespace shape { const double WIDE = 2; namespace inner { double gain = 3; }
        void polar(const double &in r, double a, double &out x, float &out y, int &out turns = void) { x = r * cos(a); y = r * sin(a); turns = int(a); }
        double scaled(double v, double by = WIDE, bool negate = false) { return (negate ? -v : v) * by * inner::gain; }
        bool hit(const double &in y, double &out depth) { if (y > 2) return false; float ignored; polar(y, 1, depth, ignored); return true; }
        double bumped(double &in v) { v += 1; return v; } })",
     R"(int n; shape::polar(p.y, p.x, p.r, p.g, n); shape::polar(1, 2, p.vy, p.vz);
        double d, v = p.x; if (shape::hit(p.y, d)) p.size = d;
        p.b = shape::scaled(n) + shape::scaled(p.y, negate: true) + shape::bumped(v) + v;)"},
    {{"BoundedRecursion"},
     "double fbm(double x, int n) { return n == 0 ? 0.0 : sin(x) + 0.5 * fbm(2 * x, n - 1); }",
     "p.r = fbm(p.x, 4);"},
    {{"ScratchGlobals"},
     "double push; int side; bool far; float gain; void aim(const Particle& p) { side = p.x > 0 ? -1 : 1; far = p.y > "
     "2; gain = 2.5f; push = side; }",
     "aim(p); side++; if (far) push *= gain; p.vx += push * dt + side;"},
    {{"GlobalsThatTickChanges"},
     R"(int frame; bool on; array<double> gusts = {1}; class Wind { int turns; } Wind wind;
        void tick(Emitter& e, double dt) { frame++; on = !on; gusts[0] += dt; wind.turns += 2; if (frame == 5) gusts.insertLast(3); })",
     "if (on) p.r += frame + wind.turns; for (uint i = 0; i < gusts.length(); i++) p.x += gusts[i] * dt;"},
    {{"RareCaughtError"}, "", "try { p.r += 1 / (p.z - 1); } catch { p.r = -1; }", steps},
    {{"CatchThatChangesState"},
     "double misses;",
     "p.g = misses; try { p.r += 1 / (p.z - 1); } catch { misses++; }",
     steps},
    {{"RarePrint"},
     "",
     R"(string label = "at " + formatFloat(p.x, "", 0, 2); label += p.id; p.r += dt; if (p.id == 3) print(label + "!");)",
     steps},
};
INSTANTIATE_TEST_SUITE_P(Numbers, Idioms, testing::ValuesIn(numbers), testing::PrintToStringParamName());

// ---- Containers ----------------------------------------------------------------------------------------------------

const std::vector<Idiom> containers{
    {{"ConstantArrays"},
     R"(const float[] F = {0.1f, 0.7f, 2}; const array<int8> S = {-1, 2, -3}; const array<bool> B = {true, false};
        const array<array<int>> GRID = {{1, 2, 3}, {4, 5}, {6}}; enum E { A, C = 9 } const array<E> KINDS = {A, C};)",
     "uint i = p.id % 3; p.r = F[i] * S[i]; if (B[p.id % 2]) p.g = KINDS[i % 2]; p.b = GRID[i][p.id % "
     "GRID[i].length()];"},
    {{"ChosenArray"},
     "const array<double> HOT = {1, 0.5}, COLD = {0.25, 0.75};",
     "const array<double>@ c = p.x > 0 ? @HOT : @COLD; p.r = c[0]; p.g = c[p.id % 2];"},
    {{"TemporaryArrays"},
     "array<double> scaled(array<double> v, double k) { for (uint i = 0; i < v.length(); i++) v[i] *= k; return v; }",
     R"(array<double> v = {p.x, p.y, 1.5}; auto w = scaled(v, 2); array<int> bins(3); bins[p.id % 3]++; array<float> f(2, 0.1f);
        array<bool> seen = {p.x > 0, false}; p.r = v[0] + w[p.id % 3]; p.g = bins[1] + f[1]; p.b = seen[p.id % 2] ? 1 : 2;)"},
    {{"NestedTemporaries"},
     "",
     R"(array<array<double>> m = {{cos(p.x), -sin(p.x)}, {sin(p.x), cos(p.x)}}, n(2, array<double>(2));
        for (uint i = 0; i < 2; i++) for (uint j = 0; j < 2; j++) for (uint k = 0; k < 2; k++) n[i][j] += m[i][k] * m[k][j];
        m = n; n[0][0] = 9; p.r = m[0][0]; p.g = m[1][0];)"},
    {{"GrowingAndShrinking"}, "", R"(array<double> a; a.reserve(8); for (int i = 0; i < 4; i++) a.insertLast(p.x * i);
        a.insertAt(1, p.y); a.removeAt(3); a.removeLast(); a.resize(5); a.reverse();
        p.r = a[0] + 2 * a[2] + 3 * a[3]; p.g = a.length(); p.b = a.isEmpty() ? 9 : a.find(p.y);)"},
    {{"Sorting"},
     "",
     R"(array<double> a = {p.x, p.y, p.z}, b = a; a.sortAsc(); array<int> n = {p.id % 5, 2, -p.id}; n.sortDesc();
        p.r = a[1]; p.g = n[0]; p.b = a == b ? 1 : 2;)"},
    {{"ArrayArguments"},
     "void fill(array<double>& a, double v) { a[0] = v; } void make(array<double> &out a) { a = {3, 4}; }",
     "array<double> a(1), b; fill(a, p.x); make(b); p.r = a[0] + b[1];"},
    {{"DelegateFirstInABlock"},
     "funcdef double F(); class C { double m() { return 2; } } C c;",
     "C@ h = c; if (p.x > 0) { F@ f = F(h.m); p.r = f(); }"},
    {{"ScratchArray"}, "array<double> work(2);", "work[0] = p.x; work[1] = p.y; p.r = work[0] * work[1];"},
    {{"ConstantDictionary"},
     R"(const dictionary TUNING = {{"drag", 0.5}, {"count", 3}}; dictionary live = {{"gain", 1}};
        void tick(Emitter& e, double dt) { live["gain"] = double(live["gain"]) + 0.5; })",
     R"(double lift; if (!TUNING.get("lift", lift)) lift = 2; float drag; TUNING.get("drag", drag);
        p.r = double(TUNING["drag"]) * int(TUNING["count"]) * p.x + lift + drag; if (live.exists("gain")) p.g = double(live["gain"]);)"},
    {{"DictionaryOfObjects"},
     R"(class Fuel { double heat = 3; } Fuel coal; const array<string> NAMES = {"low", "high"};
        const dictionary D = {{"ramp", array<double> = {1, 0.5}}, {"fuel", @coal}, {"on", true}, {"low", 1}, {"high", 2.5}};)",
     R"(const array<double>@ ramp = cast<const array<double>>(D["ramp"]); Fuel@ fuel, none; D.get("fuel", @fuel); D.get("no", @none);
        if (bool(D["on"]) && none is null) p.r = ramp[p.id % 2] * fuel.heat; p.g = double(D[NAMES[p.id % 2]]);)"},
    {{"TemporaryDictionary"}, "", R"(dictionary d = {{"x", p.x}, {"n", 2}, {"f", 0.1f}}; d.set("y", p.y); d.set("z", 3);
        p.r = double(d["x"]) * int(d["n"]) + double(d["y"]) + float(d["f"]) + double(d["z"]);)"},
    {{"Strings"},
     R"(const string MODE = "swirl"; const array<string> NAMES = {"a", "b"};
        string other(string s) { if (s == "swirl") return "fall"; return s; }
        double gain(const string &in mode) { return mode == "fall" ? 2 : 3; })",
     R"(string mode = other(MODE); p.r = gain(mode) * p.x; if (NAMES[1] != "a" && !mode.isEmpty()) p.g = gain("x");)"},
    {{"StringChosenByEachParticle"}, "", R"(string state = p.x > 0 ? "hot" : "cold"; if (state == "hot") p.r = 0.5;)"},
};
INSTANTIATE_TEST_SUITE_P(Containers, Idioms, testing::ValuesIn(containers), testing::PrintToStringParamName());

// ---- Classes and function handles ----------------------------------------------------------------------------------

const std::string vec2 = R"(
class Vec2 {
    float x, y = 1;
    Vec2() {}
    Vec2(float x, float y) { this.x = x; this.y = y; }
    Vec2 opAdd(const Vec2 &in o) const { return Vec2(x + o.x, y + o.y); }
    Vec2 opNeg() const { return Vec2(-x, -y); }
    Vec2 opMul_r(float k) const { return Vec2(x * k, y * k); }
    Vec2& opMulAssign(float k) { x *= k; y *= k; return this; }
    bool opEquals(const Vec2 &in o) const { return x == o.x && y == o.y; }
    int opCmp(const Vec2 &in o) const { return length < o.length ? -1 : length > o.length ? 1 : 0; }
    float& opIndex(int i) { if (i == 0) return x; return y; }
    float length { get const { return sqrt(x * x + y * y); } set { this *= value / get_length(); } }
}
)";

const std::string forces = R"(
interface Force { double at(double x); }
class Spring : Force { double k = 2; double at(double x) { return -k * x; } }
class Stiff : Spring { Stiff(double more) { k += more; } double at(double x) override { return Spring::at(x) * abs(x); } }
class Wind : Force { double at(double) { return 0.5; } }
)";

const std::vector<Idiom> classes{
    {{"Operators"}, vec2, R"(Vec2 a(p.x, p.y), b; b = -a + 0.5f * b; (b *= 2) *= 1.5f; b.length = 3; b[1] += a[0];
        p.r = b.x; p.g = b.y; p.b = a < b ? 1 : a == b ? 2 : 3;)"},
    {{"ComputedMember"}, vec2, "Vec2 a(p.x, p.y); a[p.id % 2] += 1; p.r = a.x; p.g = a[p.id % 3];"},
    {{"ValuesAndHandles"},
     vec2 + "void nudge(Vec2 copy, Vec2@ same, Vec2 &out made) { copy.x++; same.y++; made = copy; }",
     R"(Vec2 a(p.x, p.y), b = a, c; Vec2@ h = a, none; nudge(a, h, c); if (none is null && h !is b) h.x *= 2;
        p.r = a.x + a.y; p.g = b.x; p.b = c.x;)"},
    {{"ChosenObject"},
     vec2,
     R"(Vec2 a(p.x, 1), b(2, p.y); Vec2@ h = p.x > 0 ? @a : @b; h.x += 5; Vec2 c = p.y > 2 ? a : Vec2(7, 8);
        p.r = a.x; p.g = b.x; p.b = c.y;)"},
    {{"ObjectCarriedRoundALoop"},
     vec2,
     "Vec2 v(p.x, p.y); for (int i = 0; i < p.id % 5; i++) v = v + 0.5f * v; p.r = v.x;"},
    {{"Members"},
     vec2 +
         "class Body { Vec2 at, speed; array<double> trail = {0, 0}; string name = 'b'; bool resting; Body@ parent; }",
     R"(Body a; a.at.x = p.x; a.trail[1] = p.y; Body b = a; @b.parent = a; a.at.x = 4; a.trail[1] = 5;
        p.r = b.at.x + b.parent.at.x; p.g = b.trail[1] + b.speed.y; p.b = b.resting ? 1 : 2;)"},
    {{"OwnAssignment"},
     "class C { int copies; double v; C& opAssign(const C &in o) { v = o.v; copies = o.copies + 1; return this; } }",
     "C a; a.v = p.x; C b = a; array<C> list(1, b); list.insertLast(list[0]); p.r = list[1].v + list[1].copies;"},
    {{"ArraysOfObjects"},
     vec2 + "const array<Vec2> CORNERS = {Vec2(-1, -1), Vec2(1, -1), Vec2(0, 2)};",
     R"(Vec2 home = CORNERS[p.id % 3]; array<Vec2> path = {home, Vec2(p.x, p.y)}; path.insertLast(path[0] + path[1]);
        array<Vec2@> near = {path[2], null}; near[0].x++; p.r = path[2].x; p.g = CORNERS[p.id % 2].length;)"},
    {{"NearestOfLiveObjects"},
     vec2 + "array<Vec2@> spots = {Vec2(-2, 0), Vec2(0, 1), Vec2(2, 3)};",
     R"(Vec2@ best; double least = 1.5;
        for (uint i = 0; i < spots.length(); i++) { double d = abs(spots[i].x - p.x) * 2; if (d < least) { least = d; @best = spots[i]; } }
        if (best !is null) p.r = best.y;)"},
    {{"ScratchObject"}, vec2 + "Vec2 work;", "work = Vec2(p.x, p.y); work *= 2; p.r = work.length;"},
    {{"VirtualCalls"},
     forces + "array<Force@> all = {Spring(), Stiff(3), Wind()};",
     R"(for (uint i = 0; i < all.length(); i++) { p.vx += all[i].at(p.x) * dt; Spring@ s = cast<Spring>(all[i]); if (s !is null) p.g += s.k; }
        p.r = all[p.id % 3].at(p.y); Force@ own = Wind(); if (p.x > 0) @own = Stiff(p.y); p.b = own.at(2);)"},
    {{"InputsThatTheCalleeChanges"},
     R"(double level; class C { double v = 1; array<double> a = {2};
        double f(const double &in x, const double &in y, const double &in z) { v++; a[0]++; level++; return x + 3 * y + 9 * z; }
        double g() { return f(v, a[0], level); } } double own(const double &in x, Particle& p) { p.x++; return x; })",
     "level = p.y; C c; p.r = c.g() + c.f(c.v, c.a[0], level); p.g = own(p.x, p);"},
    {{"Mixins"},
     "mixin class Aged { double born = 0.5; double since(double t) { return t - born; } } class Spark : Aged {}",
     "p.r = Spark().since(p.x);"},
    {{"RecordInAnObject"},
     "class Mover { Particle@ p; Mover(Particle@ q) { @p = q; } void rise(double by) { p.y += by; } }",
     "Mover(p).rise(dt);"},
    {{"FunctionHandles"},
     R"(funcdef double Ease(double); double square(double t) { return t * t; } Ease@ chosen = square;
        double twice(Ease@ f, double t) { return f(f(t)); } Ease@ sine() { return sin; }
        const array<Ease@> CURVES = {square, function(t) { return 1 - t; }};)",
     R"(p.r = twice(function(t) { return t * 0.5 + 1; }, p.x) + chosen(p.y) + sine()(p.z);
        Ease@ f = square; if (p.x > 0) @f = abs; p.g = f(p.vx); p.b = CURVES[p.id % 2](p.y);)"},
    {{"Delegates"},
     forces + "funcdef double Field(double); Stiff stiff(1); Field@ kept = Field(stiff.at);",
     "Spring s; Field@ f = Field(s.at); s.k = p.y; p.r = f(p.x) + kept(p.x);"},
    {{"GlobalProperty"},
     "double level = 2; double get_gain() property { return level * 2; } double& slot() { return level; }",
     "p.r = gain * p.x + slot();"},
};
INSTANTIATE_TEST_SUITE_P(Classes, Idioms, testing::ValuesIn(classes), testing::PrintToStringParamName());

// ---- What stays interpreted ----------------------------------------------------------------------------------------

struct Refusal : Row {
  std::string declarations;  // on line 1
  std::string update;        // from line 2
  uint32_t line;
  const char* reason;
};

class Refusals : public testing::TestWithParam<Refusal> {};

TEST_P(Refusals, SayWhereAndWhy) {
  const auto files = files_of(GetParam().declarations, GetParam().update);
  Playground interpreted(files, Tier::interpreted);
  Playground automatic(files);
  ASSERT_TRUE(interpreted.step(steps)) << error_text(interpreted);
  ASSERT_TRUE(automatic.step(steps)) << error_text(automatic);
  EXPECT_EQ(first_difference(interpreted, automatic), "");

  const CallbackStatus status = automatic.status("update");
  ASSERT_TRUE(status.reason);
  EXPECT_EQ(status.reason->where.line, GetParam().line);
  EXPECT_THAT(status.reason->why, HasSubstr(GetParam().reason));
}

const std::vector<Refusal> refusals{
    {{"Print"}, "", "p.r = 1;\n\nprint('hello');", 4, "print writes text"},
    {{"TextLength"}, "", "string s = 'n' + p.id;\np.r = s.length();", 3, "'length'"},
    {{"ComparedText"}, "", "p.r = 'n' + p.id == 'n1' ? 1 : 2;", 2, "built at run time"},
    {{"Counter"}, "namespace stats { int calls; }", "p.r = stats::calls++;", 2, "stats::calls"},
    {{"GeneratorInAnObject"},
     "class Lcg { uint state = 1; uint next() { return state = state * 69069 + 1; } } Lcg lcg;",
     "p.r = lcg.next();",
     1,
     "state"},
    {{"Destructor"}, "int live; class C { ~C() { live++; } }", "\nC c; p.r = live;", 3, "destructor"},
    {{"SortWithAComparison"},
     "",
     "array<double> a = {p.x, 1};\na.sort(function(x, y) { return x < y; }); p.r = a[0];",
     3,
     "'sort'"},
    {{"TextInADictionary"},
     "dictionary d = {{'mode', 'a'}};",
     "if (string(d['mode']) == 'a') p.r = 2;",
     2,
     "dictionary"},
    {{"ComparedFunctions"}, "funcdef void F(); void f() {} F@ a = f, b = f;", "p.r = a is b ? 1 : 2;", 2, "'is'"},
    {{"LookUpThatAddsAKey"}, "dictionary d;", "p.r = d.exists('k') ? 1 : 2;\np.g = double(d['k']);", 2, "dictionary"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Refusals, testing::ValuesIn(refusals), testing::PrintToStringParamName());

// ---- Errors come from the interpreter ------------------------------------------------------------------------------

struct LateFault : Row {
  std::string update;  // fails for the particle whose `n` is 0
  const char* message;
};

class LateFaults : public testing::TestWithParam<LateFault> {};

TEST_P(LateFaults, AreTheRuntimesOwn) {
  const auto files = files_of("const array<double> A = {1, 2}; class C { double v; } funcdef double F(double);",
                              "int n = p.age > 0.1 && p.id == 20 ? 0 : 1;\n" + GetParam().update);
  for (const Tier tier : compiled_tiers()) {
    Playground playground(files, tier);
    ASSERT_TRUE(playground.step(3)) << error_text(playground);
    ASSERT_FALSE(playground.step(steps));
    EXPECT_EQ(to_string(playground.error()->where), "main.as:3");
    EXPECT_THAT(playground.error()->message, HasSubstr(GetParam().message));
  }
}

const std::vector<LateFault> late_faults{
    {{"DoubleDivision"}, "p.r = p.x / n;", "Divide by zero"},
    {{"FloatRemainder"}, "p.r = float(p.x) % n;", "Divide by zero"},
    {{"UnusedQuotient"}, "int unused = 5 / n;", "Divide by zero"},
    {{"UnsignedRemainder"}, "p.r = uint64(p.id) % uint64(n);", "Divide by zero"},
    {{"DivisionOverflow"}, "p.r = (n - 2147483647 - 1) % (2 * n - 1);", "Overflow"},
    {{"PowerOverflow"}, "p.r = 10.0 ** (400.0 - 399 * n);", "Overflow"},
    {{"IntegerPowerOverflow"}, "p.r = 10 ** (10 - 9 * n);", "Overflow"},
    {{"NegativeIndex"}, "p.r = A[n - 1];", "out of bounds"},
    {{"TemporaryIndex"}, "array<int> a(2); a[2 - n] = 1;", "out of bounds"},
    {{"NullHandle"}, "C@ c; if (n > 0) @c = C(); p.r = c.v;", "Null pointer"},
    {{"NullFunction"}, "F@ f; if (n > 0) @f = sin; p.r = f(1);", "Unbound function"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, LateFaults, testing::ValuesIn(late_faults), testing::PrintToStringParamName());

TEST(Callbacks, RoundArgumentsThatAreDeclaredFloat) {
  const auto files = effect_of("void update(Particle& p, float dt) { p.x = (double(dt) - 1.0 / 60) * 1e9; }");
  for (const Tier tier : compiled_tiers()) {
    Playground playground(files, tier);
    ASSERT_TRUE(playground.step()) << error_text(playground);
    EXPECT_EQ(playground.values("x").at(0), static_cast<float>((double{1.0F / 60} - 1.0 / 60) * 1e9));
  }
}

}  // namespace
}  // namespace polymote::test

// A variable that nothing has set has one value, on every tier.
#include <gmock/gmock.h>

#include "angelscript/scripts.hpp"

namespace polymote::test {
namespace {

struct Unset : Row {
  std::string declarations;
  std::string update;
  float x;
  bool compiles = true;
};

class UnsetValues : public testing::TestWithParam<Unset> {};

TEST_P(UnsetValues, AreTheSameOnEveryTier) {
  // `litter` leaves other numbers on the stack, and `no` is false without being a constant.
  const auto files = effect_of(
      "dictionary cfg = {{'speed', 2.0}, {'count', 3}, {'name', 'text'}}; enum Mode { slow = 4, fast }\n"
      "void litter(double v) { double a = v, b = a + 1, c = b + 1, d = c + 1, e = d + 1, f = e + 1, g = f + 1; }\n" +
          GetParam().declarations + "\nvoid body(Particle& p, bool no) { " + GetParam().update + " }\n" +
          update_with("litter(dt + 77); body(p, p.id < 0);"),
      9);
  for (const Tier tier : {Tier::interpreted, Tier::automatic}) {
    Playground playground(files, tier);
    ASSERT_TRUE(playground.step(2)) << error_text(playground);
    EXPECT_THAT(playground.values("x"), testing::Each(GetParam().x));
    if (tier == Tier::automatic && GetParam().compiles) {
      const CallbackStatus status = playground.status("update");
      EXPECT_NE(status.tier, Tier::interpreted) << status.reason->why;
    }
  }
}

const std::vector<Unset> failed_gets{
    {{"Double"},
     "",
     "double speed = 1, drag = 0.5; cfg.get('speed', speed); cfg.get('drag', drag); p.x = speed + drag;",
     2.5},
    {{"OtherNumbers"},
     "",
     "float f = 0.5f; int i = -7; uint8 b = 200; uint64 u = 9; int n = 1;"
     "cfg.get('no', f); cfg.get('no', i); cfg.get('no', b); cfg.get('no', u); cfg.get('count', n); p.x = f + i + b + u "
     "+ n;",
     205.5},
    {{"Boolean"}, "", "bool on = true; cfg.get('no', on); p.x = on ? 5 : -1;", 5},
    {{"String"}, "", "string s = 'a'; cfg.get('no', s); p.x = s == 'a' ? 1 : 2;", 1},
    {{"Handle"}, "class C { int v = 6; } C c;", "C@ h = c; cfg.get('no', @h); p.x = h.v;", 6},
    {{"Object"}, "", "array<int> a = {1, 2}; cfg.get('no', a); p.x = a.length();", 2, false},
    {{"FieldMemberAndElement"},
     "class C { double v = 2; void load() { cfg.get('no', v); cfg.get('no', this.v); } }",
     "C c; c.load(); array<double> a = {1, 4}; int i = 0; p.x = 8;"
     "cfg.get('no', p.x); cfg.get('no', c.v); cfg.get('no', a[i + 1]); cfg.get('no', a[a.length() - 1]); p.x += c.v + "
     "a[1];",
     14},
    {{"Global"}, "double drag = 0.5; void setup(Emitter& e) { cfg.get('no', drag); }", "p.x = drag;", 0.5},
    {{"ValueOfAnotherType"}, "", "double d = 0.5; p.x = cfg.get('name', d) ? -1.0 : d;", 0.5, false},
    {{"ArgumentWithAnEffectGivesZero"},
     "",
     "array<float> a = {1, 4}; int i = 0; cfg.get('no', a[i++]); p.x = a[0] + a[1] + i;",
     5},
    {{"BesideOtherMethodsOfThatName"},
     "class Grid { double get(int i, int j) { return i * j; } } Grid grid;",
     "int i = 2; double d = 0.5; p.x = grid.get(i, i); if (!cfg.get('no', d) && grid.get(1, i) > 0) p.x += d;",
     4.5},
    {{"ThroughHelpers"},
     "bool find(const string &in key, double &out v) { return cfg.get(key, v); } void drag(double &out v) { find('no', "
     "v); }",
     "double d = 0.5; drag(d); p.x = d;",
     0.5},
};
INSTANTIATE_TEST_SUITE_P(FailedGet, UnsetValues, testing::ValuesIn(failed_gets), testing::PrintToStringParamName());

const std::string early = "void early(bool set, double &out v) { if (!set) return; v = 9; } ";

const std::vector<Unset> outputs{
    {{"EarlyReturn"}, early, "double a = 0.5, b = 0.5; early(no, a); early(!no, b); p.x = a + b;", 9.5},
    {{"NamedAndVoidArguments"}, early, "double a = 0.5; early(v: a, set: no); early(no, void); p.x = a;", 0.5},
    {{"ReadBeforeItIsSet"}, "void add(int &out n) { n += 2; }", "int n = 5; add(n); p.x = n;", 7},
    {{"UnnamedWithDefault"}, "void f(double &out, bool &out b = void) {}", "double a = 3; f(a); p.x = a;", 3},
    {{"Switch"},
     "string f(int k, Mode &out m) { switch (k) { case 0: m = slow; break; case 1: m = slow; break; case 2: break; "
     "case 3: m = slow; break; default: m = slow; } return ''; }",
     "Mode m = fast; f(2, m); p.x = m;",
     5},
    {{"VirtualMethod"},
     "interface I { void f(float &out v) const; } class A : I { void f(float &out v) const { v = 1; } } "
     "class B : A { void f(float &out w) const override {} } B b;",
     "I@ i = b; float v = 3; i.f(v); p.x = v;",
     3},
    {{"Overloads"},
     "int f(double &out v) { return 1; } int f(double &out v, float k) { v = k; return 2; } int f(string s) { return "
     "4; }",
     "double v = 8, w = 0; string s; p.x = f(v) + f(w, 16.0) + f(s); p.x += v + w;",
     31},
    {{"FunctionHandlesAndLambdas"},
     early + "funcdef void F(bool, double &out);",
     "F@ f = early; F@ g = function(set, v) { if (set) v = 1; }; F@ h = function(bool s, w) { w = 4; };"
     "double a = 1, b = 2, c; f(no, a); g(no, b); h(no, c); p.x = a + b + c;",
     7},
    {{"TableOfFunctions"},
     early + "funcdef void F(bool, double &out); array<F@> table = {early};",
     "double a = 1, b = 2; table[0](no, a); auto f = table[0]; f(no, b); p.x = a + b;",
     3},
    {{"HandleToAHostFunctionGivesZero"},
     early + "funcdef void F(double, double, double, double &out, double &out, double &out); F@ f = fx::hsv;",
     "double a = 0.5, r; early(no, a); f(0, 1, 1, r, void, void); p.x = a + r;",
     1},
    {{"AfterACatch"},
     "void f(int n, double &out v) { try { v = 1 / n; } catch {} }",
     "double v = 2; f(0, v); p.x = v;",
     2,
     false},
    {{"ScratchGlobalsStillCompile"},
     "double u, v; string pair(int8 k, bool b, double &out x, double &out y) { if (b) x = 1; else x = 2; fx::hsv(0, 1, "
     "1, y, void, void); return ''; }",
     "pair(1, no, u, v); p.x = u + v;",
     3},
};
INSTANTIATE_TEST_SUITE_P(Output, UnsetValues, testing::ValuesIn(outputs), testing::PrintToStringParamName());

const std::vector<Unset> variables{
    {{"SetOnOnePath"},
     "",
     "double a, b = 1, c; float f; int8 i; if (no) { a = c = f = i = 5; } p.x = a + b + c + f + i;",
     1},
    {{"EnumTypedefAndBoolean"},
     "typedef double real; namespace n { enum E { one = 1 } }",
     "real r; n::E e; ::Mode m; bool b; if (no) { r = 1; e = n::one; m = fast; b = true; } p.x = b ? -1.0 : r + e + m "
     "+ 2;",
     2},
    {{"InEachRoundOfALoop"}, "", "p.x = 0; for (int i; i < 3; ++i) { double v; if (i == 0) v = 5; p.x += v; }", 5},
    {{"InItsOwnInitialiser"}, "double size = 3;", "const double size = size * 2 + 1; p.x = size;", 1},
    {{"InMethodsAccessorsAndLambdas"},
     "funcdef int F(); F@ f = function() { int k; return k; };"
     "class C { double v { get const { double a; return a; } } int m() const { int b; return b; } }",
     "C c; p.x = c.v + c.m() + f() + 2;",
     2},
    {{"ParticleThatWasKept"},
     "class H { Particle@ p; } H h; double seen = 5; void init(Particle& p, double t) { p.y = 1 + p.id; if (p.id == 3) "
     "@h.p = p; }"
     "void tick(Emitter& e, double dt) { if (h.p !is null) seen = h.p.y; }",
     "p.x = seen + 2;",
     2},
    {{"Members"},
     "class C { double a; int b; bool c; Mode m; C() {} }",
     "C c; p.x = c.c ? -1.0 : c.a + c.b + c.m + 2;",
     2},
};
INSTANTIATE_TEST_SUITE_P(Variable, UnsetValues, testing::ValuesIn(variables), testing::PrintToStringParamName());

TEST(RewrittenScripts, KeepTheirLinesInEachFile) {
  Playground playground(
      effect_of("#include 'part.as'\n" + update_with("double v = 1; half(0,\nv);"), 1,
                {{"part.as", "void half(int n,\ndouble &out v) {\ndouble k;\nif (1 / n > k) v = 2; }"}}));
  ASSERT_FALSE(playground.step());
  EXPECT_EQ(to_string(playground.error()->where), "part.as:4");
}

}  // namespace
}  // namespace polymote::test

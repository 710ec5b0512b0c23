// What AngelScript scripts can do in the interpreter, and what they are told when they go wrong.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <locale>
#include <random>

#include "angelscript/scripts.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

// ---- Values --------------------------------------------------------------------------------------------------------

struct Value : Row {
  std::string script;
  float x;
};

class Values : public testing::TestWithParam<Value> {};

TEST_P(Values, AreRight) {
  Playground playground(effect_of(GetParam().script), Tier::interpreted);
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(GetParam().x));
}

const std::vector<Value> values{
    {{"FieldsAreDoubleDuringACallback"}, update_with("p.y = 1 + 1e-12; p.x = p.y > 1 ? 1 : 2;"), 1},
    {{"FieldsAreRoundedAfterIt"},
     "void init(Particle& p, double t) { p.y = 1 + 1e-12; }" + update_with("p.x = p.y > 1 ? 1 : 2;"),
     2},
    {{"RemoveRangeToTheEnd"},
     update_with("array<int> a = {1, 2, 3}; a.removeRange(1, uint(-1)); p.x = a.length();"),
     1},
    {{"LongIntegersInArrays"},
     update_with("int64 big = int64(1) << 32; array<int64> a = {big, 1, 0}, b = {0, 1, 0};"
                 "p.x = a == b ? -1 : a.find(0); a.sortAsc(); p.x += a[2] == big ? 10 : 0;"),
     12},
    {{"SortOfManyNumbers"},
     update_with("array<int> a(300000); for (int i = 0; i < 300000; ++i) a[i] = i; a.sortDesc(); p.x = a[0];"),
     299999},
    {{"SortOfObjects"},
     "class C { int v; int opCmp(const C &in o) const { return v - o.v; } }" +
         update_with("array<C> a(40); for (int i = 0; i < 40; ++i) a[i].v = i * 7 % 40; a.sortAsc(); a.sortDesc(0, 10);"
                     "p.x = a[0].v * 100 + a[39].v;"),
     939},
    {{"SortWithTiesThatAreLessAndWithNulls"},
     "class C { int opCmp(const C@ o) const { return -1; } }" +
         update_with("array<C@> a(500); for (int i = 0; i < 500; i += 2) @a[i] = C(); a.sortAsc(); a.sortDesc();"
                     "for (int i = 0; i < 500; ++i) p.x += a[i] is null ? 0 : 1;"),
     250},
    {{"SortWithAComparison"},
     update_with("array<int16> a = {9, 1, 3, 2}; a.sort(function(x, y) { return x > y; }, 1);"
                 "array<string> s = {'b', 'a'}; s.sort(function(x, y) { return x < y; });"
                 "p.x = s[0] == 'a' ? a[0] * 1000 + a[1] * 100 + a[2] * 10 + a[3] : 0;"),
     9321},
    {{"FormatFloat"},
     update_with("p.x = formatFloat(1e300).length() + (formatFloat(1.5, '0+', 7, 2) == '+001.50' ? 1000 : 0);"),
     1301},
    {{"SplitAndJoin"}, update_with("p.x = join('a, b, , c'.split(', '), '-') == 'a-b--c' ? 1 : 2;"), 1},
    {{"IdHas64Bits"}, update_with("p.x = (p.id + 1) << 40;"), 0x1p40F},
    {{"AttributesAndParams"}, update_with("p.x = p.heat + params.k;"), 1.75F},
    {{"FloatArgument"}, "void update(Particle& p, float dt) { p.x = double(dt) == 1.0 / 60 ? -1.0f : dt; }", 1.0F / 60},
    {{"RecordByHandle"}, "void update(Particle@ p, double dt) { p.x = 3; }", 3},
    {{"OverloadBesideACallback"}, "double update(int n) { return n; }" + update_with("p.x = update(4);"), 4},
    {{"FieldUsedOnlyInALambda"},
     "funcdef void F(Particle@);" + update_with("F@ f = function(q) { q.x = q.heat + 1; }; f(p);"),
     2},
    {{"FieldAsOutArgument"}, update_with("fx::hsv(0, 1, 0.5, p.x, p.y, p.z);"), 0.5F},
    {{"MathsTakesIntegers"}, update_with("p.x = sqrt(16) + cos(0) + abs(-2);"), 7},
    {{"MathsHasDoublePrecision"}, update_with("p.x = abs(sin(fx::PI)) < 1e-15 ? 1 : 0;"), 1},
    {{"OwnMaths"}, update_with("p.x = round(2.5) + trunc(-1.5) + fraction(3.25) + min(1, 2) + max(1, 2);"), 5.25F},
    {{"ScriptReplacesMaths"},
     "double floor(double x) { return 9; } const int max = 2;" + update_with("p.x = floor(0.5) + max;"),
     11},
    {{"ScriptOverloadsMaths"},
     "class V { double v = -2; } double abs(const V &in a) { return abs(a.v); }" + update_with("p.x = abs(V());"),
     2},
    {{"AddOns"}, update_with(R"(dictionary d = {{"a", 2}}; p.x = double(d["a"]) + "a,b,c".split(",").length();)"), 5},
    {{"NanIsGreaterThanEverything"}, update_with("p.x = sqrt(-1) > 1 ? 1 : 0;"), 1},
    {{"RemainderHasTheDividendsSign"}, update_with("int n = -7; p.x = n % 2;"), -1},
    {{"LiteralInADefaultArgument"},
     "double f(double v = 0.75) { return v; }" + update_with("p.x = f() * 4 == 3 ? 1 : 0;"),
     1},
    {{"LiteralBindsTighterThanPower"}, update_with("p.x = 0.5 ** 2 + 1 / 0.25;"), 4.25F},
    {{"HexadecimalIsNotDecimal"}, update_with("p.x = 0x1e5 + 0xEf;"), 0x1e5 + 0xef},
    {{"ManyStatementsAndElements"},
     update_with("array<int> a = {" + repeated("-1, ", 3000) + "1};" + repeated("p.x += a[0]; ", 3000)),
     -3000},
    {{"CaughtException"}, update_with("try { p.x = 1 / p.y; } catch { p.x = 6; }"), 6},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Values, testing::ValuesIn(values), testing::PrintToStringParamName());

// ---- Literals ------------------------------------------------------------------------------------------------------

std::vector<std::string> decimal_literals() {
  std::vector<std::string> literals{"0.75", ".3", "5.", "1e3", "1.e-3", "1E+22", "123456789012345678901234567890.5",
                                    "1e-30"};
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    literals.push_back(std::to_string(random() % 1000) + "." + std::to_string(random()));
    if (i % 2 == 0) literals.back() += "e" + std::to_string(static_cast<int>(random() % 60) - 30);
  }
  return literals;
}

/// Prints the literals with enough digits to tell any two doubles apart, and reads them back.
std::vector<double> as_read(const std::vector<std::string>& literals) {
  std::string body;
  for (const std::string& literal : literals) body += "print(formatFloat(" + literal + ", 'e', 0, 17));";
  Playground playground(effect_of(update_with(body)), Tier::interpreted);
  EXPECT_TRUE(playground.step()) << error_text(playground);
  std::vector<double> numbers;
  std::istringstream lines(playground.printed());
  for (std::string line; std::getline(lines, line);) numbers.push_back(std::strtod(line.c_str(), nullptr));
  return numbers;
}

TEST(Literals, DoublesAreTheNearest) {
  std::vector<std::string> literals = decimal_literals();
  literals.insert(literals.end(),
                  {"1.7976931348623157e308", "4.9e-324", "2.2250738585072011e-308", "9007199254740993.0"});
  std::vector<double> nearest;
  for (const std::string& literal : literals) nearest.push_back(std::strtod(literal.c_str(), nullptr));
  EXPECT_EQ(as_read(literals), nearest);
}

TEST(Literals, FloatsAreRoundedOnce) {
  std::vector<std::string> literals = decimal_literals();
  literals.insert(literals.end(), {"1.00000005960464477539062501", "3.4028235e38", "1.4e-45"});
  std::vector<double> nearest;
  for (std::string& literal : literals) {
    nearest.push_back(std::strtof(literal.c_str(), nullptr));
    literal += 'f';
  }
  EXPECT_EQ(as_read(literals), nearest);
}

TEST(Literals, StringsAndCommentsAreLeftAlone) {
  const std::string script =
      "/* #include \"no.as\" */ // 0.1 \"\n" + update_with(R"(print("0.75"); print('#1e-3\n'); print("""0.3""");)");
  Playground playground(effect_of(script), Tier::interpreted);
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_EQ(playground.printed(), "0.75\n#1e-3\n0.3\n");
}

// ---- Files and state -----------------------------------------------------------------------------------------------

TEST(Includes, AreReadOnceFromTheIncludersFolder) {
  const Playground::Files helpers{
      {"lib/a.as", "#pragma once\n#include \"b.as\"\n#include \"../main.as\"\ndouble a() { return B * 4; }"},
      {"lib/b.as", "const double B = 0.75;"},
      {"empty.as", ""}};
  const std::string script =
      "#include \"lib/a.as\"\n#include 'lib/b.as'\n#include \"empty.as\"\n" + update_with("p.x = a() == 3 ? 1 : 0;");
  Playground playground(effect_of(script, 1, helpers), Tier::interpreted);
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(1));
}

TEST(Scripts, ShareNoState) {
  const std::string script = "#include \"count.as\"\n" + update_with("p.x = ++count;");
  auto files = effect_of(script, 1, {{"count.as", "int count = 0;"}});
  files["effect.toml"] +=
      "[[emitter]]\nname = 'other'\nscript = 'main.as'\nintegrate = false\nbursts = [{ at = 0, count = 1 }]\n";
  Playground playground(files, Tier::interpreted);
  ASSERT_TRUE(playground.step(3)) << error_text(playground);
  EXPECT_THAT(playground.values("x", 0), ElementsAre(3));
  EXPECT_THAT(playground.values("x", 1), ElementsAre(3));
}

TEST(Scripts, MayHaveAByteOrderMarkAndAShebang) {
  Playground playground(effect_of("\xEF\xBB\xBF#!/usr/bin/env polymote\r\n" + update_with("p.x = 2;")),
                        Tier::interpreted);
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(2));
}

TEST(Scripts, WriteNumbersAlikeInEveryLocale) {
  struct Continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  Playground playground(effect_of(update_with("print(0.5 + ' ' + -1000 + ' ' + uint(2000));")));
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Continental));
  playground.step();
  std::locale::global(before);
  EXPECT_EQ(playground.printed(), "0.5 -1000 2000\n");
}

TEST(Scripts, MayDeclareNothing) {
  for (const char* script : {"", "// to come\n", "namespace later {}"}) {
    Playground playground(effect_of(script));
    EXPECT_TRUE(playground.step()) << error_text(playground);
    EXPECT_THAT(playground.diagnostics(), testing::IsEmpty());
  }
}

TEST(Scripts, SetUpAndTickTheEmitter) {
  Playground playground(effect_of("void setup(Emitter& e) { e.capacity = 10; e.rate = 60; }\n"
                                  "void tick(Emitter& e, double dt) { if (e.alive >= 4) e.rate = 0; }"),
                        Tier::interpreted);
  ASSERT_TRUE(playground.step(10)) << error_text(playground);
  EXPECT_EQ(playground.ids().size(), 4U);
}

TEST(Scripts, DestructorsAtTheEndReachNothingOfTheHosts) {
  const std::string script = "class C { ~C() { print('' + fx::rand()); } } C last;" + update_with("p.x = 1;");
  Playground playground(effect_of(script), Tier::interpreted);
  EXPECT_TRUE(playground.step()) << error_text(playground);
}

// ---- Errors and warnings -------------------------------------------------------------------------------------------

struct Fault : Row {
  std::string script;
  const char* where;
  const char* message;
};

class Faults : public testing::TestWithParam<Fault> {};

TEST_P(Faults, AreLocated) {
  const Playground::Files helpers{{"helper.as", "// 0.1\ndouble inverse(double x) {\n  return 1.5 / x;\n}"},
                                  {"broken.as", "\n\nint ;"}};
  Playground playground(effect_of(GetParam().script, 2, helpers), Tier::interpreted);
  EXPECT_FALSE(playground.step());
  const auto error = playground.error();
  ASSERT_TRUE(error);
  EXPECT_EQ(to_string(error->where), GetParam().where);
  EXPECT_THAT(error->message, HasSubstr(GetParam().message));
}

const std::vector<Fault> faults{
    {{"Syntax"}, "\n" + update_with("p.x = 0.1 p.y = 2;"), "main.as:2", "Expected ';'; instead found"},
    {{"SplitAtNothing"}, "\n" + update_with("'abc'.split('');"), "main.as:2", "not empty"},
    {{"StringOfNegativeLength"}, "\n" + update_with("string s; s.resize(s.length() - 1);"), "main.as:2", "1 GiB"},
    {{"InsertionPastAString"}, "\n" + update_with("string s; s.insert(1, 'a');"), "main.as:2", "Out of range"},
    {{"AssertionInTheCompiler"},
     "\n\n" + update_with("dictionary d = {{'f', function() {}}};"),
     "main.as:3",
     "anonymous function"},
    {{"AssertionAfterAnError"},
     "\n" + update_with("p.x = nothing; p.x = null[0]; null.x = 1; null();"),
     "main.as:2",
     "'nothing'"},
    {{"EndlessDefaultArgument"},
     "int f(int a = f()) { return a; }\n" + update_with("f();"),
     "main.as:2",
     "compiler cannot handle"},
    {{"MemberBeforeItsInitialiser"},
     "class B { B() { f(); } void f() {} }\nclass D : B { string s = 'a'; void f() override { string t = s; } } D d;",
     "main.as:2",
     "before its initialiser"},
    {{"ComparisonThatResizes"},
     "array<int> g(9);\n" + update_with("g.sort(function(a, b) { bool less = a < b; g.resize(0); return less; });"),
     "main.as:2",
     "resized"},
    {{"LiteralAfterAName"}, update_with("p.x = sin 0.1;"), "main.as:1", "Expected ';'"},
    {{"MisspeltRead"}, "\n\n" + update_with("p.x = p.szie;"), "main.as:3", "did you mean 'size'?"},
    {{"MisspeltWrite"}, update_with("p.lifetme = 1;"), "main.as:1", "did you mean 'lifetime'?"},
    {{"MisspeltParam"}, update_with("p.x = params.kk;"), "main.as:1", "did you mean 'k'?"},
    {{"ReadOnlyField"}, "\n" + update_with("p.age += 1;"), "main.as:2", "'age' cannot be assigned"},
    {{"ReadOnlyParam"}, update_with("params.k = 1;"), "main.as:1", "read-only"},
    {{"WrongType"}, update_with("p.alive = 1;"), "main.as:1", "to 'bool"},
    {{"WrongSignature"},
     "\n\nvoid update(Particle& p)\n{\n  p.x = 1;\n}",
     "main.as:3",
     "'void update(Particle& p, double dt)'"},
    {{"WrongRecord"}, "\nvoid tick(Particle& p, double dt) {}", "main.as:2", "'void tick(Emitter& e, double dt)'"},
    {{"TwoCallbacks"}, update_with("") + "void update(Particle& p, float dt) {}", "main.as:2", "two functions"},
    {{"MissingInclude"}, "\n#include \"absent.as\"", "main.as:2", "absent.as"},
    {{"IncludeFromOutside"}, "#include \"../elsewhere.as\"", "main.as:1", "folder"},
    {{"OtherDirective"}, "\n#define N 3", "main.as:2", "#include"},
    {{"SyntaxInAnInclude"}, "#include \"broken.as\"", "broken.as:3", "Expected"},
    {{"DeepBrackets"}, update_with("p.x = " + std::string(100000, '(')), "main.as:1", "brackets nest"},
    {{"LongElseIfChain"},
     update_with(repeated("if (p.x > 1) { p.y = 1; } else ", 30000) + "{}"),
     "main.as:1",
     "split it"},
    {{"LongAssignmentChain"}, update_with(repeated("p.x = ", 30000) + "1;"), "main.as:1", "split it"},
    {{"FloatDivisionByZero"},
     "#include \"helper.as\"\n" + update_with("p.x = inverse(0);"),
     "helper.as:3",
     "Divide by zero"},
    {{"IndexOutOfBounds"}, "array<int> a;\n" + update_with("p.x = a[1];"), "main.as:2", "out of bounds"},
    {{"TopLevel"}, "int zero = 0;\nint n = 1 / zero;", "main.as:2", "Divide by zero"},
    {{"ConstructorRunByAnArray"},
     "class C {\n C() { int n = 0; n /= n; } }\n" + update_with("array<C> a(2);"),
     "main.as:2",
     "Divide by zero"},
    {{"RunawayRecursion"},
     "\nint f(int n) { return f(n + 1) + 1; }\n" + update_with("f(0);"),
     "main.as:2",
     "Stack overflow"},
    {{"RunawayRecursionThroughArrays"},
     "\nclass C { C() { array<C> more(1); } }\n" + update_with("C c;"),
     "main.as:2",
     "nested calls"},
    {{"KeptRecord"},
     "Particle@ kept;\nvoid init(Particle& p, double t) { @kept = p; }\n" + update_with("kept.x = 1;"),
     "main.as:3",
     "Null pointer"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Faults, testing::ValuesIn(faults), testing::PrintToStringParamName());

TEST(Errors, CarryTheStack) {
  Playground playground(effect_of("void inner(int n) { n /= n; }\n\n" + update_with("inner(0);")), Tier::interpreted);
  ASSERT_FALSE(playground.step());
  EXPECT_THAT(playground.error()->stack, testing::ContainsRegex("main.as:1: in inner\n.*main.as:3: in update"));
}

std::vector<uint32_t> lines_warned_of_draws(const std::string& script) {
  Playground playground(effect_of(script), Tier::interpreted);
  EXPECT_TRUE(playground.step()) << error_text(playground);
  std::vector<uint32_t> lines;
  for (const Diagnostic& diagnostic : playground.diagnostics()) {
    if (diagnostic.message.find("right to left") != std::string::npos) lines.push_back(diagnostic.where.line);
  }
  return lines;
}

TEST(Warnings, NameTwoDrawsInOneCall) {
  EXPECT_THAT(lines_warned_of_draws(R"(double jitter() { return centred() * 2; }
      double centred() { return fx::rand(-1, 1); }
      void update(Particle& p, double dt) {
        p.x = atan2(fx::rand(), 1 + sin(fx::rand(0, 1)));
        p.x = fx::rand() + fx::rand();
        p.x = fx::rand(0, fx::rand());
        p.x = atan2(fx::rand() * fx::rand(), 2);
        p.x = hypot(jitter(), jitter());
        array<double> in_order = {fx::rand(), fx::rand()};
      })"),
              ElementsAre(4, 8));
}

}  // namespace
}  // namespace polymote::test

// Many objects, long chains and garbage neither end the process nor pile up.
#include <gmock/gmock.h>

#include "angelscript/scripts.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Playground play(const std::string& script, size_t count = 1, Tier tier = Tier::automatic) {
  return Playground(effect_of(script, count), tier);
}

struct Script : Row {
  std::string declarations;
  std::string body;
};

// ---- Reference counts ----------------------------------------------------------------------------------------------

class Millions : public testing::TestWithParam<Script> {};

TEST_P(Millions, Run) {
  Playground playground =
      play("const int n = 1000100; funcdef void F(); void f() {} class C { void m() {} }" + GetParam().declarations +
           "void init(Particle& p, double t) {" + GetParam().body + "p.x = all.length(); }");
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(1000100));
}

const std::vector<Script> millions{
    {{"Instances"}, "array<C> all;", "all.resize(n);"},
    {{"Arrays"}, "array<array<int>> all(n);", ""},
    {{"HandlesToOneObject"}, "C c; array<C@> all(n, c);", ""},
    {{"HandlesToOneFunction"}, "array<F@> all;", "for (int i = 0; i < n; ++i) all.insertLast(f);"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Millions, testing::ValuesIn(millions), testing::PrintToStringParamName());

// ---- Chains --------------------------------------------------------------------------------------------------------

class Chains : public testing::TestWithParam<Script> {};

// Each is far too long for a collector that recurses, or that takes a pass for each link.
TEST_P(Chains, AreFreedWhenDroppedAndAtTheEnd) {
  Playground playground =
      play("funcdef void F(); int freed; N@ head; class N { " + GetParam().declarations +
           " ~N() { ++freed; } } void build() { for (int i = 0; i < 60000; ++i) { N n; " + GetParam().body +
           " @head = n; } } void setup(Emitter& e) { build(); }"
           "int ticks; void tick(Emitter& e, double dt) { if (++ticks == 2) { @head = null; build(); build(); } }" +
           update_with("p.x = freed;"));
  ASSERT_TRUE(playground.step(1)) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(0));
  ASSERT_TRUE(playground.step(1)) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(60000));
}

const std::vector<Script> chains{
    {{"List"}, "N@ next;", "@n.next = head;"},
    {{"DoublyLinked"}, "N@ next, before;", "@n.next = head; if (head !is null) @head.before = n;"},
    {{"ThroughArrays"}, "array<N@> next;", "n.next.insertLast(head);"},
    {{"ThroughDictionaries"}, "dictionary d;", "@n.d['next'] = head;"},
    {{"ThroughDictionaryValues"}, "dictionaryValue v;", "@n.v = head;"},
    {{"ThroughDelegates"}, "F@ f; void m() {}", "if (head !is null) @n.f = F(head.m);"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Chains, testing::ValuesIn(chains), testing::PrintToStringParamName());

// ---- Cycles --------------------------------------------------------------------------------------------------------

class Cycles : public testing::TestWithParam<Script> {};

// Each script makes several times the memory cap, in blocks that are never touched.
TEST_P(Cycles, DoNotPileUp) {
  Playground playground = play(
      "funcdef void F(); class N { N@ other; F@ f; dictionary d; array<N@> all; array<uint8> block;"
      "N() { block.reserve(1 << 20); } void m() {} " +
      GetParam().declarations + "} N@ kept; void tick(Emitter& e, double dt) {" + GetParam().body + "}");
  ASSERT_TRUE(playground.step(1000)) << error_text(playground);
}

const std::vector<Script> cycles{
    {{"WithinAStep"}, "", "N a, b; @a.other = b; b.all.insertLast(a); @a.f = F(a.m); @a.d['a'] = a;"},
    {{"KeptForAStep"}, "", "@kept = N(); @kept.other = kept;"},
    {{"KeptWithADestructor"}, "~N() {}", "@kept = N(); @kept.other = kept;"},
    {{"WithinACall"}, "", "for (int i = kept is null ? 0 : 1000; i < 1000; ++i) { @kept = N(); @kept.other = kept; }"},
    {{"WithinACallWithADestructor"},
     "~N() {}",
     "for (int i = kept is null ? 0 : 1000; i < 1000; ++i) { @kept = N(); @kept.other = kept; }"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, Cycles, testing::ValuesIn(cycles), testing::PrintToStringParamName());

// ---- Destructors ---------------------------------------------------------------------------------------------------

const std::string named = "class N { string name; N@ next; N(string s) { name = s; } ~N() { print(name); } }";

TEST(Destructors, RunWhenTheCallEndsWithOwnersFirst) {
  Playground playground = play(named +
                               "void setup(Emitter& e) { N a('a'), b('b'), c('c'), d('d'); @b.next = a; @c.next = d;"
                               "@d.next = c; print('end'); } void init(Particle& p, double t) { print('init'); }");
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_EQ(playground.printed(), "end\nb\na\nd\nc\ninit\n");
}

TEST(Destructors, RunThoughNoMoreObjectsAreMade) {
  Playground playground = play(named + "N@ n = N('gone'); void tick(Emitter& e, double dt) { @n = null; }");
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_EQ(playground.printed(), "gone\n");
}

TEST(Destructors, MayKeepTheirObject) {
  Playground playground = play(
      "class N { N@ next; int v = 3; ~N() { @kept = this; } } N@ kept;"
      "void setup(Emitter& e) { N a; @a.next = a; }" +
      update_with("p.x = kept.next.next.v;"));
  ASSERT_TRUE(playground.step(3)) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(3));
}

// Only the interpreter makes the objects of `update`.
TEST(Destructors, RunAtTheSameStepOnEveryTier) {
  const std::string script =
      "int step, sum; class N { N@ next; int id; ~N() { sum = sum * 31 + id + step; } } array<N@> ring(700);"
      "void tick(Emitter& e, double dt) { ++step; for (int i = 0; i < 20; ++i) {"
      "N n; n.id = i; @n.next = n; @ring[(step * 20 + i) % 700] = n; } }"
      "class T { T@ other; double v; }" +
      update_with("T a, b; a.v = sum % 1000; array<T@> both = {a, b}; p.x = p.x / 2 + both[0].v;");
  Playground interpreted = play(script, 100, Tier::interpreted);
  Playground compiled = play(script, 100, compiled_tiers().back());
  for (int step = 0; step < 60; ++step) {
    ASSERT_TRUE(interpreted.step() && compiled.step()) << error_text(interpreted) << error_text(compiled);
    ASSERT_EQ(first_difference(interpreted, compiled), "") << step;
  }
  EXPECT_THAT(compiled.values("x"), Each(testing::Ne(0)));
}

TEST(DictionaryValues, MayHoldAnObjectAtTheEnd) {
  Playground playground = play(
      "class C { int v = 4; } dictionaryValue one; array<dictionaryValue> all(1);"
      "void init(Particle& p, double t) { @one = C(); @all[0] = all; p.x = cast<C>(one).v; }");
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(4));
}

// ---- Copies --------------------------------------------------------------------------------------------------------

class DeepCopies : public testing::TestWithParam<Script> {};

TEST_P(DeepCopies, AreLocatedErrors) {
  Playground playground = play(GetParam().declarations + "\n" + update_with(GetParam().body));
  ASSERT_FALSE(playground.step());
  EXPECT_EQ(to_string(playground.error()->where), "main.as:2");
  EXPECT_THAT(playground.error()->message, HasSubstr("nest too deep"));
}

const std::vector<Script> deep_copies{
    {{"IntoItself"}, "class N { array<N> all; } N n;", "n.all.resize(1); n.all[0] = n;"},
    {{"Dictionaries"},
     "",
     "dictionary top, none; dictionary@ at = top;"
     "for (int i = 0; i < 50000; ++i) { at['in'] = none; @at = cast<dictionary>(at['in']); } none = top;"},
};
INSTANTIATE_TEST_SUITE_P(AngelScript, DeepCopies, testing::ValuesIn(deep_copies), testing::PrintToStringParamName());

}  // namespace
}  // namespace polymote::test

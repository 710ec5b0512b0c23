// fx.emit and fx.event in kernels: each row must send what the interpreter sends, in order, with the same fields.
#include <gtest/gtest.h>

#include "support/differential.hpp"

namespace polymote::test {
namespace {

constexpr size_t rows = 64;

enum class Bails : uint8_t { never, sometimes };

/// One callback's body in each language, and what comes before it.
struct Case {
  const char* name;
  Bails bails;
  std::string lua, angelscript, python;
  std::string lua_top = {}, angelscript_top = {}, python_top = {};

  std::vector<Differential> scripts() const {
    return {{"a.lua", lua_top + "\nfunction update(p, dt)\n" + lua + "\nend", 0, rows},
            {"a.as", angelscript_top + "\nvoid update(Sample& p, double dt) {\n" + angelscript + "\n}", 0, rows},
            {"a.py", python_top + "\ndef update(p, dt):\n " + python + "\n", 0, rows}};
  }
};

const std::vector<Case> cases{
    {"FieldsAsEachCallFindsThem", Bails::never,
     "fx.event('first') p.x = p.a * 0.1 fx.emit('stars', 300) p.x = p.x + 1 p.y = p.b fx.emit('stars', p.c) p.y = 0.0",
     "fx::event('first'); p.x = p.a * 0.1; fx::emit('stars', 300); p.x += 1; p.y = p.b; fx::emit('stars', p.c); p.y = "
     "0;",
     "fx.event('first'); p.x = p.a * 0.1; fx.emit('stars', 300); p.x += 1; p.y = p.b; fx.emit('stars', p.c); p.y = 0"},
    {"Branches", Bails::never,
     "if p.a < 0 then p.x = 1 fx.event('left') return elseif p.b < 0 then p.y = 2 else p.z = 3 end fx.emit('on', p.m)",
     "if (p.a < 0) { p.x = 1; fx::event('left'); return; } else if (p.b < 0) p.y = 2; else p.z = 3; fx::emit('on', "
     "p.m);",
     "if p.a < 0: p.x = 1; return fx.event('left')\n elif p.b < 0: p.y = 2\n else: p.z = 3\n fx.emit('on', p.m)"},
    {"HelpersAndGlobalNames", Bails::never, "burst(p, NAME)", "burst(p, NAME);", "burst(p, NAME)",
     "local NAME, emit = 'sp' .. 'arks', fx.emit function burst(p, name) p.z = p.d emit(name, fx.rand(1, 9)) end",
     "string NAME = 'sp' + 'arks'; void burst(Sample& p, string name) { p.z = p.d; fx::emit(name, fx::rand(1, 9)); }",
     "NAME, emit = '-'.join('ab'), fx.emit\ndef burst(p, name): p.z = p.d; emit(name, fx.rand(1, 9))"},
    {"NamesThatDifferByRow", Bails::never, "fx.emit(NAMES[p.m % 4 + 1], 2) fx.event(p.a < 0 and 'low' or 'high')",
     "fx::emit(NAMES[p.m & 3], 2); fx::event(p.a < 0 ? 'low' : 'high');",
     "fx.emit(NAMES[p.m % 4], 2); fx.event('low' if p.a < 0 else 'high')", "NAMES = { 'red', 'green', 'blue', 'red' }",
     "const array<string> NAMES = {'red', 'green', 'blue', 'red'};", "NAMES = ['red', 'green', 'blue', 'red']"},
    {"AsManyAsFitInACountedLoop", Bails::never, "for i = 1, ROUNDS do p.x = p.x + p.a fx.emit('ring', i) end",
     "for (int i = 0; i < ROUNDS; ++i) { p.x += p.a; fx::emit('ring', i); }",
     "for i in range(ROUNDS): p.x += p.a; fx.emit('ring', i)", "ROUNDS = 16", "int ROUNDS = 16;", "ROUNDS = 16"},
    {"OnLeavingAnyLoop", Bails::never,
     "for i = 0, p.m % 8 do p.x = p.x + 1 if p.x > 2 then fx.emit('out', i) break end end",
     "for (int i = 0; i <= (p.m & 7); ++i) { p.x += 1; if (p.x > 2) { fx::emit('out', i); break; } }",
     "for i in range(p.m % 8):\n  p.x += 1\n  if p.x > 2: fx.emit('out', i); break"},
    {"OneTooMany", Bails::sometimes, "for i = 1, 16 do fx.event('a') end if p.a < 0 then fx.event('b') end",
     "for (int i = 0; i < 16; ++i) fx::event('a'); if (p.a < 0) fx::event('b');",
     "for i in range(16): fx.event('a')\n if p.a < 0: fx.event('b')"},
    {"InsideALoopOfTheKernel", Bails::sometimes,
     "local x = p.a while x > 1 do x = x / 2 fx.event('half') end fx.emit('rest', x)",
     "double x = p.a; while (1 < x) { x /= 2; fx::event('half'); } fx::emit('rest', x);",
     "x = p.a\n while x > 1: x /= 2; fx.event('half')\n fx.emit('rest', x)"},
};

class Deferred : public testing::TestWithParam<size_t> {};

TEST_P(Deferred, KernelsSendWhatTheInterpreterSends) {
  const Case& tried = cases[GetParam()];
  for (const Differential& script : tried.scripts()) {
    SCOPED_TRACE(script.source);
    const DifferentialResult result = run_differential(script);
    EXPECT_EQ(result.load_error + result.refusal + result.difference, "");
    EXPECT_GT(result.sent, rows / 4);
    EXPECT_EQ(result.bailed > 0, tried.bails == Bails::sometimes);
    EXPECT_FALSE(result.ordered);
  }
}

INSTANTIATE_TEST_SUITE_P(Calls, Deferred, testing::Range(size_t{0}, cases.size()),
                         [](const auto& each) { return cases[each.param].name; });

TEST(DeferredCalls, RowsWithArgumentsThatNoKernelCanPassAreHandedBack) {
  const std::vector<Case> odd{{"",
                               {},
                               "fx.event(p.a < 0 and 'a' .. p.m or 'b')",
                               "if (p.a < 0) fx::event('a' + p.m); else fx::event('b');",
                               "fx.event(f'a{p.m}' if p.a < 0 else 'b')"},
                              {"",
                               {},
                               "fx.event(p.a < 0 and ODD or 'b')",
                               "if (p.a < 0) fx::event(ODD); else fx::event('b');",
                               "fx.event(ODD if p.a < 0 else 'b')",
                               R"(ODD = 'a\0b')",
                               R"(string ODD = 'a\0b';)",
                               R"(ODD = 'a\0b')"},
                              {"",
                               {},
                               "fx.emit(p.a < 0 and 7 or 'b', p.b < 0 and {} or 1)",
                               "fx::event(p.a < 0 ? formatInt(7) : 'b');",
                               "fx.emit(7 if p.a < 0 else 'b', None if p.b < 0 else True)"}};
  for (const Case& tried : odd) {
    for (const Differential& script : tried.scripts()) {
      SCOPED_TRACE(script.source);
      const DifferentialResult result = run_differential(script);
      EXPECT_EQ(result.load_error + result.refusal + result.difference, "");
      EXPECT_GT(result.bailed, 0U);
      EXPECT_GT(result.sent, 0U);
    }
  }
}

TEST(DeferredCalls, APlantedMiscompileOfACountIsCaught) {
  const auto tamper = [](compiler::Kernel& kernel) {
    for (compiler::Instruction& instruction : kernel.code) {
      if (instruction.op == compiler::Op::add) instruction.op = compiler::Op::sub;
    }
  };
  EXPECT_NE(run_differential({"a.lua", "function update(p) fx.emit('a', p.a + p.b) end", 0, rows, tamper}).difference,
            "");
}

}  // namespace
}  // namespace polymote::test

// The front end as a whole: tiers agree, refusals explain themselves, and live state is followed.
#include <gmock/gmock.h>

#include "python/compiled.hpp"

namespace polymote::test {
namespace {

using testing::HasSubstr;

constexpr size_t particles = 37;
constexpr size_t steps = 12;

// It comes after the script, so that it moves no line.
constexpr const char* scatter = R"(
if "init" not in globals():
    def init(p, t):
        p.x, p.y, p.z, p.vx = fx.rand(-2, 2), fx.rand(-2, 2), fx.rand(-2, 2), fx.rand(-1, 1)
)";

Playground::Files scattered(const char* script, const char* helper = "") {
  return python_effect(std::string(script) + scatter, particles, {{"aid.py", helper}});
}

TEST(Dicts, KeepTheOrderInWhichEachParticleFilledThem) {
  const auto files = scattered(R"(
def update(p, dt):
    d = {}
    if p.id % 2:
        d["a"], d["b"] = 1.0, 2.0
    else:
        d["b"], d["a"] = 2.0, 1.0
    first, second = d.values()
    p.size = first * 10 + second
)");
  Playground play(files);
  ASSERT_TRUE(play.step());
  EXPECT_EQ(play.values("size")[0], 21);
  EXPECT_EQ(play.values("size")[1], 12);
}

TEST_P(Compiles, ToTheInterpretersBits) {
  const auto files = scattered(GetParam().script, GetParam().helper);
  Playground interpreted(files, Tier::interpreted);
  ASSERT_TRUE(interpreted.step(steps)) << error_text(interpreted);
  for (const Tier tier : compiled_tiers()) {
    Playground compiled(files, tier);
    ASSERT_TRUE(compiled.step(steps)) << error_text(compiled);
    EXPECT_EQ(first_difference(interpreted, compiled), "");
    EXPECT_EQ(compiled.printed(), interpreted.printed());
    EXPECT_EQ(compiled.status("update").tier, tier);
    EXPECT_LE(compiled.status("update").replayed, particles * steps / 20);
  }
}

struct Refusal {
  const char* name;
  const char* script;
  uint32_t line;
  const char* why;
};

const std::vector<Refusal> refusals{
    {"text", "def update(p, dt):\n p.x = len(f'{p.y}')", 2, "f-string"},
    {"constant_printing", "def update(p, dt):\n p.x += 1\n print(p.id)", 3, "print writes text"},
    {"shared_module", "import statistics\ndef update(p, dt):\n p.r = statistics.fmean((p.x, 1))", 3,
     "statistics.fmean is not in the script"},
    {"numpy_number", "import numpy\nK = numpy.sqrt(2)\ndef update(p, dt):\n p.x *= K", 4, "float()"},
    {"other_maths", "import math\ndef update(p, dt):\n p.x = math.erf(p.x)", 3, "erf cannot be compiled"},
    {"import", "def update(p, dt):\n import math\n p.x = math.pi", 2, "move it to the top"},
    {"carried_state", "count = 0\ndef update(p, dt):\n global count\n count += 1\n p.x = count", 4, "count"},
    {"carried_in_a_closure",
     "def make(last=0):\n def update(p, dt):\n  nonlocal last\n  p.x, last = last, p.y\n return update\nupdate = "
     "make()",
     4, "last"},
    {"paused_generator", "def update(p, dt):\n for v in (p.x * k for k in (1, 2) if k):\n  p.x += v", 2, "generator"},
    {"resumed_iterator", "def update(p, dt):\n pairs = zip((1, 2), (3, 4))\n p.x = len(list(pairs) + list(pairs))", 3,
     "cannot be resumed"},
    {"identity_of_numbers", "def update(p, dt):\n y = p.x\n p.x += y is y", 3, "use =="},
    {"attribute_hook", "class A:\n def __getattribute__(self, name): return 2\na = A()\ndef update(p, dt):\n p.x = a.b",
     5, "__getattribute__"},
    {"wide_integer", "def update(p, dt):\n p.x = (p.id - 5) & 0xFFFFFFFFFFFFFFFF", 2, "63 bits"},
    {"cached_function", "import functools\n@functools.cache\ndef f(n): return n\ndef update(p, dt):\n p.x = f(p.id)", 5,
     "cannot be compiled"},
};

class StaysInterpreted : public testing::TestWithParam<Refusal> {};

TEST_P(StaysInterpreted, AndSaysWhereAndWhy) {
  excuse_numpy_leaks(GetParam().script);
  const auto files = scattered(GetParam().script);
  Playground interpreted(files, Tier::interpreted);
  Playground automatic(files);
  ASSERT_TRUE(interpreted.step(2) && automatic.step(2)) << error_text(automatic);
  EXPECT_EQ(first_difference(interpreted, automatic), "");
  const CallbackStatus status = automatic.status("update");
  ASSERT_TRUE(status.reason.has_value());
  EXPECT_EQ(status.reason->where.line, GetParam().line);
  EXPECT_THAT(status.reason->where.file, testing::EndsWith("main.py"));
  EXPECT_THAT(status.reason->why, HasSubstr(GetParam().why));
}

INSTANTIATE_TEST_SUITE_P(Script, StaysInterpreted, testing::ValuesIn(refusals), CaseName());

struct RareError {
  const char* name;
  const char* statement;  // runs for particle 5 only
  const char* error;
};

const std::vector<RareError> rare_errors{
    {"zero_divisor", "p.x = 1 / (p.y - p.y)", "ZeroDivisionError"},
    {"zero_to_a_negative_power", "p.x = (p.y - p.y) ** -1", "ZeroDivisionError"},
    {"power_overflow", "p.x = 10.0 ** (p.id * 100)", "OverflowError"},
    {"complex_power", "p.x = (-1 - abs(p.y)) ** 0.5", "complex"},
    {"root", "p.x = math.sqrt(-p.id)", "math domain error"},
    {"exponential", "p.x = math.exp(p.id * 200)", "OverflowError"},
    {"integer_of_nan", "p.x = int(math.inf * (p.y - p.y))", "ValueError"},
    {"negative_shift", "p.x = 1 << -p.id", "negative shift"},
    {"index", "p.x = (1, 2, 3)[-p.id]", "IndexError"},
    {"float_index", "p.x = (1, 2, 3)[p.y * 0]", "TypeError"},
    {"key", "p.x = {1: 2}[p.id]", "KeyError"},
    {"key_is_no_attribute", "p.x = {'x': 2}.x", "AttributeError"},
    {"attribute_is_no_key", "p.x = Slotted()['x']", "TypeError"},
    {"built_in_is_no_member", "p.x = math.abs(1)", "AttributeError"},
    {"unbound_local", "copy = later", "UnboundLocalError"},
    {"unknown_global", "copy = nowhere", "NameError"},
    {"unpacking", "a, b = [1, 2, 3]", "too many values"},
    {"missing_argument", "pair(1)", "missing 1 required"},
    {"extra_argument", "pair(1, 2, 3)", "takes 2 positional"},
    {"unknown_keyword", "pair(1, 2, c=3)", "unexpected keyword"},
    {"repeated_argument", "pair(1, 2, a=3)", "multiple values"},
    {"tuple_item", "t = (1, 2); t[0] = 1", "TypeError"},
    {"frozen_field", "Frozen(1).x = 2", "FrozenInstanceError"},
    {"outside_the_slots", "Slotted().y = 2", "AttributeError"},
    {"empty_minimum", "p.x = min([])", "empty"},
    {"strict_zip", "p.x = len(list(zip((1, 2), (1,), strict=True)))", "shorter"},
    {"assertion", "assert p.id < 0, 'too high'", "too high"},
    {"raise", "raise KeyError('mine')", "mine"},
};

class Raises : public testing::TestWithParam<RareError> {};

TEST_P(Raises, TheRuntimesOwnErrorFromCompiledCode) {
  const std::string script = std::string("def update(p, dt):\n if p.id == 5:\n  ") + GetParam().statement + R"(
 later = p.x = p.x + dt
import dataclasses, math
def pair(a, b): pass
@dataclasses.dataclass(frozen=True)
class Frozen: x: int
class Slotted:
    __slots__ = "x"
    def __init__(self): self.x = 1
)";
  Playground playground(scattered(script.c_str()), compiled_tiers().back());
  ASSERT_FALSE(playground.step());
  EXPECT_EQ(playground.error()->where.line, 3U);
  EXPECT_THAT(playground.error()->message, HasSubstr(GetParam().error));
  EXPECT_THAT(playground.error()->stack, HasSubstr("in update"));
}

INSTANTIATE_TEST_SUITE_P(Script, Raises, testing::ValuesIn(rare_errors), CaseName());

TEST(FrontEnd, AnExpressionTooDeepToLowerStaysInterpreted) {
  std::string script = "def update(p, dt):\n p.x = 0";
  for (int term = 0; term < 600; ++term) script += " + p.heat";
  Playground playground(python_effect(script));
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), testing::ElementsAre(600));
  EXPECT_THAT(playground.status("update").reason.value().why, HasSubstr("nested too deeply"));
}

}  // namespace
}  // namespace polymote::test

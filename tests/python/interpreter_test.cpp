// Scripts in the interpreter: what they can see, and how their faults are reported.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "python/scripts.hpp"

namespace polymote::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Output {
  const char* name;
  const char* script;
  const char* printed;
  Playground::Files helpers = {};
};

const std::vector<Output> outputs{
    {"print", "import sys\nprint(1, 'é', sep='-', end='!')\nprint(2, file=sys.stderr)", "1-é!2\n"},
    {"names_are_predefined", "import polymote\nprint(polymote.fx is fx, Particle.__name__, params)",
     "True Particle Params(gain=1.5)\n"},
    {"fields_are_float64_during_a_callback",
     "def init(p, t):\n p.x, p.y, p.z = 0.1, 2, True\n print(p.x, p.y, p.z, p.id, p.alive)\n"
     "def update(p, dt): print(p.x)",
     "0.1 2.0 1.0 0 True\n0.10000000149011612\n"},
    {"host_functions", "print(fx.clamp(5, 0, 1), fx.hsv(0, 1, 1), fx.PI)", "1.0 (1.0, 0.0, 0.0) 3.141592653589793\n"},
    {"main_guard", "if __name__ == '__main__': print('run')\nprint('loaded')", "loaded\n"},
    {"byte_order_mark_and_shebang", "\xEF\xBB\xBF#!/usr/bin/python3\r\nprint(1)\r\n", "1\n"},
    {"extension_modules", "import ctypes\nprint(ctypes.c_int(7).value)", "7\n"},
    {"numpy",
     "import numpy\ndef update(p, dt):\n p.x = numpy.float32(2)\n p.alive = numpy.ones(3).sum() > 1\n"
     " print(p.x, p.alive)",
     "2.0 True\n"},
    {"maths_keeps_its_types",
     "from math import *\nprint(floor(2.5), round(log(8, 2), 9), hypot(3, 4, 12), sqrt(4), round(log(10**400)), "
     "exp(-inf), sqrt(nan), dist((0, 0), (3, 4)))",
     "2 3.0 13.0 2.0 921 0.0 nan 5.0\n"},
    {"derived_maths_is_accurate", R"(
import importlib, math
standard = importlib.import_module("math")
def outcome(function, x):
    try: return function(x)
    except (ValueError, OverflowError) as error: return type(error)
checked = 0
for name in "exp2 log1p expm1 asinh acosh atanh".split():
    for size in 0, 1e-300, 1e-17, 1e-9, 0.3, 0.999999, 1, 1.000001, 2.5, 40, 800, 1e9, 1e300, math.inf:
        for x in size, -size:
            ours, theirs = outcome(getattr(math, name), x), outcome(getattr(standard, name), x)
            assert ours == theirs or math.isclose(ours, theirs, rel_tol=1e-15), (name, x, ours, theirs)
            checked += 1
print(checked))",
     "168\n"},
    {"shared_modules_keep_the_standard_maths",
     "import math, random, statistics, sys, tempfile\nprint(statistics.math is math, statistics.stdev([1, 3, 5]), "
     "sys.modules['random'] is random, random.Random(1).randrange(1000))",
     "False 2.0 False 137\n"},
    {"every_random_function", R"(
import importlib
from random import *
print(sorted(set(importlib.import_module("random").__all__) - set(globals())))
def mean(draw): return round(sum(draw() for _ in range(20000)) / 20000, 1)
print(mean(lambda: gauss(2, 0.5)), mean(lambda: gauss(0, 1)**2), mean(lambda: expovariate(2)),
      mean(lambda: triangular(0, 1, 0.2)), mean(lambda: betavariate(1, 4)), mean(lambda: getrandbits(40) / 2**40),
      mean(lambda: choices([0, 1, 2], [1, 0, 4])[0]), mean(lambda: weibullvariate(1, 1)), mean(lambda: paretovariate(6)))
print(sorted({randrange(1, 8, 3) for _ in range(99)}), sorted(sample(range(4), 4)), len(randbytes(5))))",
     "[]\n2.0 1.0 0.5 0.4 0.2 0.5 1.6 1.0 1.2\n[1, 4, 7] [0, 1, 2, 3] 5\n"},
    {"helpers_see_the_predefined_names",
     "import aid\nfrom aid import twice\nprint(twice(), aid.twice is twice)",
     "3.0 True\n",
     {{"aid.py", "def twice(): return fx.mix(0, params.gain, 2)"}}},
    {"helpers_in_folders",
     "import kit.a\nfrom plain import c\nprint(kit.a.value, kit.name, c.value)",
     "2 kit 3\n",
     {{"kit/__init__.py", "name = 'kit'"},
      {"kit/a.py", "from . import b\nfrom .b import one\nvalue = b.one + one"},
      {"kit/b.py", "one = 1"},
      {"plain/c.py", "value = 3"}}},
    {"helpers_that_import_each_other",
     "import a\nprint(a.b.a is a)",
     "True\n",
     {{"a.py", "import b"}, {"b.py", "import a"}}},
    {"a_shared_object_is_no_helper",
     "import aid\nprint(aid.kind)",
     "py\n",
     {{"aid.py", "kind = 'py'"}, {"aid.so", "?"}}},
    {"a_folder_does_not_hide_a_module", "import json\nprint(json.dumps(1))", "1\n", {{"json/data.txt", ""}}},
    {"dataclasses_find_their_module", R"(
from __future__ import annotations
from dataclasses import dataclass, fields
from typing import ClassVar
@dataclass
class Point:
    x: float
    count: ClassVar[int] = 0
print(len(fields(Point))))",
     "1\n"},
    {"threads_cannot_reach_the_host", R"(
import math, threading
seen = []
def work():
    seen.append(math.sqrt(4))
    try: fx.rand()
    except RuntimeError: seen.append("refused")
thread = threading.Thread(target=work)
thread.start()
thread.join()
print(seen))",
     "[2.0, 'refused']\n"},
};

class Prints : public testing::TestWithParam<Output> {};

TEST_P(Prints, WhatPythonWould) {
  excuse_numpy_leaks(GetParam().script);
  Playground playground(python_effect(GetParam().script, 1, GetParam().helpers), Tier::interpreted);
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_EQ(playground.printed(), GetParam().printed);
}

INSTANTIATE_TEST_SUITE_P(Script, Prints, testing::ValuesIn(outputs), CaseName());

struct Fault {
  const char* name;
  const char* script;
  uint32_t line;
  const char* message;
  const char* helper = nullptr;  // "aid.py", where the line then is
};

const std::vector<Fault> faults{
    {"syntax", "x = 1\ndef update(p dt): pass", 2, "SyntaxError"},
    {"top_level", "x = 1\ny = x / 0", 2, "ZeroDivisionError: division by zero"},
    {"misspelt_read", "def update(p, dt):\n p.x = p.szie", 2, "Particle has no field 'szie'; did you mean 'size'?"},
    {"misspelt_write", "def update(p, dt):\n p.haet = 1", 2, "Particle has no field 'haet'; did you mean 'heat'?"},
    {"misspelt_param", "def update(p, dt):\n p.x = params.gian", 2, "did you mean 'gain'?"},
    {"misspelt_function", "def update(p, dt):\n p.x = fx.rnad()", 2, "did you mean 'rand'?"},
    {"misspelt_variable", "speed = 1\ndef update(p, dt):\n p.x = sped", 3, "did you mean 'speed'?"},
    {"read_only", "def update(p, dt):\n p.age = 1", 2, "Particle.age is read-only"},
    {"read_only_param", "params.gain = 1", 1, "Params.gain is read-only"},
    {"deleted_field", "def update(p, dt):\n del p.x", 2, "Particle.x cannot be deleted"},
    {"text_for_a_number", "def update(p, dt):\n p.x = '1'", 2, "Particle.x must be a number, not str"},
    {"none_for_a_number", "def update(p, dt):\n p.x = None", 2, "must be a number, not NoneType"},
    {"complex_for_a_number", "def update(p, dt):\n p.x = (-1 - p.x) ** 0.25", 2, "must be a number, not complex"},
    {"number_for_a_boolean", "def update(p, dt):\n p.alive = 0", 2, "Particle.alive must be True or False, not int"},
    {"fraction_for_an_integer", "def setup(e):\n e.capacity = 2.5", 2, "must be a whole number"},
    {"kept_record", "kept = []\ndef update(p, dt):\n kept.append(p)\n p.x = kept[0].x", 4, "kept past its callback"},
    {"kept_record_written", "def setup(e):\n global kept; kept = e\ndef tick(e, dt):\n kept.rate = 1", 4,
     "this Emitter was kept past its callback"},
    {"argument_count", "fx.rand(1)", 1, "write fx.rand() or fx.rand(lo, hi)"},
    {"argument_type", "fx.rand(1, 'a')", 1, "an argument of fx.rand() must be a number, not str"},
    {"domain", "import math\ndef update(p, dt):\n p.x = math.sqrt(-1)", 3, "ValueError: math domain error"},
    {"domain_in_the_library", "import math\ndef update(p, dt):\n p.x = math.log(0)", 3, "math domain error"},
    {"range", "import math\ndef update(p, dt):\n p.x = math.exp(1000)", 3, "OverflowError: math range error"},
    {"empty_range", "import random\ndef update(p, dt):\n p.x = random.randint(2, 1)", 3, "empty range"},
    {"inside_a_shared_module", "import json\n\njson.loads('{')", 3, "JSONDecodeError"},
    {"exit", "import sys\ndef update(p, dt):\n sys.exit(0)", 3, "a script cannot end the program"},
    {"recursion", "def f(n):\n return f(n + 1)\ndef update(p, dt): f(0)", 2, "RecursionError"},
    {"recursion_through_c", "class A:\n def __len__(self): return len(self)\nlen(A())", 2, "RecursionError"},
    {"unprintable_error", "class Odd(Exception):\n def __str__(self): raise self\nraise Odd", 3, "Odd"},
    {"too_few_parameters", "\ndef update(p): pass", 2, "write `def update(p, dt)`"},
    {"too_many_parameters", "\n\ndef setup(e, more): pass", 3, "write `def setup(e)`"},
    {"not_a_function", "x = 1\ntick = 0", 2, "'tick' is a callback's name"},
    {"generator", "\ndef update(p, dt): yield", 2, "would never run"},
    {"missing_helper", "\nimport nowhere", 2, "No module named 'nowhere'"},
    {"missing_member", "import aid\naid.nothing", 2, "module 'aid' has no attribute 'nothing'"},
    {"syntax_in_a_helper", "import aid", 3, "SyntaxError", "\n\ndef f(:"},
    {"in_a_helper", "import aid\ndef update(p, dt): aid.f()", 2, "IndexError", "def f():\n return [][0]"},
};

class Fails : public testing::TestWithParam<Fault> {};

TEST_P(Fails, AtTheUsersLine) {
  const Fault& fault = GetParam();
  const auto files = python_effect(fault.script, 3, {{"aid.py", fault.helper != nullptr ? fault.helper : ""}});
  for (const Tier tier : {Tier::interpreted, Tier::automatic}) {
    Playground playground(files, tier);
    ASSERT_FALSE(playground.step());
    const Diagnostic error = playground.error().value();
    EXPECT_EQ(to_string(error.where), (fault.helper != nullptr ? "aid.py:" : "main.py:") + std::to_string(fault.line));
    EXPECT_THAT(error.message, HasSubstr(fault.message));
    EXPECT_THAT(error.stack, Not(HasSubstr("<polymote>")));
    EXPECT_LT(error.stack.size(), 2000U);
  }
}

INSTANTIATE_TEST_SUITE_P(Script, Fails, testing::ValuesIn(faults), CaseName());

std::vector<float> xs_after_a_step(std::string_view script) {
  Playground playground(python_effect(script, 20), Tier::interpreted);
  EXPECT_TRUE(playground.step()) << error_text(playground);
  return playground.values("x");
}

TEST(Interpreter, StackRunsFromTheInsideOut) {
  Playground playground(python_effect("def f():\n 1 / 0\ndef update(p, dt):\n f()"), Tier::interpreted);
  ASSERT_FALSE(playground.step());
  EXPECT_THAT(playground.error()->stack, testing::ContainsRegex("main.py:2: in f\n.*main.py:4: in update"));
}

TEST(Interpreter, KeptValuesDoNotChangeWithTheNextParticle) {
  const auto xs = xs_after_a_step(
      "kept = []\ndef init(p, t): p.y = p.id + 5\n"
      "def update(p, dt):\n kept.append(p.y)\n p.x = kept[0]");
  EXPECT_EQ(xs, std::vector<float>(20, 5));
}

TEST(Interpreter, RandomDrawsFromTheHostAndIgnoresSeeds) {
  EXPECT_EQ(xs_after_a_step("import random\ndef init(p, t):\n random.seed(1)\n p.x = random.random()"),
            xs_after_a_step("def init(p, t): p.x = fx.rand()"));
  EXPECT_EQ(xs_after_a_step("import random\ndef init(p, t): p.x = random.randint(-2, 7)"),
            xs_after_a_step("def init(p, t): p.x = -2 + fx.rand() * 10 // 1"));
}

TEST(Interpreter, GaussKeepsNothingForTheNextParticle) {
  const auto all = xs_after_a_step("import random\ndef init(p, t): p.x = random.gauss(0, 1)");
  const auto one = xs_after_a_step("import random\ndef init(p, t): p.x = random.gauss(0, 1) if p.id == 1 else 0");
  EXPECT_EQ(all.at(1), one.at(1));
}

TEST(Interpreter, InstancesShareNeitherGlobalsNorHelpers) {
  Playground playground(
      python_effect("import aid, math\nown = 0\nmath.pi += 1\ndef tick(e, dt):\n global own\n"
                    " own += 1; aid.count += 1\n print(own, aid.count, int(math.pi))",
                    1, {{"aid.py", "count = 0"}}));
  Instance second(playground.effect(), 1);
  ASSERT_TRUE(playground.step(2) && second.step());
  EXPECT_EQ(playground.printed(), "1 1 4\n2 2 4\n1 1 4\n");
}

TEST(Interpreter, AnEditedHelperIsReadAgainAndNothingIsCached) {
  Playground playground(python_effect("import aid", 1, {{"aid.py", "print(1)"}}));
  playground.folder().write("aid.py", "print(2)");
  Effect reloaded(playground.runtime(), playground.effect().description(), Tier::automatic);
  const Instance second(reloaded, 1);
  EXPECT_EQ(playground.printed(), "1\n2\n");
  EXPECT_FALSE(std::filesystem::exists(playground.folder().path() / "__pycache__"));
}

TEST(Interpreter, WhatOutlivesItsScriptIsHarmless) {
  ASSERT_TRUE(Playground(python_effect("import json\ndef update(p, dt): json.kept = p, params, fx.rand")).step());
  Playground later(python_effect("import json\np, old, rand = vars(json).pop('kept')\nprint(p, old)\nrand()"));
  EXPECT_EQ(later.printed(), "Particle() Params()\n");
  EXPECT_THAT(error_text(later), HasSubstr("works only in its own script"));
}

TEST(Interpreter, WhatScriptsLeaveInBuiltinsDoesNotChainThemTogether) {
  const std::string leave =
      "import builtins, gc\nclass Left:\n def f(self): pass\nbuiltins.left = Left()\ngc.collect()\n"
      "print(sum(type(o).__name__ == 'Left' for o in gc.get_objects()))";
  std::vector<std::string> counts;
  for (int i = 0; i < 6; ++i) counts.push_back(Playground(python_effect(leave)).printed());
  EXPECT_EQ(counts.back(), "2\n");
}

TEST(Interpreter, HostsOnPassingThreadsShareIt) {
  std::vector<std::vector<float>> results(3);
  const auto play = [&](size_t at) {
    results[at] = xs_after_a_step("import time\ndef init(p, t):\n time.sleep(0)\n p.x = fx.rand()");
  };
  {
    const std::jthread one(play, 0);
    const std::jthread other(play, 1);
  }
  play(2);
  EXPECT_THAT(results, Each(results[2]));
  EXPECT_EQ(results[2].size(), 20U);
}

TEST(Interpreter, AThreadKeepsItsStateBetweenSteps) {
  Playground playground(
      python_effect("import threading\nown = threading.local()\ndef tick(e, dt):\n"
                    " own.count = getattr(own, 'count', 0) + 1\n print(own.count)"));
  std::thread([&] { playground.step(2); }).join();
  EXPECT_EQ(playground.printed(), "1\n2\n");
}

TEST(Interpreter, LeavesInterruptsToTheHost) {
  std::signal(SIGINT, SIG_DFL);
  ASSERT_TRUE(Playground(python_effect("import signal")).step());
  EXPECT_EQ(std::signal(SIGINT, SIG_DFL), SIG_DFL);
}

TEST(Interpreter, IgnoresTheEnvironmentsPython) {
  const Folder decoy;
  decoy.write("colorsys.py", "raise ImportError");
  setenv("PYTHONHOME", decoy.path().c_str(), 1);
  setenv("PYTHONPATH", decoy.path().c_str(), 1);
  Playground playground(python_effect("import colorsys\ndef init(p, t): p.x = colorsys.hsv_to_rgb(0, 0, 2)[0]"));
  unsetenv("PYTHONHOME");
  unsetenv("PYTHONPATH");
  ASSERT_TRUE(playground.step()) << error_text(playground);
  EXPECT_THAT(playground.values("x"), ElementsAre(2));
}

TEST(Interpreter, TheStubNamesAllThatScriptsCanSee) {
  Playground::Files files = python_effect("stub = '" POLYMOTE_PYTHON_STUB R"('
import ast, polymote
def declared(node):
    return {getattr(each, "name", None) or each.target.id: each for each in node.body
            if isinstance(each, (ast.ClassDef, ast.FunctionDef, ast.AnnAssign))}
def public(names): return {name for name in names if not name.startswith("_")}
with open(stub) as file: top = declared(ast.parse(file.read()))
print(public(top) - {"body", "effects", "keys", "game"} ^ public(dir(polymote)))  # those of behaviours and games
for name in "Particle", "Emitter", "fx":
    print(public(declared(top[name])) ^ public(dir(getattr(polymote, name)))))");
  files["effect.toml"] += "rotation = 0\n";
  Playground playground(files);
  EXPECT_EQ(playground.printed(), "set()\n{'heat'}\nset()\nset()\n") << error_text(playground);
}

}  // namespace
}  // namespace polymote::test

// State that changes while an effect plays: classes, functions, and what other scripts share.
#include <gmock/gmock.h>

#include <string>

#include "python/compiled.hpp"

namespace polymote::test {
namespace {

using testing::Each;

struct Change {
  const char* name;
  const char* top_level;
  const char* change;      // runs in the third step
  const char* expression;  // gives 1 before it, and 5 from then on
  bool stays_compiled = true;
};

constexpr const char* weather = R"(
import abc, numbers
from collections import namedtuple
from dataclasses import dataclass, field
class Calm:
    def f(self): return 1.0
class Storm:
    def f(self): return 5.0
class W(Calm): pass
class Leaf(W): pass
w, leaf = W(), Leaf()
def five(*arguments): return 5.0
)";

const std::vector<Change> changes{
    {"bases", "", "W.__bases__ = (Storm,)", "w.f()"},
    {"bases_of_a_base", "", "W.__bases__ = (Storm,)", "leaf.f()"},
    {"bases_made_by_type", "", "W.__bases__ = (type('New', (), {'f': five}),)", "Leaf().f()"},
    {"bases_under_isinstance", "", "W.__bases__ = (Storm,)", "5 if isinstance(leaf, Storm) else 1"},
    {"bases_under_super", "class S(Calm):\n def f(self): return super().f()", "S.__bases__ = (Storm,)", "S().f()"},
    {"class_of_an_instance", "", "w.__class__ = Storm", "w.f()"},
    {"method", "", "W.f = five", "leaf.f()"},
    {"deleted_method", "class S(Storm):\n def f(self): return 1", "del S.f", "S().f()"},
    {"code_of_a_method", "", "Calm.f.__code__ = five.__code__", "w.f()"},
    {"code_from_text", "", "Calm.f.__code__ = eval('lambda self: 5').__code__", "w.f()", false},
    {"defaults", "def f(a=1): return a", "f.__defaults__ = (5,)", "f()"},
    {"keyword_defaults", "def f(*, a=1): return a", "f.__kwdefaults__['a'] = 5", "f()"},
    {"attribute_hook", "", "Calm.__getattribute__ = lambda self, name: five", "leaf.f()", false},
    {"metaclass", "class M(abc.ABCMeta):\n k = property(five)\nclass A(abc.ABC):\n k = 1", "A.__class__ = M", "A.k",
     false},
    {"finaliser", "class A: pass\nseen = [1]\ndef f():\n A()\n return seen[0]",
     "A.__del__ = lambda self: seen.__setitem__(0, 5)", "f()", false},
    {"pretended_class", "", "W.__bases__ = (type('P', (), {'__class__': Storm}),)", "5 if isinstance(w, Storm) else 1",
     false},
    {"abstract_methods", "class A(abc.ABC): pass\ndef f():\n try:\n  A()\n except TypeError:\n  return 5\n return 1",
     "A.__abstractmethods__ = frozenset('f')", "f()", false},
    {"registered_as_a_number", "", "numbers.Real.register(Calm)", "5 if isinstance(w, numbers.Real) else 1", false},
    {"property_over_an_attribute", "w.k = 1", "W.k = property(five)", "w.k"},
    {"getter_of_a_property", "W.k = property(Calm.f)", "W.k.__init__(five); W.k = W.k", "w.k"},
    {"function_of_a_static_method", "W.k = staticmethod(lambda: 1)", "vars(W)['k'].__init__(five)", "w.k()"},
    {"member_becomes_a_descriptor", "class C:\n def __call__(self): return 1\nW.k = C()", "C.__get__ = lambda *_: five",
     "w.k()", false},
    {"defaults_of_a_dataclass", "@dataclass\nclass D:\n k: float = 1", "D.__init__.__defaults__ = (5,)", "D().k"},
    {"keyword_defaults_of_a_dataclass", "@dataclass(kw_only=True)\nclass D:\n k: float = 1",
     "D.__init__.__kwdefaults__['k'] = 5", "D().k"},
    {"default_in_place_of_a_factory", "@dataclass\nclass D:\n k: float = field(default_factory=lambda: 1)",
     "D.__init__.__defaults__ = (5,)", "D().k"},
    {"late_post_init", "@dataclass\nclass D:\n k: float = 1",
     "D.__post_init__ = lambda self: setattr(self, 'k', 9); D.__init__.__defaults__ = (5,)", "D().k"},
    {"another_dataclass_init",
     "@dataclass\nclass D:\n k: float = 1\n@dataclass\nclass E:\n k: float = field(default_factory=five)",
     "D.__init__ = E.__init__", "D().k", false},
    {"swapped_comparisons", "@dataclass(order=True)\nclass D:\n k: float", "D.__lt__ = D.__gt__",
     "1 if D(1) < D(2) else 5"},
    {"defaults_of_a_named_tuple", "P = namedtuple('P', 'k', defaults=[1])", "P.__new__.__defaults__ = (5,)", "P().k"},
    {"maker_of_a_named_tuple", "P = namedtuple('P', 'k')",
     "P._make = classmethod(lambda cls, items: cls(5 * sum(items)))", "P(0)._replace(k=1).k"},
    {"items_of_a_named_tuple", "P = namedtuple('P', 'k')", "P.__getitem__ = five", "P(1)[0]", false},
};

class Changed : public testing::TestWithParam<Change> {};

TEST_P(Changed, TakesEffectInTheSameStep) {
  const Change& change = GetParam();
  const std::string script =
      std::string(weather) + change.top_level +
      "\nsteps = 0\ndef tick(e, dt):\n global steps\n steps += 1\n if steps == 3: " + change.change +
      "\ndef update(p, dt):\n p.x = " + change.expression;
  for (const Tier tier : {Tier::interpreted, Tier::automatic}) {
    Playground playground(python_effect(script, 9), tier);
    ASSERT_TRUE(playground.step(2)) << error_text(playground);
    EXPECT_THAT(playground.values("x"), Each(1));
    EXPECT_EQ(playground.status("update").tier == Tier::interpreted, tier == Tier::interpreted);
    ASSERT_TRUE(playground.step()) << error_text(playground);
    EXPECT_THAT(playground.values("x"), Each(5));
    if (tier == Tier::automatic && change.stays_compiled) {
      EXPECT_NE(playground.status("update").tier, Tier::interpreted);
      EXPECT_EQ(playground.status("update").replayed, 0U);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Script, Changed, testing::ValuesIn(changes), CaseName());

struct Churn {
  const char* name;
  const char* make;  // the body of a function of `t` that gives the next value of W
  const char* expression;
};

const std::vector<Churn> churns{
    {"classes", " class Wind:\n  k = t\n  def f(self): return self.k\n  g = property(f)\n return Wind()", "W.g"},
    {"named_tuples", " return namedtuple('Wind', 'k')", "W(1).k"},
    {"dataclasses", " @dataclass\n class Wind:\n  k: float = t\n return Wind", "W().k"},
    {"bound_built_ins", " return {'k': t}.get", "W('k')"},
    {"code", " return eval(f'lambda: {t}')", "W()"},
    {"keys", " return {f'{t}': t}", "sum(W.values())"},
    {"failing_imports", " try:\n  import aid\n except ZeroDivisionError:\n  return t", "W"},
};

class Churns : public testing::TestWithParam<Churn> {};

TEST_P(Churns, InFlatMemory) {
  const std::string script = std::string(R"(
import gc, sys
from collections import namedtuple
from dataclasses import dataclass
steps = 0
def tick(e, dt):
    global W, steps, before
    W, steps = make(e.time), steps + 1
    if steps in (100, 500):
        sys._clear_type_cache()  # it has a fixed size, and is slow to fill
        gc.collect()
        if steps == 500:
            print(len(gc.get_objects()) + sys.getallocatedblocks() - before)
        before = len(gc.get_objects()) + sys.getallocatedblocks()
def make(t):
)") + GetParam().make +
                             "\ndef update(p, dt):\n p.x = " + GetParam().expression;
  Playground playground(python_effect(script, 1, {{"aid.py", "1 / 0"}}));
  ASSERT_TRUE(playground.step(500)) << error_text(playground);
  EXPECT_LT(std::stol(playground.printed()), 300) << "objects and blocks, after 400 steps";
}

INSTANTIATE_TEST_SUITE_P(Script, Churns, testing::ValuesIn(churns), CaseName());

struct Shared {
  const char* name;
  const char* writer;  // its `tick` makes the wind 1, then 2, and so on
  const char* reader;
};

const std::vector<Shared> shared{
    {"attribute", "import builtins\nbuiltins.WIND = 0\ndef tick(e, dt): builtins.WIND += 1",
     "import builtins\ndef update(p, dt): p.x = builtins.WIND"},
    {"object_behind_a_global", "import json\njson.wind = [0.0]\ndef tick(e, dt): json.wind[0] += 1",
     "from json import wind\ndef update(p, dt): p.x = wind[0]"},
    {"class", "import json\nclass A: k = 0\njson.A = A\ndef tick(e, dt): A.k += 1",
     "from json import A\ndef update(p, dt): p.x = A().k"},
    {"script_that_imports_nothing",
     "import sys\ndef tick(e, dt):\n for name in list(sys.modules):\n"
     "  if name.startswith('reader#'): sys.modules[name].wind += 1",
     "wind = 0.0\ndef update(p, dt): p.x = wind"},
};

class Shares : public testing::TestWithParam<Shared> {};

TEST_P(Shares, WhatAnotherEmitterChanges) {
  const std::string effect = "[[emitter]]\nscript = 'writer.py'\n" + burst_effect("reader.py", 3);
  Playground playground({{"effect.toml", effect}, {"writer.py", GetParam().writer}, {"reader.py", GetParam().reader}},
                        compiled_tiers().back());
  for (int step = 1; step <= 5; ++step) {
    ASSERT_TRUE(playground.step()) << error_text(playground);
    EXPECT_THAT(playground.values("x", 1), testing::ElementsAre(step, step, step));
  }
}

INSTANTIATE_TEST_SUITE_P(Script, Shares, testing::ValuesIn(shared), CaseName());

TEST(SharedState, FollowsAnotherHostsTopLevelAndFailingCall) {
  Playground reader(python_effect("import json\njson.gust = 1.0\ndef update(p, dt): p.x = json.gust"),
                    compiled_tiers().back());
  ASSERT_TRUE(reader.step(2)) << error_text(reader);
  Playground writer(python_effect("import json\njson.gust = 2.0\ndef tick(e, dt):\n json.gust = 3.0\n 1 / 0"));
  ASSERT_TRUE(reader.step());
  EXPECT_THAT(reader.values("x"), Each(2));
  ASSERT_FALSE(writer.step());
  ASSERT_TRUE(reader.step());
  EXPECT_THAT(reader.values("x"), Each(3));
}

const std::vector<Compilable> cases{
    {"a_complex_power_changes_a_global", R"(
level = 1.0
def update(p, dt):
    global level
    root = (-1.0 if p.id == 7 else 4.0) ** 0.5
    if not isinstance(root, float):
        level += 1
    p.r += level
)"},
    {"a_replay_frees_an_object_with_a_finaliser", R"(
level = 1.0
class Guard:
    def __del__(self):
        global level
        level += 1
def tick(e, dt):
    global held
    held = Guard()
def update(p, dt):
    global held
    if p.id == 7:
        held = (p.id << 61) % 5
    p.r += level
)"},
};

INSTANTIATE_TEST_SUITE_P(Changes, Compiles, testing::ValuesIn(cases), CaseName());

}  // namespace
}  // namespace polymote::test

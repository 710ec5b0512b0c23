// A seed gives one result in every run, whatever hashes or generators the script uses.
#include <gmock/gmock.h>

#include <set>
#include <string>

#include "python/scripts.hpp"
#include "runtime/script/random.hpp"

namespace polymote::test {
namespace {

std::string printed_by(std::string_view script) {
  excuse_numpy_leaks(script);
  Playground playground(python_effect(script));
  EXPECT_EQ(error_text(playground), "");
  return playground.printed();
}

TEST(Hashes, OfStringsAndNoneAreFixed) {
  // What any Python from 3.12 prints with PYTHONHASHSEED=0.
  EXPECT_EQ(printed_by("print(hash('wind'), hash(None), *{'wind', 'gravity', 'swirl', 'drag'})"),
            "-4257210616543965896 4238894112 wind swirl gravity drag\n");
}

TEST(Hashes, OfAScriptsObjectsDoNotDependOnAddresses) {
  const std::string script = R"(
from dataclasses import dataclass
class Plain:
    def __init__(self, k): self.k = k
    def __call__(self): return self.k
class Slotted:
    __slots__ = "k"
    __init__, __call__ = Plain.__init__, Plain.__call__
@dataclass(eq=False, slots=True)
class Data:
    k: int
    __call__ = Plain.__call__
for make in Plain, Slotted, Data, lambda k: lambda: k, lambda k: Plain(k).__call__:
    for _ in range(2):  # the second set takes addresses that the first has freed
        print(*(each() for each in {make(k) for k in range(40)}))
    del padding[::3]
)";
  const auto padded = [&](int count) {
    return printed_by("padding = [bytes(n % 150) for n in range(" + std::to_string(count) + ")]" + script);
  };
  const std::string first = padded(0);
  EXPECT_EQ(padded(1001), first);
  EXPECT_EQ(padded(7777), first);
}

TEST(Hashes, LastAsLongAsTheirObjects) {
  EXPECT_EQ(printed_by(R"(
class A: pass
class B: pass
class S: __slots__ = ()
kept = A()
table = {kept: "found"}
kept.__class__ = B
print(table[kept], [len({hash(make()) for _ in range(99)}) for make in (A, S, lambda: lambda: 0)]))"),
            "found [99, 99, 99]\n");
}

struct Generator {
  const char* name;
  const char* top_level;
  const char* draw;
};

const std::vector<Generator> generators{
    {"numpy_global", "import numpy as np", "np.random.uniform(-1, 1)"},
    {"numpy_imported_function", "import numpy\nfrom numpy.random import normal", "normal()"},
    {"numpy_at_the_top_level", "import numpy as np\nTABLE = np.random.rand(9).tolist()", "TABLE[p.id]"},
    {"numpy_seeded_with_none", "import numpy as np\nnp.random.seed()", "np.random.ranf()"},
    {"numpy_as_scipy_uses_it", "import numpy as np", "np.random.mtrand._rand.rand()"},
    {"numpy_generator", "import numpy as np\nrng = np.random.default_rng()", "rng.random()"},
    {"numpy_generator_for_each_call", "import numpy as np", "np.random.default_rng().random()"},
    {"numpy_bit_generator", "import numpy as np\nrng = np.random.Generator(np.random.Philox())", "rng.random()"},
    {"numpy_random_state", "import numpy as np\nrng = np.random.RandomState()", "rng.rand()"},
    {"numpy_on_a_rare_path", "import numpy as np", "np.random.rand() if p.id == 4 else fx.rand()"},
    {"random_class", "import random\nrng = random.Random()", "rng.random()"},
    {"random_subclass", "from random import Random\nclass Dice(Random): pass", "Dice().random()"},
    {"random_seeded_with_none", "import random\nrng = random.Random(1)\nrng.seed()", "rng.random()"},
    {"random_inside_a_shared_module", "import statistics", "statistics.NormalDist().samples(1)[0]"},
};

class Draws : public testing::TestWithParam<Generator> {};

TEST_P(Draws, FollowTheSeedOnEveryTierBesideOtherInstances) {
  const std::string script = std::string(GetParam().top_level) + "\ndef update(p, dt):\n p.x += " + GetParam().draw;
  excuse_numpy_leaks(script);
  const auto files = python_effect(script, 9);
  Playground alone(files, Tier::interpreted, 1, 7);
  ASSERT_TRUE(alone.step(3)) << error_text(alone);
  const std::vector<float> xs = alone.values("x");
  EXPECT_EQ(std::set(xs.begin(), xs.end()).size(), 9U);

  Playground other_seed(files, Tier::interpreted, 1, 8);
  Playground beside(files, Tier::automatic, 2, 7);
  for (int step = 0; step < 3; ++step) ASSERT_TRUE(other_seed.step() && beside.step());
  EXPECT_EQ(beside.values("x"), xs);
  EXPECT_NE(other_seed.values("x")[4], xs[4]);
}

INSTANTIATE_TEST_SUITE_P(Script, Draws, testing::ValuesIn(generators), CaseName());

TEST(ExplicitSeeds, GiveTheLibrarysOwnNumbers) {
  EXPECT_EQ(printed_by(R"(import numpy as np
import copy, pickle, random
np.random.seed(0)
state = np.random.get_state()
print(np.random.rand(), np.random.mtrand._rand.rand(), np.random.default_rng(0).random())
np.random.set_state(state)
print(np.random.rand() == np.random.RandomState(0).rand())
np.random.set_bit_generator(np.random.PCG64(0))
print(np.random.rand(), type(np.random.get_bit_generator()).__name__)
rng = random.Random(0)
print(copy.deepcopy(rng).random(), pickle.loads(pickle.dumps(rng)).random()))"),
            "0.5488135039273248 0.7151893663724195 0.6369616873214543\nTrue\n0.6369616873214543 PCG64\n"
            "0.8444218515250481 0.8444218515250481\n");
}

TEST(ExplicitSeeds, BelongToTheirOwnScript) {
  const std::string script = "import numpy as np\nnp.random.seed(0)\ndef tick(e, dt): print(np.random.rand())";
  excuse_numpy_leaks(script);
  Playground one(python_effect(script));
  Playground other(python_effect(script));
  ASSERT_TRUE(one.step() && other.step() && one.step());
  EXPECT_EQ(one.printed(), "0.5488135039273248\n0.7151893663724195\n");
  EXPECT_EQ(other.printed(), "0.5488135039273248\n");
}

TEST(Generators, LeaveTheHostsDrawsAsTheyWere) {
  const std::string draws =
      printed_by("import numpy as np, random\nnp.random.rand(), random.Random()\nprint(fx.rand())");
  const double first = key_with(stream_key(emitter_key(0, "test"), 0, RngStream::top_level), 0).draw(0) * draw_scale;
  EXPECT_EQ(std::stod(draws), first);
}

}  // namespace
}  // namespace polymote::test

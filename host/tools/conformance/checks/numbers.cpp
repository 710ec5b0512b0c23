// Checks that the same logic gives the same bits as in the other languages.
#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <limits>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

void arithmetic(TestContext& test) {
  Script script(test, test.script("sum"));
  // A fused multiply-add would keep the rounding error of the first row's product.
  const double k = 0.1;
  const double gain = script.environment.gain = -(0.3 * k);
  Cells cells(script.environment, {0.3, 1.0 / 3, 1e17, -7.7});
  script.step(cells, k);
  cells.expect_of_u(
      "v", [&](double u) { return u * k + gain; }, fmt::format("k is {} and tuning.gain is {}", k, gain));
}

void rounding(TestContext& test) {
  Script script(test, test.script("sum"), {.v = PM_FLOAT32, .offset = 0});
  script.environment.gain = 0;
  Cells cells(script.environment, {0.1, 1.0 / 3});
  script.step(cells, 1);
  cells.expect("w", {0.1, 1.0 / 3}, "since v, a PM_FLOAT32 here, is read before the callback returns");
}

void special(TestContext& test) {
  using Limits = std::numeric_limits<double>;
  const std::vector<double> values{-0.0, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                                   Limits::denorm_min()};
  Script script(test, test.script("assign"));
  Cells cells(script.environment, values);
  script.step(cells);
  cells.expect("w", values);
}

// Readers that add up digits, or multiply by powers of 0.1, miss some of these by an ulp.
void literals(TestContext& test) {
  for (const char* literal : {"0.75", "0.3", "0.07", "0.57", "9.81", "123456.789", "0.000001", "3.141592653589793",
                              "0.30000000000000004", "9007199254740993.0"}) {
    Script script(test, test.edited("literal", literal));
    Cells cells(script.environment, {0});
    script.step(cells);
    double nearest = 0;
    std::from_chars(literal, literal + std::strlen(literal), nearest);
    if (same(cells.get("w", 0), nearest)) continue;
    fail(fmt::format("the literal {} to be {}", literal, nearest), fmt::format("it is {}", cells.get("w", 0)));
  }
}

void maths(TestContext& test) {
  Script script(test, test.script("maths"), {.false_maths = true});
  Cells cells(script.environment, {0.5, 2});
  script.step(cells, 3);
  cells.expect_of_u("v", false_sin, "since the host's math.sin adds 100 here");
  cells.expect_of_u(
      "w", [](double u) { return false_atan2(u, 3); }, "since the host's math.atan2(y, x) is 200 + y - 2x here");
}

void random(TestContext& test) {
  Script script(test, test.script("dice"));
  Cells cells(script.environment, {0, 0, 0});
  script.step(cells);
  cells.expect("w", {random_of(0), random_of(1), random_of(2)}, "since the host's math.random gives that");
}

}  // namespace

std::vector<Check> number_checks() {
  return {
      {"numbers.arithmetic", "Compute in float64 and round after each operation; build with -ffp-contract=off.",
       arithmetic},
      {"numbers.rounding", "Round a PM_FLOAT32 field when the callback returns, not when it is assigned.", rounding},
      {"numbers.special", "Let negative zero, infinities, NaN and subnormal numbers through unchanged.", special},
      {"numbers.literals", "Give a decimal literal the nearest float64, as strtod does.", literals},
      {"numbers.maths", "Put the functions of the module \"math\" in place of the language's own.", maths},
      {"numbers.random", "Feed the language's random numbers from \"math.random\", one draw for each.", random},
  };
}

}  // namespace polymote::conformance

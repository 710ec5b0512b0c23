// The game's floating-point environment and locale change no result, and the game gets them back.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <clocale>
#include <cstdlib>

#include "api/excused_leaks.hpp"
#include "api/game.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

using testing::Each;

// Each part gives its power of two only where numbers are read and added with rounding to nearest.
const std::string sum_in_lua =
    "(math.floor(0.3 * 10) == 3 and 1 or 0) + (0.1 + tonumber('0.4') == 0.5 and 2 or 0) + "
    "(params.k * 10 == 7 and 4 or 0) + (('%.0f'):format(2.25) .. ('%.0f'):format(2.75) == '23' and 8 or 0)";

Game::Files summing(const std::string& before = "") {
  Game::Files files = one_emitter(three_for_ever, "function update(p) " + before + " p.r = " + sum_in_lua + " end");
  files["fx/a.toml"].insert(0, "params.k = 0.7\n");
  return files;
}

class RoundingMode : public testing::TestWithParam<int> {
  void TearDown() override { std::fesetenv(FE_DFL_ENV); }
};

TEST_P(RoundingMode, OfTheGameChangesNothingAndIsKept) {
  std::fesetround(GetParam());
  Game game(summing());
  const InstanceId instance = game.start();
  std::feclearexcept(FE_ALL_EXCEPT);
  ASSERT_TRUE(game.run(2)) << game.log;
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT), 0);
  EXPECT_EQ(std::fegetround(), GetParam());
  EXPECT_THAT(game.values(instance, "r"), Each(15));
}

TEST_P(RoundingMode, ThatACallbackSetsEndsWithIt) {
  const Game::Files files = summing("game.meddle() print()");
  const auto meddle = [](auto&&...) { std::fesetround(GetParam()); };
  Host host({.on_message = meddle,
             .read_file =
                 [&](const std::string& path) {
                   meddle();
                   return files.at(path);
                 },
             .collide = meddle,
             .functions = {{"meddle", 0, 0, meddle}}});
  const InstanceId instance = host.play(host.load("fx/a.toml"));
  ASSERT_TRUE(host.advance(0.1) && instance) << host.last_error().report;
  EXPECT_THAT(host.particles(instance, "e")->column("r"), Each(15));
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
}

INSTANTIATE_TEST_SUITE_P(, RoundingMode, testing::Values(FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO));

/// A locale with a decimal comma. It is built from nothing, since a system need not have any installed.
locale_t comma_locale() {
  const Folder folder;
  folder.write("ascii",
               "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
  folder.write("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  // It complains of the missing categories, and fails for that, but writes them all.
  const std::string command =
      "cd '" + folder.path().string() + "' && localedef -c -f ./ascii -i ./source ./comma 2>log";
  [[maybe_unused]] const int status = std::system(command.c_str());
  setenv("LOCPATH", folder.path().c_str(), 1);
  const ExcusedLeaks excused;  // glibc keeps its copy of LOCPATH
  const locale_t locale = newlocale(LC_NUMERIC_MASK, "comma", nullptr);
  unsetenv("LOCPATH");
  return locale;
}

TEST(Locale, OfTheGameChangesNothingAndHoldsInItsCallbacks) {
  const locale_t comma = comma_locale();
  ASSERT_NE(comma, nullptr);
  std::string points;
  const auto look = [&](auto&&...) { points += std::localeconv()->decimal_point; };
  Game game(one_emitter("", "function setup() game.look() print(0.5, ('%g'):format(1.5), tonumber('2,5')) end"),
            {.functions = {{"look", 0, 0, look}}});
  const locale_t before = uselocale(comma);
  game.start();
  look();
  uselocale(before);
  freelocale(comma);
  EXPECT_EQ(game.printed, "0.5\t1.5\tnil\n");
  EXPECT_THAT(points, testing::MatchesRegex(",,+"));
}

}  // namespace
}  // namespace polymote::test

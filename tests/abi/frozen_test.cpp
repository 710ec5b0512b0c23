// A plugin and a native effect that were built against the first installed headers still play.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Frozen : public testing::Test {
 protected:
  /// One step of two particles, in which dt is 1/16.
  test::Outcome play(const std::string& script) const {
    folder.write("e.toml", "steps_per_second = 16\nparams.stride = 10\n" + test::burst_effect(script, 2));
    return test::run_polymote(
        {"simulate", "e.toml", "--steps", "1", "--csv", "-", "--plugin-path", fs::path(FROZEN_PLUGIN).parent_path()},
        {folder.path()});
  }

  test::Folder folder;
};

TEST_F(Frozen, ThePluginPlaysAnEffect) {
  folder.write("s.frozen", "y stride sqrt\n");
  const test::Outcome outcome = play("s.frozen");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(",0,0,5.641592"));
  EXPECT_THAT(outcome.out, HasSubstr(",1,0,5.641592"));
  EXPECT_THAT(outcome.err, HasSubstr("y stride sqrt\n"));
}

TEST_F(Frozen, ThePluginsErrorsHaveTheirLines) {
  folder.write("s.frozen", "age stride sqrt\n");
  const test::Outcome outcome = play("s.frozen");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("s.frozen:1: error: the sentence makes no sense"));
  EXPECT_THAT(outcome.err, HasSubstr("in the sentence"));
}

TEST_F(Frozen, TheNativeEffectPlays) {
  fs::copy_file(FROZEN_EFFECT, folder.path() / "s.so");
  const test::Outcome outcome = play("s.so");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(",0,2.5,0,"));
  EXPECT_THAT(outcome.out, HasSubstr(",1,2.5,0,"));
}

}  // namespace
}  // namespace polymote

// Where plugins are looked for. Opening one runs its code, so a downloaded effect must not be able to bring one.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <polymote/polymote.hpp>

#include "cli/support/program.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A working folder and an effect's folder within it, with a plugin wherever one might be looked for.
class Search : public testing::Test {
 protected:
  Search() {
    for (const fs::path& top : {folder.path(), folder.path() / "effect"}) {
      for (const char* place : {".", "plugins", "polymote", "lib/polymote"}) {
        fs::create_directories(top / place);
        fs::copy_file(FROZEN_PLUGIN, top / place / "frozen.so");
      }
    }
    folder.write("effect/e.toml", "params.stride = 1\n" + test::burst_effect("s.frozen", 1));
    folder.write("effect/s.frozen", "x stride sqrt\n");
  }

  test::Outcome run(const std::vector<std::string>& arguments, const std::string& variable) const {
    return test::run_polymote(arguments, {folder.path(), {{"POLYMOTE_PLUGIN_PATH", variable}}});
  }

  test::Folder folder;
};

TEST_F(Search, NeverReachesTheWorkingFolderOrAnEffects) {
  for (const char* variable : {"", ":", "::", ":/usr/share", "/usr/share:"}) {
    const test::Outcome played = run({"check", "effect/e.toml"}, variable);
    EXPECT_EQ(played.status, 1) << variable;
    EXPECT_THAT(played.err, HasSubstr("no plugin runs 's.frozen'")) << variable;

    const auto listed = nlohmann::json::parse(run({"plugins", "--json"}, variable).out);
    EXPECT_THAT(listed.at("loaded").dump(), Not(HasSubstr("frozen"))) << variable;
    EXPECT_EQ(listed.at("rejected").dump(), "[]") << variable;
  }
}

TEST_F(Search, AnEmptyOptionIsNotTheWorkingFolder) {
  const test::Outcome outcome = run({"check", "effect/e.toml", "--plugin-path", ""}, "");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--plugin-path"));
}

TEST_F(Search, ReachesThemWhenTheyAreNamed) {
  EXPECT_EQ(run({"check", "effect/e.toml"}, ".").status, 0);
  EXPECT_EQ(run({"check", "effect/e.toml", "--plugin-path", "effect"}, "").status, 0);
}

TEST_F(Search, IsTheSameInAGame) {
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  Host unnamed({.plugin_folders = {""}});
  EXPECT_FALSE(unnamed.load("effect/e.toml"));
  EXPECT_THAT(unnamed.last_error().text, HasSubstr("no plugin runs 's.frozen'"));
  EXPECT_TRUE(Host({.plugin_folders = {"."}}).load("effect/e.toml"));
  fs::current_path(before);
}

}  // namespace
}  // namespace polymote

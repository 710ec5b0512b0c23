// A game that links its plugins, and has no plugin file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <polymote/plugin_abi.h>

#include <string>
#include <vector>

#include "api/game.hpp"

extern "C" {
const pm_plugin* pm_plugin_entry_drift(void);
const pm_plugin* pm_plugin_entry_lua(void);
const pm_plugin* pm_plugin_entry_native(void);
const pm_plugin* pm_plugin_entry_python(void);
}

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Game::Files scripts{{"a.lua", "function update(p, dt) p.x = p.x + 2 end"},
                          {"a.py", "def update(p, dt): p.x += 3"},
                          {"a.drift", "0.5"},
                          {NATIVE_EFFECT, "a native effect's bytes come from the disk"}};

/// The particle's x after two steps, or nothing if the effect does not play.
std::vector<float> x_with(Game& game, const std::string& script) {
  const std::string path = "effect" + std::to_string(game.files.size()) + ".toml";
  game.files[path] = "[[emitter]]\nname = 'e'\nbursts = [{ count = 1 }]\nscript = '" + script + "'\n";
  const InstanceId instance = game.start(path);
  return game.errors.empty() && game.run(2) ? game.values(instance, "x") : std::vector<float>();
}

TEST(StaticPlugins, NoLanguageComesFromAFile) {
  Game game(scripts);
  EXPECT_THAT(x_with(game, "a.lua"), ElementsAre());
  EXPECT_THAT(game.log, HasSubstr("no language plugin loaded"));
}

TEST(StaticPlugins, SeveralPlayInOneProgram) {
  Game game(scripts, {.plugins = {pm_plugin_entry_lua(), pm_plugin_entry_python(), pm_plugin_entry_native(),
                                  pm_plugin_entry_drift()}});
  EXPECT_THAT(x_with(game, "a.lua"), ElementsAre(4));
  EXPECT_THAT(x_with(game, "a.py"), ElementsAre(6));
  EXPECT_THAT(x_with(game, "a.drift"), ElementsAre(1));
  EXPECT_THAT(x_with(game, NATIVE_EFFECT), ElementsAre(1));
  EXPECT_THAT(game.log, testing::Not(HasSubstr("left out")));
}

TEST(StaticPlugins, ABadOrDuplicateTableIsLeftOutWithItsReason) {
  pm_plugin newer = *pm_plugin_entry_drift();
  ++newer.abi_major;
  pm_plugin unstartable = *pm_plugin_entry_drift();
  unstartable.start = nullptr;
  pm_plugin impostor = *pm_plugin_entry_drift();
  impostor.language = "lua";

  Game game(scripts, {.plugins = {&newer, &unstartable, pm_plugin_entry_lua(), &impostor}});
  EXPECT_THAT(x_with(game, "a.lua"), ElementsAre(4));
  EXPECT_THAT(game.log, HasSubstr("built for plugin ABI 2"));
  EXPECT_THAT(game.log, HasSubstr("lacks one of language, file_extension, runtime and start"));
  EXPECT_THAT(game.log, HasSubstr("'lua' is already provided by the program"));
}

}  // namespace
}  // namespace polymote::test

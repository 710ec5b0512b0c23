// Replacing a library while it plays: in a live session, as the viewer has, and in a game.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <fstream>

#include "api/game.hpp"
#include "session/session_fixture.hpp"
#include "support/bytes.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string effect = "[[emitter]]\nname = 'e'\nscript = 'v.so'\nbursts = [{ count = 1 }]\nlifetime = inf\n";

std::string library(const std::string& name) { return bytes_of(std::filesystem::path(VERSIONS_FOLDER) / name); }

/// What a file may hold while it is being copied or linked.
std::vector<std::string> half_written(const std::string& whole) {
  const std::string start = whole.substr(0, 5000);
  return {"", start, whole.substr(0, whole.size() - 1), start + std::string(whole.size() - start.size(), '\0')};
}

size_t copies_in_memory() {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code ignored;
    if (read_symlink(entry, ignored).string().starts_with("/memfd:v.so")) ++count;
  }
  return count;
}

TEST(NativeReload, ASaveTakesEffectAndABrokenOneLeavesTheOldCodePlaying) {
  SessionFixture fixture({{"effect.toml", effect}, {"v.so", library("1.so")}});
  fixture.step(2);
  for (const std::string& broken : half_written(library("2.so"))) {
    EXPECT_FALSE(fixture.save("v.so", broken));
    EXPECT_THAT(fixture.errors(), ElementsAre(HasSubstr(broken.empty() ? "v.so:0: this is not a shared library"
                                                                       : "v.so:0: the library is cut short")));
    fixture.step();
    EXPECT_THAT(fixture.values(field::x), ElementsAre(1));
  }
  for (const int version : {2, 1, 2}) {
    EXPECT_TRUE(fixture.save("v.so", library(std::to_string(version) + ".so")));
    fixture.step();
    EXPECT_THAT(fixture.values(field::x), ElementsAre(version));
    EXPECT_EQ(copies_in_memory(), 1U);
  }
  EXPECT_THAT(fixture.errors(), ElementsAre());
}

TEST(NativeReload, AGameKeepsTheVersionThatItLoadedUntilItReloads) {
  const Folder folder;
  const std::string path = folder.write("a.toml", effect);
  const auto overwrite = [&](const std::string& bytes) { std::ofstream(folder.path() / "v.so") << bytes; };
  overwrite(library("1.so"));
  {
    Game game({{path, effect}, {folder.path() / "v.so", "the library comes from the disk"}});
    const InstanceId first = game.start(path);
    overwrite(library("2.so").substr(0, 5000));
    EXPECT_FALSE(game.host.reload(game.effect));
    EXPECT_THAT(game.host.last_error().text, HasSubstr("cut short"));

    overwrite(library("2.so"));
    const InstanceId second = game.host.play(game.effect);
    ASSERT_TRUE(game.run(2)) << game.log;
    EXPECT_THAT(game.values(first, "x"), ElementsAre(1));
    EXPECT_THAT(game.values(second, "x"), ElementsAre(1));
    EXPECT_EQ(game.values(first, "y"), game.values(second, "y"));  // they share static data

    ASSERT_TRUE(game.host.reload(game.effect) && game.run(1)) << game.log;
    EXPECT_THAT(game.values(first, "x"), ElementsAre(2));
    EXPECT_THAT(game.values(second, "x"), ElementsAre(2));
  }
  EXPECT_EQ(copies_in_memory(), 0U);
}

TEST(NativeReload, ALibraryFindsOneBesideItAndCannotChangeTheRoundingModeAsItLoads) {
  SessionFixture fixture(
      {{"effect.toml", effect}, {"v.so", library("3.so")}, {"neighbour.so", library("neighbour.so")}});
  EXPECT_EQ(std::fegetround(), FE_TONEAREST);
  std::ofstream(fixture.folder().path() / "v.so").flush();
  fixture.step(2);
  EXPECT_THAT(fixture.values(field::x), ElementsAre(3));
}

}  // namespace
}  // namespace polymote::test

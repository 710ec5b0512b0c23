#include <gmock/gmock.h>

#include <cmath>

#include "runtime/asset/read_effect.hpp"
#include "support/playground.hpp"

namespace polymote::test {
namespace {

EffectDescription read(const std::string& keys) {
  const Folder folder;
  return read_effect(folder.write("effect.toml", "[[emitter]]\nname = 'a'\n" + keys));
}

TEST(ReadLook, CurvesAreStraightBetweenTheirPointsAndLevelBeyond) {
  const Look look =
      read(
          "size_over_life = [0, 4, 2]\ncolor_over_life = ['#ff0000', [0, 0, 2, 0]]\n"
          "alpha_over_life = [{ at = 0.2, value = 1 }, { at = 0.6, value = 0.5 }, { at = 0.6, value = 0 }]")
          .emitters[0]
          .look;
  EXPECT_EQ(look.size_over_life.at(0.25)[0], 2);
  EXPECT_EQ(look.size_over_life.at(1)[0], 2);
  EXPECT_EQ(look.size_over_life.at(NAN)[0], 0);
  EXPECT_EQ(look.size_over_life.peak(), 4);
  EXPECT_THAT(look.color_over_life.at(0.5), testing::ElementsAre(0.5, 0, 1, 0.5));
  EXPECT_EQ(look.alpha_over_life.at(0)[0], 1);
  EXPECT_DOUBLE_EQ(look.alpha_over_life.at(0.4)[0], 0.75);
  EXPECT_EQ(look.alpha_over_life.at(0.6)[0], 0);
}

TEST(ReadLook, AMistakeIsRefusedAtItsLine) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"shader = 'absent.frag'", "absent.frag"},
      {"blend = 'overlay'", "alpha, additive, premultiplied, opaque"},
      {"stretch = 0.1", "add align = \"velocity\""},
      {"soft = -1", "'soft' must be from 0"},
      {"sort_group = 'g'\nsort = 'none'", "needs a 'sort'"},
      {"sort_group = ''", "at least one character"},
      {"flipbook = { columns = 0 }", "from 1 to 256"},
      {"flipbook = { columns = 2, rows = 2, frames = 5 }", "from 1 to 4"},
      {"flipbook = { rate = 5, over_life = true }", "not both"},
      {"flipbook = { colums = 2 }", "did you mean 'columns'"},
      {"size_over_life = 2", "a list"},
      {"size_over_life = []", "at least one value"},
      {"size_over_life = [1, nan]", "a number"},
      {"alpha_over_life = [0, 2]", "from 0 to 1"},
      {"alpha_over_life = [0, { at = 1, value = 1 }]", "use one form"},
      {"alpha_over_life = [{ at = 1 }]", "needs an 'at' and a 'value'"},
      {"alpha_over_life = [{ at = 1, value = 0 }, { at = 0.5, value = 1 }]", "put them in order"},
      {"color_over_life = [1, 0, 0]", "[r, g, b]"},
  };
  for (const auto& [keys, message] : cases) {
    try {
      read(keys);
      ADD_FAILURE() << "read " << keys;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr(message));
      EXPECT_EQ(error.diagnostic().where.line, 3) << keys;
    }
  }
}

}  // namespace
}  // namespace polymote::test

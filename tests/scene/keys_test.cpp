#include <random>

#include "scene/scene_fixture.hpp"
#include "tools/scene/input/key_file.hpp"

namespace polymote::test {
namespace {

Playground::Files listener(const std::string& keys) {
  return {{"scene.toml", "steps_per_second = 10\n[[object]]\nbehaviour = 'b.lua'"},
          {"b.lua",
           "function update() print((keys.pressed('w') and 'p' or '') .. (keys.held('w') and 'h' or '') .. "
           "(keys.released('w') and 'r' or '')) end"},
          {"keys.txt", keys}};
}

/// What the behaviour sees of a key in each of five steps, with a comma after each.
std::string seen(const std::string& keys) {
  SceneFixture fixture(listener(keys));
  EXPECT_TRUE(fixture.step(5)) << fixture.messages();
  std::string text = fixture.printed();
  std::replace(text.begin(), text.end(), '\n', ',');
  return text;
}

TEST(Keys, AChangeAppliesFromTheFirstStepThatStartsAtOrAfterIt) {
  EXPECT_EQ(seen("0 w down\n0.3 w up"), "ph,h,h,r,,");
  EXPECT_EQ(seen("0.001 w down\n0.301 w up"), ",ph,h,h,r,");
}

TEST(Keys, NothingShorterThanAStepIsLost) {
  EXPECT_EQ(seen("0.11 w down\n0.12 w up"), ",,phr,,,");
  EXPECT_EQ(seen("0 w down\n0.11 w up\n0.12 w down"), "ph,h,phr,h,h,");
}

TEST(Keys, TheFileMayBeUntidy) {
  EXPECT_EQ(seen("\xEF\xBB\xBF# a drive\r\n\r\n 0.3\tW  Up # late\r\n0.1 w down\n0.2 w down\n0 w up\n"), ",ph,h,r,,");
}

TEST(Keys, AWrongLineIsLocated) {
  for (const auto& [line, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"1 lfet down", "there is no key 'lfet'; did you mean 'left'?"},
           {"1 w", "a line has a time, a key, and 'down' or 'up'"},
           {"1 w down 2", "a line has a time"},
           {"1 w held", "a key goes 'down' or 'up', not 'held'"},
           {"1,5 w down", "'1,5' is not a time"},
           {"-1 w down", "'-1' is not a time"},
           {"nan w down", "'nan' is not a time"},
           {"1e999 w down", "'1e999' is not a time"}}) {
    EXPECT_THAT(SceneFixture(listener("0 a down\n" + line)).messages(), testing::StartsWith("keys.txt:2: " + message));
  }
}

TEST(Keys, AHistoryReplaysToTheSameSteps) {
  std::mt19937 random(2);
  const Folder folder;
  for (const double steps_per_second : {60.0, 7.3, 9999.0}) {
    const auto states = [&](Keyboard& keyboard, bool type) {
      std::string text;
      for (int step = 0; step < 500; ++step) {
        while (type && random() % 2 == 0)
          keyboard.change(static_cast<Key>(random() % key_names().size()), random() % 2 == 0);
        keyboard.begin_step(step / steps_per_second);
        for (size_t index = 0; index < key_names().size(); ++index) {
          const auto key = static_cast<Key>(index);
          text += static_cast<char>('0' + keyboard.held(key) + 2 * keyboard.pressed(key) + 4 * keyboard.released(key));
        }
      }
      return text;
    };
    Keyboard live;
    const std::string driven = states(live, true);
    ASSERT_GT(live.history().size(), 100);
    Keyboard replayed(read_key_file(folder.write("drive.keys", key_file_text(live.history()))));
    EXPECT_TRUE(states(replayed, false) == driven);
  }
}

}  // namespace
}  // namespace polymote::test

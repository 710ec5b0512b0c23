// The plugin binds an environment that has nothing to do with particles.
#include <gmock/gmock.h>

#include <array>
#include <cstring>

#include "python/scripts.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;

const char* count_letters(pm_context* context, const pm_value* arguments, pm_value* results) {
  if (*arguments[0].string == '\0') return "the word is empty";
  results[0].integer = static_cast<int64_t>(std::strlen(arguments[0].string) + context->row);
  results[1].integer = arguments[1].integer == 0 ? 1 : 0;
  return nullptr;
}

constexpr std::array fields{pm_field{"coins", "", PM_INT64, 0}, pm_field{"open", "", PM_BOOL, 0}};
constexpr pm_record chest{"Chest", "", fields.data(), fields.size()};
constexpr std::array given{pm_parameter{"word", PM_STRING, 0}, pm_parameter{"flag", PM_BOOL, 0}};
constexpr std::array yielded{pm_parameter{"count", PM_INT64, 0}, pm_parameter{"opposite", PM_BOOL, 0}};
constexpr pm_function letters{"words", "letters", "", given.data(), 2, yielded.data(), 2, &count_letters};
constexpr std::array parameters{pm_parameter{"bonus", PM_INT64, 0}, pm_parameter{"chest", PM_RECORD, 0}};
constexpr pm_callback loot{"loot", "", parameters.data(), parameters.size()};
constexpr pm_environment treasure{sizeof(pm_environment), &chest, 1, nullptr, 0, &letters, 1, nullptr, 0, &loot, 1};

constexpr std::string_view source = R"(import math, random
assert isinstance(random.random(), float) and math.sqrt(4) == 2 and "fx" not in __builtins__
def loot(bonus, chest: Chest):
    chest.coins += 1.0
    count, chest.open = words.letters("é" * bonus, chest.open)
    chest.coins += count
)";

struct Context : pm_context {
  std::string reported;
};

void loot_chests(const std::filesystem::path& plugin_folder) {
  Context context{{sizeof(pm_context), 0,
                   [](pm_context*, const char* path, size_t* length, const char** error) {
                     *length = source.size();
                     *error = "there is no such file";
                     return std::string_view(path).ends_with("/loot.py") ? source.data() : nullptr;
                   },
                   [](pm_context* self, const pm_diagnostic* diagnostic) {
                     static_cast<Context*>(self)->reported = std::to_string(diagnostic->line) + diagnostic->message;
                   },
                   [](pm_context*, const char*, size_t) {}}};
  Plugins plugins({&plugin_folder, 1});
  const auto script = plugins.for_language("python")->engine().load("/nowhere/loot.py", treasure, context);

  std::array<int64_t, 4> bonuses{1, 3, 0, 1};
  std::array<int64_t, 4> coins{10, 20, 30, 40};
  std::array<uint8_t, 4> open{0, 1, 0, 0};
  const pm_column bonus_column{bonuses.data(), 1};
  const std::array chest_columns{pm_column{coins.data(), 1}, pm_column{open.data(), 1}};
  const std::array arguments{&bonus_column, chest_columns.data()};
  EXPECT_THROW(script->call({sizeof(pm_batch), 0, 4, arguments.data()}), PluginFailed);

  EXPECT_THAT(coins, ElementsAre(13, 28, 30, 40));
  EXPECT_THAT(open, ElementsAre(1, 0, 0, 0));
  EXPECT_EQ(context.reported, "5RuntimeError: the word is empty");
}

TEST(Environment, AnyIsBoundAndABatchStopsAtItsFirstError) { loot_chests(POLYMOTE_PLUGIN_DIR); }

TEST(Environment, ASecondCopyOfThePluginSharesTheInterpreter) {
  Playground first(python_effect("def update(p, dt): p.x += 1"), Tier::vector);
  const Folder elsewhere;
  std::filesystem::copy(POLYMOTE_PLUGIN_DIR "/python.so", elsewhere.path());
  loot_chests(elsewhere.path());
  ASSERT_TRUE(first.step()) << error_text(first);
  EXPECT_THAT(first.values("x"), ElementsAre(1));
}

}  // namespace
}  // namespace polymote::test

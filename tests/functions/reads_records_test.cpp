// PM_FUNCTION_READS_RECORDS, in an environment that has nothing to do with particles.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "runtime/script/plugins.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;

struct ContextFixture : pm_context {
  std::string source;
  std::string error;
  uint32_t error_line = 0;
  std::array<float, 2> levels{1, 2};
  std::array<uint8_t, 2> open{};
  std::array<double, 2> kept{};
  std::vector<std::pair<float, bool>> seen;

  static ContextFixture& of(pm_context* context) { return *static_cast<ContextFixture*>(context); }
};

const char* look(pm_context* context, const pm_value* arguments, pm_value* /*results*/) {
  if (*arguments[0].string == '\0') return "it has no label";
  ContextFixture& fixture = ContextFixture::of(context);
  fixture.seen.emplace_back(fixture.levels.at(context->row), fixture.open.at(context->row) != 0);
  return nullptr;
}

constexpr std::array<pm_field, 3> fields{
    {{"level", "", PM_FLOAT32, 0}, {"open", "", PM_BOOL, 0}, {"kept", "", PM_FLOAT64, 0}}};
constexpr pm_record tank{"Tank", "", fields.data(), fields.size()};
constexpr pm_parameter label{"label", PM_STRING, 0};
constexpr pm_function look_function{"gauge", "look", "", &label, 1, nullptr, 0, look};
constexpr uint32_t look_flags = PM_FUNCTION_READS_RECORDS;
constexpr pm_parameter a_tank{"t", PM_RECORD, 0};
constexpr std::array<pm_callback, 2> callbacks{{{"fill", "", &a_tank, 1}, {"idle", "", nullptr, 0}}};
constexpr pm_environment plant{sizeof(pm_environment), &tank, 1,          nullptr, 0, &look_function, 1, nullptr, 0,
                               callbacks.data(),       2,     &look_flags};

struct Language {
  const char* name;
  const char* fills;
  const char* fails_on_line_3;
  const char* passes_a_nul;
};

constexpr std::array<Language, 3> languages{{
    {"lua",
     R"(function fill(t)
          t.level = t.level + 0.1 coroutine.wrap(gauge.look)("a")
          t.open = true gauge.look("b")
          t.kept = t.level t.level = 7.0
        end
        function idle() gauge.look("c") end)",
     "\nfunction fill(t)\ngauge.look('')\nend", R"(function fill(t) gauge.look('a\0b') end)"},
    {"angelscript",
     R"(void fill(Tank& t) {
          t.level += 0.1; gauge::look("a");
          t.open = true; gauge::look("b");
          t.kept = t.level; t.level = 7;
        }
        void idle() { gauge::look("c"); })",
     "\nvoid fill(Tank& t) {\ngauge::look('');\n}", R"(void fill(Tank& t) { gauge::look('a\0b'); })"},
    {"python", R"(def fill(t):
          t.level += 0.1; gauge.look("a")
          t.open = True; gauge.look("b")
          t.kept = t.level; t.level = 7
def idle(): gauge.look("c"))",
     "\ndef fill(t):\n gauge.look('')", R"(def fill(t): gauge.look('a\0b'))"},
}};

class ReadsRecords : public testing::TestWithParam<Language> {
 protected:
  void load(const char* source) {
    fixture.size = sizeof(pm_context);
    fixture.source = source;
    fixture.read_source = [](pm_context* self, const char*, size_t* length, const char**) {
      *length = ContextFixture::of(self).source.size();
      return ContextFixture::of(self).source.c_str();
    };
    fixture.report = [](pm_context* self, const pm_diagnostic* diagnostic) {
      ContextFixture::of(self).error = diagnostic->message;
      ContextFixture::of(self).error_line = diagnostic->line;
    };
    script = plugins.for_language(GetParam().name)->engine().load("plant", plant, fixture);
  }

  void fill() {
    const std::array<pm_column, 3> columns{
        {{fixture.levels.data(), 1}, {fixture.open.data(), 1}, {fixture.kept.data(), 1}}};
    const pm_column* const argument = columns.data();
    script->call({sizeof(pm_batch), 0, 2, &argument});
  }

  Plugins plugins{std::array{std::filesystem::path(POLYMOTE_PLUGIN_DIR)}};
  ContextFixture fixture{};
  std::unique_ptr<IScript> script;
};

TEST_P(ReadsRecords, TheFunctionSeesAssignedFieldsAndTheScriptKeepsAllTheirBits) {
  load(GetParam().fills);
  fill();
  EXPECT_THAT(fixture.seen, ElementsAre(std::pair(1.1F, false), std::pair(1.1F, true), std::pair(2.1F, false),
                                        std::pair(2.1F, true)));
  EXPECT_THAT(fixture.kept, ElementsAre(1.1, 2.1));
  EXPECT_THAT(fixture.levels, ElementsAre(7, 7));
}

TEST_P(ReadsRecords, ACallbackWithoutARecordStoresNothingOfAnEarlierOne) {
  load(GetParam().fills);
  fill();
  fixture.levels = {3, 4};
  script->call({sizeof(pm_batch), 1, 1, nullptr});
  EXPECT_EQ(fixture.seen.back().first, 3);
  EXPECT_THAT(fixture.levels, ElementsAre(3, 4));
}

TEST_P(ReadsRecords, ItsMessageIsAnErrorAtTheCallersLine) {
  load(GetParam().fails_on_line_3);
  EXPECT_THROW(fill(), PluginFailed);
  EXPECT_THAT(fixture.error, testing::HasSubstr("it has no label"));
  EXPECT_EQ(fixture.error_line, 3U);
}

TEST_P(ReadsRecords, AStringIsNeverCutShortAtANul) {
  load(GetParam().passes_a_nul);
  EXPECT_THROW(fill(), PluginFailed);
  EXPECT_THAT(fixture.seen, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Languages, ReadsRecords, testing::ValuesIn(languages),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace polymote::test

// The plugin knows nothing of particles: it binds whatever environment it is given, and answers look-ups into it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <polymote/ext/draft/compile.hpp>

#include <array>
#include <cstring>

#include "runtime/script/plugins.hpp"

namespace polymote::test {
namespace {

const std::array<pm_field, 3> door_fields{
    {{"turns", "", PM_INT64, 0}, {"open", "", PM_BOOL, 0}, {"end", "", PM_FLOAT64, 0}}};
const pm_record door{"Door", "", door_fields.data(), door_fields.size()};

const std::array<pm_parameter, 2> knock_parameters{{{"word", PM_STRING, 0}, {"loudly", PM_BOOL, 0}}};
const std::array<pm_parameter, 2> knock_results{{{"letters", PM_INT64, 0}, {"heard", PM_BOOL, 0}}};
const char* knock(pm_context* context, const pm_value* arguments, pm_value* results) {
  if (*arguments[0].string == '\0') return "100% silence";
  results[0].integer = static_cast<int64_t>(std::strlen(arguments[0].string) + context->row);
  results[1].integer = arguments[1].integer;
  return nullptr;
}
const pm_function knock_function{"house", "knock", "", knock_parameters.data(), 2, knock_results.data(), 2, knock};
const pm_constant floors{"house", "FLOORS", 3};

const std::array<pm_parameter, 2> visit_parameters{{{"guest", PM_INT64, 0}, {"door", PM_RECORD, 0}}};
const pm_callback visit{"visit", "", visit_parameters.data(), visit_parameters.size()};
const pm_environment house{sizeof(pm_environment), &door, 1, nullptr, 0, &knock_function, 1, &floors, 1, &visit, 1};

struct Context : pm_context {
  std::string source;
  std::string reported;
};

class Environment : public testing::Test {
 protected:
  void load(std::string source) {
    context.size = sizeof(pm_context);
    context.source = std::move(source);
    context.read_source = [](pm_context* self, const char*, size_t* length, const char**) {
      *length = static_cast<Context*>(self)->source.size();
      return static_cast<Context*>(self)->source.c_str();
    };
    context.report = [](pm_context* self, const pm_diagnostic* diagnostic) {
      static_cast<Context*>(self)->reported = diagnostic->message;
    };
    script = plugins.for_language("lua")->engine().load("house.lua", house, context);
    compile = static_cast<const pm_compile*>(script->extension(PM_EXT_COMPILE));
  }

  void run() {
    std::array<int64_t, 2> guests{10, 20};
    const pm_column guest{guests.data(), 1};
    const std::array<pm_column, 3> fields{{{turns.data(), 1}, {open.data(), 1}, {ends.data(), 1}}};
    const std::array<const pm_column*, 2> arguments{&guest, fields.data()};
    script->call({sizeof(pm_batch), 0, 2, arguments.data()});
  }

  pm_term get(const pm_term& object, const pm_term& key) const {
    return compile->get(compile->self, object.as.handle, &key);
  }
  pm_term upvalue(int index, const char* name) const {
    return get(get(compile->entry(compile->self, 0), term::integer(index)), term::string(name));
  }

  Plugins plugins{std::array{std::filesystem::path(POLYMOTE_PLUGIN_DIR)}};
  Context context{};
  std::unique_ptr<IScript> script;
  const pm_compile* compile = nullptr;
  std::array<int64_t, 2> turns{};
  std::array<uint8_t, 2> open{};
  std::array<double, 2> ends{1, 2};
};

TEST_F(Environment, BindsEveryType) {
  load(R"(function visit(guest, door)
    door.turns, door.open = house.knock("abc", guest > 10)
    door.turns = door.turns + guest + house.FLOORS
    door["end"] = door["end"] + 0.1
  end)");
  run();
  EXPECT_THAT(turns, testing::ElementsAre(16, 27));
  EXPECT_THAT(open, testing::ElementsAre(0, 1));
  EXPECT_THAT(ends, testing::ElementsAre(1.1, 2.1));
}

TEST_F(Environment, RowsBeforeAFailureKeepTheirResults) {
  load(R"(function visit(guest, door)
    house.knock(guest == 10 and "a" or "", true)
    door["end"] = 0.5
  end)");
  EXPECT_THROW(run(), PluginFailed);
  EXPECT_EQ(context.reported, "100% silence");
  EXPECT_THAT(ends, testing::ElementsAre(0.5, 2));
}

TEST_F(Environment, OnlyWhatNoFunctionAssignsIsSteady) {
  load("local fixed, counter = 1, 2\nfunction visit() return fixed, counter end\nfunction bump() counter = 3 end");
  EXPECT_EQ(upvalue(0, "fixed").flags, PM_TERM_STEADY);
  EXPECT_EQ(upvalue(1, "counter").flags, 0U);
}

TEST_F(Environment, HandlesAndStringsOutliveTheScriptsOwnReferences) {
  load("local held = { ('x'):rep(50) }\nfunction visit() held = {} collectgarbage() end");
  const pm_term table = upvalue(0, "held");
  const pm_term text = get(table, term::integer(1));
  run();
  EXPECT_NE(upvalue(0, "held").as.handle, table.as.handle);
  EXPECT_EQ(get(table, term::symbol(PM_SYMBOL_LENGTH)).as.integer, 1);
  EXPECT_EQ(text.as.string, std::string(50, 'x'));
}

TEST_F(Environment, LookUpsRunNoneOfTheScriptsCode) {
  load("local trap = setmetatable({}, { __index = error, __len = error })\nfunction visit() return trap end");
  EXPECT_EQ(get(upvalue(0, "trap"), term::string("absent")).kind, PM_TERM_NIL);
  EXPECT_EQ(get(upvalue(0, "trap"), term::symbol(PM_SYMBOL_LENGTH)).as.integer, 0);
}

}  // namespace
}  // namespace polymote::test

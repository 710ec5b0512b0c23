// The plugin binds whatever environment it is given, with types that particles do not use.
#include <gmock/gmock.h>

#include <array>
#include <polymote/ext/draft/compile.hpp>
#include <string>
#include <vector>

#include "runtime/script/plugins.hpp"

namespace polymote::test {
namespace {

using testing::ElementsAre;

/// Has a record `Lamp`, the function `grid::fee(tariff, units)`, and the callback `meter(lit, lamp, units)`.
class Grid : public testing::Test, protected pm_context {
 protected:
  Grid() : pm_context{sizeof(pm_context), 0, give_source, keep_error, nullptr} {}

  std::unique_ptr<IScript> load(const std::string& text) {
    source_ = text;
    return plugins_.for_language("angelscript")->engine().load("grid.as", environment, *this);
  }

  std::string error;

 private:
  static const char* give_source(pm_context* self, const char* /*path*/, size_t* length, const char** /*error*/) {
    *length = static_cast<Grid*>(self)->source_.size();
    return static_cast<Grid*>(self)->source_.c_str();
  }
  static void keep_error(pm_context* self, const pm_diagnostic* fault) {
    static_cast<Grid*>(self)->error = fault->message;
  }
  static const char* fee(pm_context* context, const pm_value* arguments, pm_value* results) {
    if (arguments[0].string != std::string("a tariff with a long name")) return "no such tariff";
    results[0].integer = arguments[1].integer + static_cast<int64_t>(context->row);
    return nullptr;
  }

  static constexpr std::array<pm_field, 2> fields{{{"bill", "", PM_INT64, 0}, {"on", "", PM_BOOL, 0}}};
  static constexpr pm_record lamp{"Lamp", "", fields.data(), 2};
  static constexpr std::array<pm_parameter, 2> usage{{{"tariff", PM_STRING, 0}, {"units", PM_INT64, 0}}};
  static constexpr pm_function function{"grid", "fee", "", usage.data(), 2, &usage[1], 1, fee};
  static constexpr std::array<pm_parameter, 3> reading{
      {{"lit", PM_BOOL, 0}, {"lamp", PM_RECORD, 0}, {"units", PM_INT64, 0}}};
  static constexpr pm_callback meter{"meter", "", reading.data(), 3};
  static constexpr pm_environment environment{
      sizeof(pm_environment), &lamp, 1, nullptr, 0, &function, 1, nullptr, 0, &meter, 1};

  Plugins plugins_{std::vector<std::filesystem::path>{POLYMOTE_PLUGIN_DIR}};
  std::string source_;
};

TEST_F(Grid, RowsRunUntilOneFails) {
  const auto script = load(R"(void meter(bool lit, Lamp& lamp, int64 units) {
    lamp.on = lit;
    lamp.bill += grid::fee(lamp.bill < 0 ? "none" : "a tariff with a long name", units);
  })");
  uint8_t lit = 1;
  int64_t units = int64_t{1} << 60;
  std::vector<int64_t> bills{1, 5, -1, 7};
  std::vector<uint8_t> on(bills.size());
  const std::array<pm_column, 4> columns{{{&lit, 0}, {bills.data(), 1}, {on.data(), 1}, {&units, 0}}};
  const std::array arguments{&columns[0], &columns[1], &columns[3]};

  EXPECT_THROW(script->call({sizeof(pm_batch), 0, bills.size(), arguments.data()}), PluginFailed);
  EXPECT_EQ(error, "no such tariff");
  EXPECT_THAT(bills, ElementsAre(units + 1, units + 6, -1, 7));
  EXPECT_THAT(on, ElementsAre(1, 1, 0, 0));
}

TEST_F(Grid, OnlyWhatNoFunctionAssignsIsSteady) {
  const auto script = load(R"(int fixed = 1, set, stepped, output; int64 wide;
    void fill(int &out n) { n = 1; }
    void meter(bool, Lamp&, int64) { set = fixed; stepped++; wide += fixed; fill(output); })");
  const auto& compile = *static_cast<const pm_compile*>(script->extension(PM_EXT_COMPILE));
  std::vector<uint32_t> flags;
  for (const char* name : {"fixed", "set", "stepped", "wide", "output"}) {
    const pm_term key = term::string(name);
    flags.push_back(compile.get(compile.self, compile.entry(compile.self, 0).as.handle, &key).flags);
  }
  EXPECT_THAT(flags, ElementsAre(PM_TERM_STEADY, 0, 0, 0, 0));
}

// The host may ask one script for a graph that it heard of from another.
TEST_F(Grid, CodesDependOnTheTextAlone) {
  const auto code_of = [](IScript& script) {
    const auto& compile = *static_cast<const pm_compile*>(script.extension(PM_EXT_COMPILE));
    return compile.entry(compile.self, 0).code;
  };
  const std::string text = "void meter(bool lit, Lamp& lamp, int64) { lamp.on = lit; }";
  const uint64_t code = code_of(*load(text));
  const auto twin = load(text);
  const auto& compile = *static_cast<const pm_compile*>(twin->extension(PM_EXT_COMPILE));
  const pm_graph* graph = compile.graph(compile.self, code);
  ASSERT_NE(graph, nullptr);
  EXPECT_STREQ(graph->name, "meter");
  EXPECT_NE(code_of(*load("\n" + text)), code);
}

}  // namespace
}  // namespace polymote::test

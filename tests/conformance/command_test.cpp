// `polymote plugins test` on the bundled plugins, and with scripts and options as an author might give them.
#include <csignal>

#include "common/files/files.hpp"
#include "conformance/report.hpp"
#include "support/playground.hpp"
#include "tools/conformance/suite.hpp"

namespace polymote::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

void expect_to_conform(const std::string& language, const Words& skipped) {
  // In one process, a sanitizer also gets to look for leaks at the end.
  Report report = test_plugin(language, sanitized ? Words{"--in-process"} : Words{});
  for (const std::string& check : report.failed) ADD_FAILURE() << testing::PrintToString(report.checks[check]);
  EXPECT_EQ(report.skipped, skipped);
  EXPECT_EQ(report.passed.size() + skipped.size(), conformance::all_checks().size());
}

TEST(Bundled, LuaConforms) { expect_to_conform("lua", {}); }

TEST(Bundled, AngelScriptConforms) { expect_to_conform("angelscript", {"numbers.random"}); }

TEST(Bundled, PythonConforms) { expect_to_conform("python", {}); }

TEST(Bundled, NativeGetsTheChecksThatNeedNoScript) {
  Report report = test_plugin("native");
  EXPECT_THAT(report.passed, ElementsAre("plugin.names", "plugin.engines", "plugin.missing_file"));
  EXPECT_THAT(report.failed, IsEmpty());
  EXPECT_THAT(report.checks["records.order"]["found"], HasSubstr("machine code"));
}

class Scripts : public testing::Test {
 protected:
  void take(const Words& names) {
    for (const std::string& name : names) fs::copy(fs::path(lua_scripts) / (name + ".lua"), folder.path());
  }
  Report run(const Words& checks = {}) {
    Words options = only(checks);
    options.insert(options.end(), {"--scripts", folder.path()});
    return test_plugin("lua", options);
  }

  Folder folder;
};

TEST_F(Scripts, TheRequiredOnesAreEnoughToPassAndToShowThatTiersAgree) {
  take({"assign", "sum", "calls", "literal", "operators"});
  Report report = run();
  EXPECT_THAT(report.failed, IsEmpty());
  EXPECT_GE(report.passed.size(), 30U);
  EXPECT_THAT(report.passed, IsSupersetOf({"tiers.operators", "tiers.functions"}));
  EXPECT_EQ(report.checks["interrupt.callback"]["verdict"], "skipped");
  EXPECT_EQ(report.checks["interrupt.callback"]["found"], "there is no endless.lua");
}

TEST_F(Scripts, LuasOlderNameForAtanIsTheHostsToo) {
  take({"assign"});
  folder.write("maths.lua", "function step(c, k) c.v, c.w = math.sin(c.u), math.atan2(c.u, k) end");
  EXPECT_THAT(run({"numbers.maths", "tiers.maths"}).passed, ElementsAre("numbers.maths", "tiers.maths"));
}

TEST_F(Scripts, AMissingRequiredOneFails) {
  take({"assign"});
  Report report = run({"records.globals", "tiers.operators", "records.bool"});
  EXPECT_THAT(report.failed, ElementsAre("records.globals", "tiers.operators"));
  EXPECT_EQ(report.checks["records.globals"]["expected"], "the required script sum.lua");
}

TEST_F(Scripts, OnesThatDoNothingPassNoCheckOfWhatTheyShouldDo) {
  for (const auto& script : fs::directory_iterator(lua_scripts)) {
    folder.write(
        script.path().filename(),
        "local _ = 0.75 -- HERE\nfunction step() end function tune() end function start() end function pair() end");
  }
  // These ask only that nothing bad happens, or that the plugin fails where the suite has broken the script.
  EXPECT_THAT(run().passed, ElementsAre("plugin.names", "plugin.engines", "plugin.missing_file", "plugin.extensions",
                                        "callbacks.empty_batch", "records.untouched", "records.kept", "errors.quiet",
                                        "errors.syntax", "interrupt.withdrawn"));
}

TEST_F(Scripts, ALackOfTheMarkOrThePlaceholderIsExplained) {
  folder.write("assign.lua", "function step(c) c.w = c.u end");
  folder.write("literal.lua", "function step(c) c.w = 3 / 4 end");
  Report report = run({"errors.field_line", "numbers.literals"});
  EXPECT_EQ(report.checks["errors.field_line"]["expected"], "the word HERE in assign.lua");
  EXPECT_EQ(report.checks["numbers.literals"]["expected"], "0.75 in literal.lua, for the suite to replace");
}

TEST_F(Scripts, TheirOwnErrorIsShown) {
  folder.write("assign.lua", "function step(c)\n  c.w = c.uu\nend");
  EXPECT_THAT(run({"records.float64"}).checks["records.float64"]["found"],
              AllOf(HasSubstr("assign.lua:2: "), HasSubstr("uu")));
}

TEST_F(Scripts, TheyAreLeftAloneAndSoIsTheTemporaryFolder) {
  const Folder temporary;
  take({"literal"});
  const Report report = test_plugin("lua", {"--check", "reload.edit", "--scripts", "."},
                                    {.folder = folder.path(), .environment = {{"TMPDIR", temporary.path()}}});
  EXPECT_THAT(report.passed, ElementsAre("reload.edit"));
  EXPECT_EQ(read_text(folder.path() / "literal.lua"), read_text(lua_scripts + "/literal.lua"));
  EXPECT_TRUE(fs::is_empty(temporary.path()));
}

Outcome run_faulty(const std::string& fault, Words options) {
  options.insert(options.begin(), {"plugins", "test", "faulty", "--plugin-path", FAULTY_FOLDER});
  return run_polymote(options, {.environment = {{"FAULT", fault}}});
}

TEST(Command, SaysWhatWasExpectedWhatHappenedAndWhatToDo) {
  const Outcome outcome =
      run_faulty("ignores_stride", {"--scripts", lua_scripts, "--check", "records.stride", "--check", "records.bool"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr(R"(
ok    records.bool
FAIL  records.stride
      expected  w to be 3 in row 2, where u is 3, in columns whose stride is 3
      but       it is -902, as it was before
      to fix    Find a row at element row × stride of its column.
      script    )" + lua_scripts + R"(/assign.lua

1 passed, 1 failed, 0 skipped
)"));
}

TEST(Command, InProcessACrashIsTheProgramsOwn) {
  const Words options{"--scripts", lua_scripts, "--check", "callbacks.empty_batch", "--in-process"};
  EXPECT_EQ(run_faulty("crashes", options).status, 128 + SIGABRT);
  EXPECT_EQ(run_faulty("none", options).status, 0);
}

TEST(Command, ACrashWhileOpeningThePluginIsAnError) {
  const Outcome outcome = run_faulty("crashes_on_entry", {});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("crashed with signal 6"), HasSubstr("pm_plugin_entry")));
}

TEST(Command, WithoutAFolderOfScriptsItSaysWhereItLooked) {
  const Outcome outcome = run_faulty("none", {});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr(FAULTY_FOLDER "/faulty.conformance"), HasSubstr("--scripts")));
}

TEST(Command, AnUnknownLanguageListsTheOthers) {
  const Outcome outcome = run_polymote({"plugins", "test", "lau"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("no plugin has the language 'lau'"), HasSubstr("lua (.lua)")));
}

TEST(Command, WrongUsageIsExplained) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"plugins", "test"}, "NAME is required"},
      {{"plugins", "test", "lua", "--check", "records.strid"}, "did you mean 'records.stride'?"},
      {{"plugins", "test", "lua", "--check", "everything"}, "the groups are plugin, callbacks,"},
      {{"plugins", "test", "lua", "--scripts", "no/such/folder"}, "is not a folder"},
      {{"plugins", "test", "lua", "--time-limit", "0"}, "not more than 0 seconds"},
      {{"plugins", "--json", "test", "lua"}, "write the options after 'plugins test'"}};
  for (const auto& [arguments, complaint] : cases) {
    const Outcome outcome = run_polymote(arguments);
    EXPECT_EQ(outcome.status, 2) << complaint;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST(Manual, ListsEveryCheckAndEveryScript) {
  const std::string manual = read_text(SOURCE_FOLDER "/docs/reference/conformance.md");
  for (const conformance::Check& check : conformance::all_checks()) {
    const std::string row = "| `" + std::string(check.name) + "` | " + std::string(check.rule) + " |";
    EXPECT_NE(manual.find(row), std::string::npos) << row;
  }
  for (const auto& script : fs::directory_iterator(lua_scripts)) {
    EXPECT_NE(manual.find("| `" + script.path().stem().string() + "` |"), std::string::npos) << script;
  }
}

}  // namespace
}  // namespace polymote::test

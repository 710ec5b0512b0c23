// polymote new, and the files that it writes for editors.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "authoring/shell_fixture.hpp"
#include "common/files/files.hpp"
#include "common/text/text.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using test::Outcome;
using testing::AllOf;
using testing::HasSubstr;

class New : public testing::Test {
 protected:
  std::string output_of(const std::string& command) const {
    const Outcome outcome = shell.type(command);
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out;
    EXPECT_EQ(outcome.err, "") << command;
    return outcome.out;
  }

  std::string text_of(const std::string& file) const { return read_text(shell.path() / file); }

  test::ShellFixture shell;
};

TEST_F(New, WritesTheSameEffectInEachLanguageAndItCompiles) {
  output_of("polymote new lua; polymote new as --lang AngelScript; polymote new py/ --lang python");
  const std::string particles = output_of("polymote simulate lua/lua.toml --tier vector --csv -");
  EXPECT_THAT(particles, HasSubstr("sparks,299,"));
  EXPECT_EQ(output_of("polymote simulate as/as.toml --tier vector --csv -"), particles);
  EXPECT_EQ(output_of("polymote simulate py/py.toml --tier vector --csv -"), particles);
  EXPECT_EQ(output_of("LC_ALL=C ls -A as lua py | xargs"),
            "as: as.as as.predefined as.toml lua: .luarc.json lua.lua lua.toml polymote.d.lua py: polymote.pyi py.py "
            "py.toml\n");
}

TEST_F(New, OverwritesNothing) {
  shell.write("mine/mine.lua", "-- mine");
  shell.write("note", "mine");
  fs::create_symlink("nowhere", shell.path() / "link");
  for (const char* name : {"mine", "note", "link"}) {
    const Outcome outcome = shell.type(std::string("polymote new ") + name);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("exists already"));
  }
  EXPECT_THAT(shell.type("polymote new no/such/folder").err, HasSubstr("No such file"));
  EXPECT_EQ(output_of("find . -mindepth 1 | sort | xargs; cat note mine/*"),
            "./link ./mine ./mine/mine.lua ./note\nmine-- mine");
}

TEST_F(New, KeepsANameAsTextOrRefusesIt) {
  const std::vector<std::string> refused{"",     ".",    "..",      ".hidden", "a\"b",     "a\\b",
                                         "a\nb", "$(x)", "caf\xE9", "{}",      "polymote", std::string(300, 'x')};
  for (const std::string& name : refused) {
    EXPECT_EQ(test::run_polymote({"new", name}, {shell.path()}).status, 2) << name;
  }
  EXPECT_THAT(shell.type("polymote new x --lang pyton").err, HasSubstr("did you mean 'python'?"));
  EXPECT_TRUE(fs::is_empty(shell.path()));

  fs::create_directory(shell.path() / "it's $HOME");
  for (const char* name : {"искры 火花 v1.2", "it's $HOME/smoke", "-x"}) {
    const std::string said = test::run_polymote({"new", "--", name}, {shell.path()}).out;
    const std::string_view command = "polymote run ";
    ASSERT_THAT(said, HasSubstr(command));
    EXPECT_THAT(output_of("polymote check " + said.substr(said.find(command) + command.size())), HasSubstr("sparks"));
  }
}

TEST_F(New, TheCheckedInPythonStubIsCurrent) {
  output_of("polymote new s --lang python");
  EXPECT_EQ(text_of("s/polymote.pyi"), read_text(POLYMOTE_SOURCE_DIR "/plugins/python/stubs/polymote.pyi"))
      << "copy polymote.pyi from 'polymote new NAME --lang python' to plugins/python/stubs";
}

TEST_F(New, MypyAcceptsThePythonStarterAndFindsMistakes) {
  output_of("polymote new s --lang python");
  shell.write("s/cart.py", R"(from polymote import body, effects, keys
def update(dt: float) -> None:
    x, y, z = body.position()
    if keys.held("up"):
        effects.burst("gun", "shell", x)
)");
  shell.write("s/wrong.py",
              "from polymote import Emitter, fx\ndef setup(e: Emitter) -> None:\n    e.time = fx.rand(1)\n");
  EXPECT_THAT(
      shell.type("cd s; mypy --strict --cache-dir=/dev/null .").out,
      AllOf(HasSubstr("\"time\" defined in \"Emitter\" is read-only"), HasSubstr("No overload variant of \"rand\""),
            HasSubstr("Found 2 errors in 1 file (checked 4 source files)")));
}

TEST_F(New, TheLuaAnnotationsAreLuaAndNameWhatScriptsFind) {
  output_of("polymote new s");
  EXPECT_EQ(nlohmann::json::parse(text_of("s/.luarc.json"))["runtime.version"], "Lua 5.4");
  const std::string stub = text_of("s/polymote.d.lua");
  EXPECT_THAT(stub, AllOf(HasSubstr("---@field vx number"), HasSubstr("function on_hit(p, nx, ny, nz)")));
  const std::string comparison = "local declared = {}\nassert(load([==[" + stub + R"(]==], "stub", "t", declared))()
    for _, module in ipairs { "fx", "body", "keys", "effects" } do
      for name, value in pairs(_G[module] or {}) do assert(type(declared[module][name]) == type(value), name) end
    end)";
  shell.write("compare.lua", comparison);
  shell.write("scene.toml", "[[object]]\nbehaviour = 'compare.lua'\neffects = [{ file = 'compare.lua' }]");
  output_of("polymote check scene.toml");
}

/// Each declaration of a free function becomes a funcdef, and the real function must fit it.
TEST_F(New, TheAngelScriptDeclarationsFitTheRealFunctions) {
  output_of("polymote new s --lang angelscript");
  const std::string stub = text_of("s/as.predefined");
  std::map<bool, std::string> scripts;
  std::string scope;
  bool in_class = false;
  size_t functions = 0;
  for (std::string_view rest = stub; !rest.empty();) {
    const std::string line(take_line(rest));
    if (line.starts_with("namespace ")) scope = line.substr(10, line.size() - 12) + "::";
    if (line == "}") scope.clear();
    in_class = line.starts_with("class ") || (in_class && line != "}");
    if (in_class || !line.ends_with(");")) continue;
    const size_t bracket = line.find('(');
    const size_t name = line.rfind(' ', bracket) + 1;
    const std::string type = "F" + std::to_string(++functions);
    scripts[!scope.empty() && scope != "fx::"] += "funcdef " + line.substr(0, name) + type + line.substr(bracket) +
                                                  " " + type + "@ use" + type + "() { return @" + scope +
                                                  line.substr(name, bracket - name) + "; }\n";
  }
  EXPECT_GT(functions, 40);
  shell.write("emitter.as", scripts[false]);
  shell.write("behaviour.as", scripts[true]);
  shell.write("scene.toml", "[[object]]\nbehaviour = 'behaviour.as'\neffects = [{ file = 'emitter.as' }]");
  output_of("polymote check scene.toml");
}

}  // namespace
}  // namespace polymote

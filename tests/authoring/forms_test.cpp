// Every kind of file, saved in every way that people save them, gives the clean file's result.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "authoring/shell_fixture.hpp"

namespace polymote {
namespace {

using test::Outcome;
using test::ShellFixture;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

/// A scene with a file of each kind. NOTE stands in each sort of comment, and each file affects the particles.
const Files project{
    {"scene.toml",
     "# NOTE\n[[object]] # NOTE\nbehaviour = 'parts/cart.lua'\neffects = [{ file = 'parts/smoke.toml' }]\n"},
    {"drive.keys", "# NOTE\n0.05 up down # NOTE\n0.1 up up\n"},
    {"parts/smoke.toml",
     "# NOTE\n[[emitter]]\nname = 'smoke'\nscript = 'puff.lua'\ncapacity = 24\nblend = 'additive'\n"
     "size = 0.25 # NOTE\nrate = 60\n"},
    {"parts/cart.lua",
     "-- NOTE\nfunction update(dt) --[[ NOTE]]\n"
     "  if keys.held('up') then body.translate(0, 0, 1.5 * dt) end\nend\n"},
    {"parts/cart.as",
     "// NOTE\nvoid update(double dt) { /* NOTE*/\n"
     "  if (keys::held('up')) body::translate(0, 0, 1.5 * dt);\n}\n"},
    {"parts/cart.py",
     "# NOTE\ndef update(dt):\n    '''NOTE'''\n"
     "    if keys.held('up'):\n        body.translate(0, 0, 1.5 * dt)\n"},
    {"parts/puff.lua", "-- NOTE\nlocal lift = require 'lib/lift' --[[NOTE]]\nfunction init(p) p.vy = lift end\n"},
    {"parts/puff.as", "// NOTE\n#include \"lib/lift.as\" // NOTE\nvoid init(Particle& p, double t) { p.vy = lift; }\n"},
    {"parts/puff.py", "# NOTE\nfrom lib.lift import lift\ndef init(p, t):\n    p.vy = lift\n"},
    {"parts/lib/lift.lua", "-- NOTE\nreturn tonumber('0.5') + 0.25\n"},
    {"parts/lib/lift.as", "// NOTE\nconst double lift = parseFloat('0.5') + 0.25;\n"},
    {"parts/lib/lift.py", "# NOTE\nlift = float('0.5') + 0.25\n"},
};

const std::string shader =
    "// NOTE\nvec4 shade(Particle p) { // NOTE\n  return vec4(0.5, 1.0, 0.25, 1.0); /* NOTE*/\n}\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

using Save = std::function<std::string(const std::string&)>;

Save replacing(const std::string& from, const std::string& to) {
  return [=](const std::string& text) { return replaced(text, from, to); };
}

Save starting_with(const std::string& start) {
  return [=](const std::string& text) { return start + text; };
}

Save utf16(bool big_endian) {
  return [=](const std::string& text) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char byte : replaced(text, "\n", "\r\n"))
      bytes += big_endian ? std::string{0, byte} : std::string{byte, 0};
    return bytes;
  };
}

const std::vector<std::pair<const char*, Save>> forms{
    {"a BOM", starting_with("\xEF\xBB\xBF")},
    {"CRLF", replacing("\n", "\r\n")},
    {"CR", replacing("\n", "\r")},
    {"UTF-16LE", utf16(false)},
    {"UTF-16BE", utf16(true)},
    {"no final newline", [](const std::string& text) { return text.substr(0, text.size() - 1); }},
    {"a shebang", starting_with("#!/usr/bin/env polymote\n")},
    {"a BOM and a shebang", starting_with("\xEF\xBB\xBF#!/usr/bin/env polymote\r\n")},
    {"UTF-8", replacing("NOTE", "火花 искры 🎆")},
    {"Windows-1251", replacing("NOTE", "\xEC\xE8\xF0")},
    {"Windows-1252", replacing("NOTE", "caf\xE9")},
    {"GBK with a backslash and a bracket inside", replacing("NOTE", "\x9C\x5C\x9C\x5D\xBB\xF0")},
    {"GBK that ends its line in a backslash", replacing("NOTE\n", "\xBB\xF0\x9C\x5C\n")},
    {"Shift JIS whose last bytes pass for UTF-8", replacing("NOTE\n", "\x82\xCC\x95\x5C\n")},
    {"a coding line and GBK", replacing("NOTE", "-*- coding: gbk -*- \xBB\xF0")},
    {"a coding line that is wrong", replacing("NOTE", "coding: ascii é")},
    {"a count with a point", replacing("= 24", "= 24.0")},
    {"a word with a capital", replacing("additive", "Additive")},
    {"backslashes in TOML", replacing("'parts/", "'parts\\")},
    {"backslashes in scripts",
     [](const std::string& text) { return replaced(replaced(text, "'lib/", "'lib\\\\"), "\"lib/", "\"lib\\"); }},
};

class Forms : public testing::TestWithParam<std::string> {
 protected:
  /// The particles after the keys have moved the cart.
  static std::string play(const Files& files, const std::string& arguments = "scene.toml --keys drive.keys",
                          const std::string& before = "") {
    const ShellFixture shell;
    for (const auto& [name, text] : files) shell.write(name, text);
    const Outcome outcome =
        shell.type(before + "polymote simulate --steps 9 --csv - --lang " + GetParam() + " " + arguments);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }

  const std::string clean = play(project);
};

TEST_P(Forms, OfTextGiveTheCleanResult) {
  ASSERT_THAT(clean, testing::ContainsRegex(R"(smoke,8,0,[0-9.]+,0\.075[0-9]*,0,0\.75,.*,0\.25,)"));
  for (const auto& [form, save] : forms) {
    SCOPED_TRACE(form);
    Files files = project;
    for (auto& [name, text] : files) text = save(text);
    ASSERT_NE(files, project);
    EXPECT_EQ(play(files), clean);
  }
}

TEST_P(Forms, OfNamesGiveTheCleanResult) {
  Files shouting;
  Files far_away;
  for (const auto& [name, text] : project) {
    std::string upper = name;
    for (size_t at = name.rfind('.'); at < name.size(); ++at) upper[at] = static_cast<char>(std::toupper(name[at]));
    shouting[upper] = replaced(text, "cart.lua", "cart.LUA");
    far_away["мои эффекты/v1.2 火花/" + replaced(replaced(name, "puff", "a puff.v2"), "cart", "车 1.0")] =
        replaced(replaced(text, "puff", "a puff.v2"), "cart", "车 1.0");
  }
  EXPECT_EQ(play(shouting, "scene.TOML --keys drive.KEYS"), clean);
  EXPECT_EQ(play(far_away, "'мои эффекты/v1.2 火花/scene.toml' --keys 'мои эффекты/v1.2 火花/drive.keys'"), clean);
  EXPECT_EQ(play(far_away, R"('мои эффекты\v1.2 火花\scene.toml' --keys '.\мои эффекты\v1.2 火花\drive.keys')"), clean);
}

TEST_P(Forms, ADecimalCommaLocaleChangesNothing) {
  const std::string german =
      "localedef -i de_DE -f ISO-8859-1 ./de; export LOCPATH=$PWD LC_ALL=de; test $(locale decimal_point) = ,\n";
  EXPECT_EQ(play(project, "scene.toml --keys drive.keys", german), clean);
}

INSTANTIATE_TEST_SUITE_P(In, Forms, testing::Values("lua", "angelscript", "python"),
                         [](const auto& language) { return language.param; });

TEST(ShaderForms, GiveTheCleanPicture) {
  const ShellFixture shell;
  std::string clean = "view.camera = { target = [10, 0, 0], orthographic = true, height = 8, orbit = 0 }\n";
  std::string saved = clean;
  shell.write("clean.frag", shader);
  for (size_t i = 0; i < forms.size(); ++i) {
    const std::string name = std::to_string(i);
    shell.write("some shaders/" + name + ".FRAG", forms[i].second(shader));
    const std::string emitter = "[[emitter]]\nname = '" + name + "'\nposition = [" + name +
                                ", 0, 0]\nbursts = [{ count = 1 }]\nsize = 0.8\nshader = ";
    clean += emitter + "'clean.frag'\n";
    saved += emitter + "'some shaders\\" + name + ".FRAG'\n";
  }
  shell.write("clean.toml", clean);
  shell.write("saved.toml", saved);
  const Outcome outcome = shell.type(
      "for name in clean saved; do polymote render $name.toml -o $name.png --size 96x32 --time 0.1; done\n"
      "cmp clean.png saved.png");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
}

TEST(LegacyText, ThatMattersIsALocatedErrorThatNamesTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      // The first line is a harmless comment, and the fault is on the second.
      {"a.lua", "x = 'caf\xE9'"},
      {"a.lua", "t = { ['\xE0'] = 1, ['\xE1'] = 2 }"},
      {"a.lua", "function init(p) p.x = #[[\xE9]] end"},
      {"a.lua", "x = #t .. '--' .. '\xE9'"},
      {"a.lua", "caf\xE9 = 1"},
      {"a.lua", "print('\x95\x5C', 'b')"},
      {"a.lua",
       "print('\x95\x5C"
       "n')"},
      {"a.lua", "--[[ \x9C\x5D]]"},
      {"a.lua", "--[[ w[\x95\x5D]\nx = 9\n--]]"},
      {"a.as", "string s = 'caf\xE9';"},
      {"a.as", "string s = \"\"\"// \xE9\"\"\";"},
      {"a.as", "int caf\xE9 = 1;"},
      {"a.as", "string s = '\x95\x5C';"},
      {"a.as", "#include \"caf\xE9.as\""},
      {"a.py", "x = 7 // 2, '#\xE9'"},
      {"a.py", "x = f'{1}\xE9'"},
      {"a.py", "caf\xE9 = 1"},
      {"a.py", "x = '\x95\x5C'"},
      {"a.py", "\"\"\"\x95\x5C\"\"\"\ndef init(p, t):\n    \"\"\"Starts.\"\"\""},
      {"a.toml", "emitter = [{ name = 'caf\xE9' }]"},
      {"a.toml", "emitter = [{ script = \"\x95\x5C.lua\" }]"},
      {"a.toml", "params = { 'caf\xE9' = 1 }"},
      {"a.toml", "caf\xE9 = 1"},
      {"a.keys", "0.1 \xE9 down"},
      {"a.frag", "vec4 shade(Particle p) { float caf\xE9 = 1.0; return vec4(1.0); }"},
      {"helper.lua", "return 'caf\xE9'"},
      {"helper.as", "string s = 'caf\xE9';"},
      {"helper.py", "x = 'caf\xE9'"},
  };
  const Files comments{{".lua", "--"}, {".as", "//"}, {".frag", "//"}, {".py", "#"}, {".toml", "#"}, {".keys", "#"}};
  const Files commands{{"a.keys", "simulate scene.toml --keys a.keys"},
                       {"a.frag", "check shaded.toml"},
                       {"helper.lua", "simulate main.lua"},
                       {"helper.as", "simulate main.as"},
                       {"helper.py", "simulate main.py"}};
  const ShellFixture shell;
  shell.write("scene.toml", "[[object]]\n");
  shell.write("shaded.toml", "[[emitter]]\nshader = 'a.frag'\n");
  shell.write("main.lua", "require 'helper'");
  shell.write("main.as", "#include \"helper.as\"");
  shell.write("main.py", "import helper");
  for (const auto& [file, line] : cases) {
    SCOPED_TRACE(line);
    shell.write(file, comments.at(file.substr(file.find('.'))) + " it's caf\xE9\n" + line + "\n");
    const Outcome outcome =
        shell.type("polymote " + (commands.contains(file) ? commands.at(file) : "simulate " + file));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(file + ":2: error: "), HasSubstr("save the file as UTF-8")));
  }
}

TEST(LegacyText, LeavesUtf8StringsAlone) {
  const ShellFixture shell;
  shell.write("a.lua", "print('é\uFFFD') -- caf\xE9");
  shell.write("a.as", "void setup(Emitter& e) { print('é\uFFFD'); } // caf\xE9");
  shell.write("a.py", "print('é\uFFFD')  # caf\xE9");
  for (const std::string file : {"a.lua", "a.as", "a.py"}) {
    const Outcome outcome = shell.type("polymote simulate " + file + " 2>&1");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("é\uFFFD\n")) << file;
  }
}

TEST(DecimalComma, IsNamedAsTheCause) {
  struct Case {
    const char* file;
    const char* text;  // the comma is on its second line
    int status;
  };
  const std::vector<Case> cases{
      {"e.toml", "[[emitter]]\nsize = 0,5", 1},
      {"e.toml", "[[emitter]]\nsize = [0,5, 1,5]", 1},
      {"e.toml", "[[emitter]]\ngravity = [0, -0,5, 0]", 1},
      {"e.toml", "[[emitter]]\nshape = { type = 'disc', radius = 0,5 }", 1},
      {"e.toml", "[[emitter]]\ncolor = [1, 0,5, 0]", 0},
      {"e.toml", "[[emitter]]\nsize_over_life = [0,5, 1]", 0},
      {"e.toml", "[[object]]\nposition = [0, 0,5, 2]", 1},
      {"e.lua", "function init(p)\np.size = 0,5\nend", 0},
      {"e.lua", "function init(p)\np.x, p.y = 1, 0,5 * p.x\nend", 0},
      {"e.lua", "function init(p)\np.size = fx.rand(0,5, 1)\nend", 1},
      {"e.py", "def init(p, t):\n    p.size = 0,5", 1},
      {"e.py", "import math\nSIZE = 0,5", 0},
      {"e.as", "void init(Particle& p, double t) {\np.size = 0,5;\n}", 1},
  };
  for (const auto& [file, text, status] : cases) {
    SCOPED_TRACE(text);
    const ShellFixture shell;
    shell.write(file, text);
    const Outcome outcome = shell.type(std::string("polymote check ") + file);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.err, testing::StartsWith(std::string(file) + ":2: "));
    EXPECT_THAT(outcome.err, HasSubstr("'0,5' looks like a number with a decimal comma; write 0.5"));
  }
}

TEST(DecimalComma, IsNamedInAKeyFileAStringAndATightVector) {
  const ShellFixture shell;
  shell.write("s.toml", "[[object]]");
  shell.write("s.keys", "0,5 up down");
  shell.write("e.toml", "[[emitter]]\nsize = '0,5'");
  EXPECT_THAT(shell.type("polymote check s.toml --keys s.keys").err, HasSubstr("decimal comma"));
  EXPECT_THAT(shell.type("polymote check e.toml").err, HasSubstr("decimal comma"));
  shell.write("e.toml", "[[emitter]]\ngravity = [0,-9,8,0]");
  EXPECT_THAT(shell.type("polymote check e.toml").err, HasSubstr("decimal comma"));
}

TEST(DecimalComma, IsNotSeenInLists) {
  const ShellFixture shell;
  shell.write("e.toml", "[[emitter]]\nscript = 'e.lua'\nrate = 60\nsize = [0,5]\ncolor = [1,0,5] # color = 0,5, 1\n");
  shell.write("e.lua", R"(
    local grid, a, b = {1,2, 3,4}, 0,5
    local text = "size = 0,5" -- size = 0,5
    local function pair() local n = 1 return 0,5 end
    function init(p)
      for i = 0,5 do p.x, p.y = 0,5 end
      p.x, p.y = 0,5 p.vx, p.vy = 0,5
      p.size = fx.rand(0,5); a, b = 1,2
    end)");
  EXPECT_EQ(shell.type("polymote check e.toml").err, "");
}

}  // namespace
}  // namespace polymote

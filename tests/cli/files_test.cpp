// What the commands may write over, what a failed write leaves, and what --no-trusted may read.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "cli/support/program.hpp"
#include "common/files/files.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using test::Outcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The effect fx/e.toml, whose script is s.lua. Commands run in fx.
class Files : public testing::Test {
 protected:
  Files() {
    write("e.toml", emitter("script = 's.lua'"));
    write("s.lua", "function update(p) p.x = 1 end");
  }

  static std::string emitter(const std::string& keys) { return "[[emitter]]\nrate = 400\n" + keys; }

  fs::path write(const std::string& name, std::string_view text) const { return outer.write("fx/" + name, text); }
  void link(const std::string& name, const fs::path& target) const { fs::create_symlink(target, folder / name); }

  Outcome run(const std::string& line) const {
    std::istringstream words(line);
    return test::run_polymote({std::istream_iterator<std::string>(words), {}}, {folder, {{"DISPLAY", ""}}});
  }

  void expect_protected(const std::string& line, const std::string& file) const {
    const std::string before = read_bytes(folder / file);
    const Outcome outcome = run(line + " " + file);
    EXPECT_EQ(outcome.status, 2) << line << ' ' << file;
    EXPECT_THAT(outcome.err, HasSubstr("would destroy")) << line << ' ' << file;
    EXPECT_EQ(read_bytes(folder / file), before) << line << ' ' << file;
  }

  void expect_link_refused(const std::string& line, const std::string& name) const {
    const Outcome outcome = run(line + " --no-trusted");
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("the link '" + name + "'"), Not(HasSubstr("private")))) << line;
  }

  test::Folder outer;
  fs::path folder = outer.path() / "fx";
  fs::path secret = outer.write("outside/secret", "a private line");
};

TEST_F(Files, NoOutputReplacesAHelperATwinOrAJsonFile) {
  write("s.lua", "require 'h'\nfunction tick(e) if e.time > 99 then require('lib.' .. 'late') end end");
  write("s.as", "#include \"lib/first.inc\"");
  write("lib/first.inc", "#include \"second.txt\"");
  write("s.py", "from lib.maths import f");
  write("lib/maths.py", "POINTS = open('points.csv').read()");
  for (const char* file : {"h.lua", "lib/late.lua", "lib/second.txt", "points.csv", "other.toml", "data.json"}) {
    write(file, "-- kept");
  }
  fs::create_hard_link(folder / "h.lua", folder / "hard.csv");
  link("soft.csv", "lib/late.lua");
  for (const char* file : {"h.lua", "lib/late.lua", "s.as", "s.py", "lib/first.inc", "lib/second.txt", "lib/maths.py",
                           "points.csv", "other.toml", "data.json", "hard.csv", "soft.csv"}) {
    expect_protected("simulate e.toml --csv", file);
    expect_protected("bench e.toml --html", file);
  }
  expect_protected("run e.toml --record-keys", "s.py");
}

TEST_F(Files, AHelperThatLoadsLateIsProtectedUnderAnyName) {
  write("s.lua", "function tick(e) if e.time > 0.5 then require('la' .. 'te') end end");
  fs::create_hard_link(write("late.lua", "return 1"), folder / "out.csv");
  expect_protected("simulate e.toml --csv", "out.csv");
}

TEST_F(Files, AnEarlierOutputIsReplaced) {
  write("s.lua", "-- Try: polymote simulate e.toml --csv s.csv");
  write("plot.py", "open('s.csv')");
  write("s.csv", "old");
  EXPECT_EQ(run("simulate e.toml --csv s.csv").status, 0);
  EXPECT_THAT(read_bytes(folder / "s.csv"), testing::StartsWith("emitter,id,"));
}

TEST_F(Files, AFileSizeLimitIsAnErrorThatLeavesNothingBehind) {
  write("out.csv", "old");
  for (const std::string line : {"simulate e.toml --csv out.csv", "simulate e.toml --csv new.csv", "new sparks"}) {
    const Outcome outcome = test::run_polymote({"-c", "ulimit -f 1; exec \"$0\" " + line, test::program_path()},
                                               {.folder = folder, .program = "/bin/sh"});
    EXPECT_EQ(outcome.status, 1) << line;
    EXPECT_THAT(outcome.err, HasSubstr("File too large"));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3) << line;
  }
  EXPECT_EQ(read_bytes(folder / "out.csv"), "old");
}

TEST_F(Files, UntrustedScriptsFollowNoLinkOutOfTheirFolder) {
  link("h.lua", secret);
  link("lib", "../outside");
  outer.write("outside/h.lua", "a private line");
  write("s.lua", "require 'h'");
  expect_link_refused("check s.lua", "h.lua");
  EXPECT_THAT(run("check s.lua").err, HasSubstr("a private line"));
  write("s.lua", "function tick(e) if e.time > 0.1 then require 'lib.h' end end");
  expect_link_refused("simulate e.toml", "lib");
  write("s.as", "#include \"lib/secret\"");
  expect_link_refused("check s.as", "lib");
}

TEST_F(Files, UntrustedEffectsAndScenesFollowNoLinkOutOfTheirFolder) {
  for (const char* name : {"out.lua", "out.png", "out.frag", "out.toml", "out.keys"}) link(name, secret);
  for (const auto& [text, name] : {std::pair(emitter("script = 'out.lua'"), "out.lua"),
                                   {emitter("texture = 'out.png'"), "out.png"},
                                   {emitter("trail = { texture = 'out.png' }"), "out.png"},
                                   {emitter("shader = 'out.frag'"), "out.frag"},
                                   {"[[object]]\nname = 'a'\nbehaviour = 'out.lua'", "out.lua"},
                                   {"[[object]]\nname = 'a'\neffects = [{ file = 'out.toml' }]", "out.toml"}}) {
    write("bad.toml", text);
    expect_link_refused("simulate bad.toml", name);
  }
  for (const std::string command : {"check ", "compare ", "bench "})
    expect_link_refused(command + "out.toml", "out.toml");
  expect_link_refused("check out.lua", "out.lua");
  expect_link_refused("check e.toml --keys out.keys", "out.keys");
}

TEST_F(Files, UntrustedEffectsMayHaveLinksThatStayInside) {
  write("e.toml", emitter("script = 'scripts/s.lua'"));
  write("main.lua", "require 'h'");
  write("scripts/lib/real.lua", "print('loaded')");
  link("scripts/s.lua", "../main.lua");
  link("scripts/h.lua", "lib/real.lua");
  link("../alias", "fx");
  for (const std::string file : {"e.toml", "../alias/e.toml"}) {
    const Outcome outcome = run("simulate --no-trusted " + file);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "loaded\n");
  }
}

}  // namespace
}  // namespace polymote

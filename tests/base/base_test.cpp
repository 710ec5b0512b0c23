#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "base/diagnostic.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto fails_with(const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); }

ptrdiff_t files_in(const test::Folder& folder) { return std::distance(fs::directory_iterator(folder.path()), {}); }

TEST(ReadText, DecodesFilesAsPeopleSaveThem) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", ""},
      {"a\r\nb\r\n\r\nc", "a\nb\n\nc"},
      {"a\rb\r", "a\nb\n"},
      {"\xEF\xBB\xBFx = 1", "x = 1"},
      {"\xEF\xBB\xBF#!/usr/bin/env lua\r\nx", "\nx"},
      {"#!only", ""},
      {"x\n#!not first", "x\n#!not first"},
      {"é € 🔥", "é € 🔥"},
      {"-- caf\xE9 \x80 \x93q\x94", "-- café € “q”"},
      {"\xC0\xAF \xED\xA0\xA1 \xE2\x82", "À¯ í\u00A0¡ â‚"},  // overlong, a surrogate, cut short
      {"\xFF\xFEx\0\r\0\n\0\xE9\0\x3D\xD8\x25\xDD"sv, "x\né🔥"},
      {"\xFE\xFF\0x\x20\xAC"sv, "x€"},
      {"\xFF\xFE\x3D\xD8x\0y"sv, "\uFFFDx\uFFFD"},
  };
  const test::Folder folder;
  for (const auto& [bytes, text] : cases) EXPECT_EQ(read_text(folder.write("file", bytes)), text);
}

TEST(ReadText, RefusesWhatIsNotATextFile) {
  const test::Folder folder;
  fs::resize_file(folder.write("huge", ""), uintmax_t{1} << 32);
  ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);

  EXPECT_THAT([&] { read_text(folder.path()); }, fails_with("is a folder"));
  EXPECT_THAT([&] { read_text(folder.path() / "absent"); }, fails_with("No such file"));
  EXPECT_THAT([&] { read_text(folder.path() / "huge"); }, fails_with("16 MiB"));
  EXPECT_THAT([&] { read_text(folder.path() / "pipe"); }, fails_with("not an ordinary file"));
  EXPECT_THAT([&] { read_text(folder.write("picture", "\x89PNG\0\0"sv)); }, fails_with("not text"));
}

TEST(WriteFile, ReplacesALinksTargetAndKeepsItsPermissions) {
  const test::Folder folder;
  const fs::path file = folder.write("file", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("file", folder.path() / "link");

  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_text(file), "new");
  EXPECT_TRUE(fs::is_symlink(folder.path() / "link"));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(folder), 2);
}

TEST(WriteFile, KeepsTheOldFileWhenTheWriteFailsHalfWay) {
  const test::Folder folder;
  const fs::path file = folder.write("file", "old");
  const auto write_past_a_size_limit = [&] {
    const rlimit limit{4096, 4096};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    try {
      write_file(file, std::string(100'000, 'x'));
    } catch (const Error&) {
      std::_Exit(1);
    }
  };
  EXPECT_EXIT(write_past_a_size_limit(), testing::ExitedWithCode(1), "");
  EXPECT_EQ(read_text(file), "old");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(WriteFile, SaysWhyItCannot) {
  const test::Folder folder;
  EXPECT_THAT([&] { write_file(folder.path() / "absent/file", "x"); }, fails_with("No such file"));
  EXPECT_THAT([&] { write_file(folder.path(), "x"); }, fails_with("Is a directory"));
  EXPECT_EQ(files_in(folder), 0);
}

TEST(Diagnostic, ShowsThePlaceTheSourceLineAndTheStack) {
  const test::Folder folder;
  const std::string file = folder.write("a.lua", "one\r\ntwo \x1B[0m\r\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::error, {file, 2}, "bad", "a.lua:2: in f\na.lua:1: in g\n"}),
            file + ":2: error: bad\n    2 | two ?[0m\n  a.lua:2: in f\n  a.lua:1: in g\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::warning, {file, 9}, "past the end"}), file + ":9: warning: past the end\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::note, {file, 1}, "one line"}), file + ":1: note: one line\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::error, {"gone.lua", 3}, "bad"}), "gone.lua:3: error: bad\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::error, {file}, "bad"}), file + ": error: bad\n");
  EXPECT_EQ(to_string(Diagnostic{Severity::error, {}, "bad"}), "polymote: error: bad\n");
}

TEST(Diagnostic, SuggestsOnlyANearName) {
  const std::string_view known[] = {"size", "spin", "lifetime", "color"};
  EXPECT_EQ(did_you_mean("szie", known), "; did you mean 'size'?");
  EXPECT_EQ(did_you_mean("colour", known), "; did you mean 'color'?");
  EXPECT_EQ(did_you_mean("LIFE_TIME", known), "; did you mean 'lifetime'?");
  EXPECT_EQ(did_you_mean("mass", known), "");
}

TEST(Text, IsCutBetweenCharacters) {
  EXPECT_EQ(printable("aé€", 4), "aé...");
  EXPECT_EQ(printable("aé€", 6), "aé€");
}

}  // namespace
}  // namespace polymote

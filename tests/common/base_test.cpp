#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <polymote/plugin_abi.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "common/diagnostic.hpp"
#include "common/files/files.hpp"
#include "common/files/links.hpp"
#include "common/text/text.hpp"
#include "support/playground.hpp"
#include "tools/platform/write_file.hpp"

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
      {"-- caf\xE9 \x80 \x93q\x94", "-- caf" PM_NOT_UTF8 " " PM_NOT_UTF8 " " PM_NOT_UTF8 "q" PM_NOT_UTF8},
      {"\xC0\xAF \xED\xA0\xA1 \xE2\x82",
       PM_NOT_UTF8 " " PM_NOT_UTF8 " " PM_NOT_UTF8},  // overlong, a surrogate, cut short
      {"\xFF\xFEx\0\r\0\n\0\xE9\0\x3D\xD8\x25\xDD"sv, "x\né🔥"},
      {"\xFE\xFF\0x\x20\xAC"sv, "x€"},
      {"\xE9\n\xF0'\xE2\x82]", PM_NOT_UTF8 "\n" PM_NOT_UTF8 "'" PM_NOT_UTF8 "]"},  // no ASCII byte is swallowed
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
  EXPECT_THAT([&] { read_text(folder.write("surrogate", "\xFF\xFE\x3D\xD8x\0"sv)); },
              fails_with("UTF-16, but is damaged"));
  EXPECT_THAT([&] { read_text(folder.write("odd", "\xFF\xFEx\0y"sv)); }, fails_with("UTF-16, but is damaged"));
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

TEST(WriteFile, KeepsHardLinks) {
  const test::Folder folder;
  const fs::path file = folder.write("file", "the old text");
  fs::create_hard_link(file, folder.path() / "twin");
  for (const char* text : {"short", "", "longer than the old text"}) {
    write_file(file, text);
    EXPECT_EQ(read_text(folder.path() / "twin"), text);
  }
  EXPECT_EQ(fs::hard_link_count(file), 2);
  EXPECT_EQ(files_in(folder), 2);
}

TEST(WriteFile, KeepsTheOwnerWhoeverWrites) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file away";
  const test::Folder folder;
  const fs::path file = folder.write("file", "old");
  fs::permissions(folder.path(), fs::perms::all);
  ASSERT_EQ(chown(file.c_str(), 1234, 5678), 0);
  ASSERT_EQ(chmod(file.c_str(), 0666), 0);
  const auto expect_kept = [&](const char* text) {
    struct stat status {};
    ASSERT_EQ(stat(file.c_str(), &status), 0);
    EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & ALLPERMS), std::tuple(1234U, 5678U, 0666U));
    EXPECT_EQ(read_text(file), text);
  };
  write_file(file, "by root");
  expect_kept("by root");

  const auto write_as_another_user = [&] {
    if (chdir(folder.path().c_str()) != 0 || seteuid(4321) != 0) std::_Exit(1);
    write_file("file", "by another");
    std::_Exit(0);
  };
  EXPECT_EXIT(write_as_another_user(), testing::ExitedWithCode(0), "");
  expect_kept("by another");
}

TEST(WriteFile, MakesTheFileThatALinkNames) {
  const test::Folder folder;
  fs::create_symlink("file", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_text(folder.path() / "file"), "new");

  fs::create_symlink("loop", folder.path() / "loop");
  EXPECT_THAT([&] { write_file(folder.path() / "loop", "x"); }, fails_with("symbolic links"));
}

TEST(PendingFile, AKilledProcessLeavesOnlyTheOldFile) {
  const test::Folder folder;
  const fs::path file = folder.write("file", "old");
  const int probe = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
  if (probe < 0) GTEST_SKIP() << "this file system has no unnamed files";
  close(probe);
  const auto die_before_the_commit = [&] {
    const PendingFile pending(file, "new");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_before_the_commit(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_text(file), "old");
  EXPECT_EQ(files_in(folder), 1);
}

TEST(PendingFile, AnOverwriteThatFailsPutsTheOldContentsBack) {
  const test::Folder folder;
  const fs::path file = folder.write("file", "old");
  fs::create_hard_link(file, folder.path() / "twin");
  const auto run_out_of_room_in_the_commit = [&] {
    const std::string bytes(100'000, 'x');
    PendingFile pending(file, bytes);
    const rlimit limit{4096, 4096};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    try {
      pending.commit();
    } catch (const Error&) {
      std::_Exit(1);
    }
  };
  EXPECT_EXIT(run_out_of_room_in_the_commit(), testing::ExitedWithCode(1), "");
  EXPECT_EQ(read_text(file), "old");
}

TEST(Links, OnlyThoseThatLeaveTheFolderAreFound) {
  const test::Folder outer;
  const fs::path folder = outer.path() / "fx";
  for (const char* file : {"secret", "fx/a", "fx/lib/b", "fx2/c", "shared/d"}) outer.write(file, "");
  for (const auto& [link, target] : {std::pair("fx/near", "lib/b"),
                                     {"fx/lib/back", "../a"},
                                     {"fx/lib2", "lib"},
                                     {"fx/self", "."},
                                     {"fx/out", "../secret"},
                                     {"fx/chain", "out"},
                                     {"fx/up", ".."},
                                     {"fx/sibling", "../fx2/c"},
                                     {"fx/nowhere", "../absent"},
                                     {"alias", "fx"},
                                     {"shared/near", "d"},
                                     {"shared/out", "../secret"}}) {
    fs::create_symlink(target, outer.path() / link);
  }
  for (const fs::path& start : {folder, outer.path() / "alias"}) {
    for (const char* name : {"a", "absent", "near", "lib/back", "lib2/b", "self/a", "../secret", "../shared/near"}) {
      EXPECT_EQ(link_out_of(start, start / name), "") << start / name;
    }
    for (const auto& [name, link] : {std::pair("out", "out"),
                                     {"chain", "chain"},
                                     {"up/secret", "up"},
                                     {"sibling", "sibling"},
                                     {"nowhere", "nowhere"},
                                     {"self/../secret", "self"},
                                     {"../shared/out", "../shared/out"}}) {
      EXPECT_EQ(link_out_of(start, start / name), start / link);
    }
  }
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

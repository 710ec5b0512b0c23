#include "runtime/script/plugins.hpp"

#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "support/playground.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

const fs::path drift_folder = POLYMOTE_TEST_PLUGINS "/drift";
const fs::path odd_folder = POLYMOTE_TEST_PLUGINS "/odd";

Plugins open(const std::vector<fs::path>& folders) { return Plugins(folders); }

std::vector<std::string_view> languages(Plugins& plugins) {
  std::vector<std::string_view> names;
  for (const Plugin& plugin : plugins.loaded()) names.push_back(plugin.language());
  return names;
}

std::map<std::string, std::string> reasons(const Plugins& plugins) {
  std::map<std::string, std::string> by_file;
  for (const auto& [file, reason] : plugins.rejected()) by_file[file.stem()] = reason;
  return by_file;
}

TEST(Plugins, EachBrokenOneGetsItsReasonAndSparesTheOthers) {
  Plugins plugins = open({drift_folder, odd_folder});
  EXPECT_THAT(languages(plugins), ElementsAre("drift", "newer_minor", "short_engine"));
  EXPECT_THAT(
      reasons(plugins),
      ElementsAre(Pair("newer_major", ContainsRegex("plugin ABI 2.[0-9]+, and this host has 1")),
                  Pair("no_dot", HasSubstr("file extension 'odd'")),
                  Pair("no_entry", HasSubstr("does not export pm_plugin_entry")),
                  Pair("null_name", HasSubstr("lacks one of language")), Pair("null_table", HasSubstr("returned null")),
                  Pair("same_extension", HasSubstr("'.drift' files are already handled by")),
                  Pair("same_language", HasSubstr("'drift' is already provided by")),
                  Pair("short_table", HasSubstr("too short")),
                  Pair("unresolved", HasSubstr("a_function_of_a_missing_runtime"))));
  EXPECT_THAT(plugins.describe(), HasSubstr("drift (.drift)"));
  EXPECT_THAT(plugins.describe(), HasSubstr("short_table.so did not load: its table is too short"));
}

TEST(Plugins, FilesThatAreNoLibrarySpareTheOthers) {
  const test::Folder folder;
  folder.write("empty.so", "");
  folder.write("text.so", std::string(200, 'x'));
  folder.write("notes.txt", "not looked at");
  fs::create_directory(folder.path() / "folder.so");
  fs::copy_file(drift_folder / "drift.so", folder.path() / "half.so");
  fs::resize_file(folder.path() / "half.so", 5000);

  Plugins plugins = open({folder.path() / "absent", folder.path(), drift_folder});
  EXPECT_THAT(languages(plugins), ElementsAre("drift"));
  EXPECT_THAT(reasons(plugins),
              ElementsAre(Pair("absent", HasSubstr("cannot be listed")),
                          Pair("empty", HasSubstr("not a shared library")), Pair("folder", HasSubstr("cannot be read")),
                          Pair("half", HasSubstr("cut short")), Pair("text", HasSubstr("not a shared library"))));
}

TEST(Plugins, AFolderNamedTwiceIsNoFault) {
  Plugins plugins = open({drift_folder, drift_folder / "../drift"});
  EXPECT_THAT(languages(plugins), ElementsAre("drift"));
  EXPECT_THAT(reasons(plugins), ElementsAre());
}

TEST(Plugins, AreFoundByLanguageOrExtensionInAnyCase) {
  Plugins plugins = open({drift_folder});
  EXPECT_EQ(plugins.for_language("Drift"), plugins.loaded().data());
  EXPECT_EQ(plugins.for_script("a.b/SMOKE.DRIFT"), plugins.loaded().data());
  EXPECT_EQ(plugins.for_language("lua"), nullptr);
  EXPECT_EQ(plugins.for_script("drift"), nullptr);
}

TEST(Plugins, KeepTheirSymbolsToThemselves) {
  Plugins plugins = open({drift_folder});
  ASSERT_EQ(plugins.loaded().size(), 1);
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "pm_plugin_entry"), nullptr);
}

TEST(Plugins, AnEngineThatCannotStartSaysWhy) {
  Plugins plugins = open({odd_folder});
  EXPECT_THAT([&] { plugins.for_language("newer_minor")->engine(); }, ThrowsMessage<Error>(HasSubstr("out of order")));
  EXPECT_THAT([&] { plugins.for_language("short_engine")->engine(); }, ThrowsMessage<Error>(HasSubstr("incomplete")));
}

/// The least that a host must give a plugin. A script's path is its text.
struct SmallHost : pm_context {
  SmallHost() : pm_context{.size = sizeof(pm_context)} {
    read_source = [](pm_context*, const char* path, size_t* length, const char**) {
      *length = std::strlen(path);
      return path;
    };
    report = [](pm_context* self, const pm_diagnostic* diagnostic) {
      static_cast<SmallHost*>(self)->messages.emplace_back(diagnostic->message);
    };
  }

  static constexpr pm_field x{"x", "", PM_FLOAT32};
  static constexpr pm_record particle{"Particle", "", &x, 1};
  static constexpr pm_parameter p{"p", PM_RECORD, 0};
  static constexpr pm_callback callbacks[]{{"init", "", &p, 1}, {"update", "", &p, 1}};
  static constexpr pm_environment environment{.size = sizeof(pm_environment),
                                              .records = &particle,
                                              .record_count = 1,
                                              .callbacks = callbacks,
                                              .callback_count = 2};
  std::vector<std::string> messages;
};

TEST(Plugins, OneInPlainCRunsThroughTheProxy) {
  Plugins plugins = open({drift_folder});
  ASSERT_EQ(plugins.loaded().size(), 1);
  IScriptEngine& engine = plugins.loaded()[0].engine();
  SmallHost host;
  std::vector<float> x{1, 2};
  const pm_column column{x.data(), 1};
  const pm_column* arguments[]{&column};
  const pm_batch update{sizeof(pm_batch), 1, x.size(), arguments};

  const auto script = engine.load("0.5", SmallHost::environment, host);
  EXPECT_FALSE(script->defines(0));
  EXPECT_TRUE(script->defines(1));
  EXPECT_EQ(script->extension("unknown/1"), nullptr);
  script->call(update);
  EXPECT_THAT(x, ElementsAre(1.5F, 2.5F));

  EXPECT_THROW(engine.load("words", SmallHost::environment, host), PluginFailed);
  EXPECT_THROW(engine.load("-1", SmallHost::environment, host)->call(update), PluginFailed);
  EXPECT_THAT(host.messages, ElementsAre("a number is expected", "the drift is backwards"));
}

}  // namespace
}  // namespace polymote

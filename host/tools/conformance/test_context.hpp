// What one check works with: the plugin, its author's scripts, and the ways to fail or skip.
#pragma once

#include <polymote/script_engine.hpp>

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "common/diagnostic.hpp"
#include "tools/conformance/suite.hpp"

namespace polymote::conformance {

/// Thrown to end a check early. It is no std::exception, so that those stand out as the plugin's.
struct TestAbort {
  const char* verdict;
  std::string expected;
  std::string found;
  std::string advice;  // in place of the check's rule
};

[[noreturn]] void fail(std::string expected, std::string found, std::string advice = {});
[[noreturn]] void skip(std::string why);

/// The number in the scripts `literal` and `part` that checks replace.
inline constexpr std::string_view placeholder = "0.75";

/// The text of `file` with `replacement` for the placeholder.
std::string with_replacement(std::string text, std::string_view replacement, const std::filesystem::path& file);

/// The text of one of the author's scripts.
std::string text_of(const std::filesystem::path& file);

class TestContext {
 public:
  TestContext(const pm_plugin& plugin, std::filesystem::path scripts, std::filesystem::path scratch,
              const TestLog& log);
  TestContext(const TestContext&) = delete;
  TestContext& operator=(const TestContext&) = delete;
  ~TestContext();

  const pm_plugin& plugin() const { return plugin_; }

  /// The engine that scripts use unless they are given another. It starts on first use.
  IScriptEngine& engine();
  void stop_engine();
  std::unique_ptr<IScriptEngine> start_engine();

  /// The author's script of this name. Without it the check fails, or is skipped if the script is optional.
  std::filesystem::path script(std::string_view name);

  /// Writes a copy of that script to the scratch folder, over any earlier one, with the placeholder replaced.
  std::filesystem::path edited(std::string_view name, std::string_view replacement);
  std::filesystem::path copied(std::string_view name);
  const std::filesystem::path& scratch() const { return scratch_; }

  /// Says what is about to be done, for the report of a crash or a hang. Any thread may call it.
  void begin(std::string_view activity) { log(Entry::activity, activity); }
  /// Something to show beside a pass.
  void remark(std::string_view text) { log(Entry::found, text); }

 private:
  void log(Entry entry, std::string_view text);

  const pm_plugin& plugin_;
  std::filesystem::path scripts_;
  std::filesystem::path scratch_;
  const TestLog& log_;
  std::mutex log_lock_;
  std::unique_ptr<IScriptEngine> engine_;
};

}  // namespace polymote::conformance

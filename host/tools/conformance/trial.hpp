// What one check works with: the plugin, its author's scripts, and the ways to end.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "common/diagnostic.hpp"
#include "tools/conformance/child.hpp"

namespace polymote::conformance {

/// Thrown to end a check early. It is no std::exception, so that those stand out as the plugin's.
struct Ending {
  Verdict verdict;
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

class Trial {
 public:
  Trial(const Plugin& plugin, std::filesystem::path scripts, std::filesystem::path scratch, Journal& journal);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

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

  /// Says what is about to be done, for the report of a crash or a hang. From any thread.
  void begin(std::string_view activity);
  /// Something to show beside a pass.
  void remark(std::string_view text) { journal_.found = text; }

 private:
  const pm_plugin& plugin_;
  std::filesystem::path scripts_;
  std::filesystem::path scratch_;
  Journal& journal_;
  std::mutex journal_lock_;
  std::unique_ptr<IScriptEngine> engine_;
};

}  // namespace polymote::conformance

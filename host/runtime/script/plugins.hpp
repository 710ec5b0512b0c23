// Finds language plugins at run time, and starts each one when a script first needs it.
#pragma once

#include <polymote/script_engine.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace polymote {

/// In messages, the file of a plugin that is linked into the program.
inline constexpr std::string_view linked_plugin_file = "the program";

/// A plugin that loaded.
class Plugin {
 public:
  Plugin(std::filesystem::path file, const pm_plugin& table);

  const std::filesystem::path& file() const { return file_; }
  const pm_plugin& table() const { return *table_; }
  std::string_view language() const { return table_->language; }
  std::string_view file_extension() const { return table_->file_extension; }
  std::string_view runtime() const { return table_->runtime; }
  bool trusted() const { return (table_->flags & PM_PLUGIN_TRUSTED) != 0; }
  bool native() const { return (table_->flags & PM_PLUGIN_NATIVE) != 0; }

  /// The engine, started on first use; throws Error if it cannot start. Its `load` and its scripts' `call` throw
  /// PluginFailed.
  IScriptEngine& engine();

 private:
  std::filesystem::path file_;
  const pm_plugin* table_;
  std::unique_ptr<IScriptEngine> engine_;
};

/// A call into a plugin failed. What the plugin had to say went to the script's pm_context.
struct PluginFailed : std::exception {};

/// A file that looked like a plugin and did not load.
struct RejectedPlugin {
  std::filesystem::path file;
  std::string reason;
};

/// The folder's shared libraries, in the order in which they are opened. Throws Error.
std::vector<std::filesystem::path> libraries_in(const std::filesystem::path& folder);

class Plugins {
 public:
  /// Takes the plugins that are linked into the program, and then opens each path: a plugin, or a folder of them. The
  /// first plugin for a language wins.
  explicit Plugins(std::span<const std::filesystem::path> paths, std::span<const pm_plugin* const> linked = {});

  std::span<Plugin> loaded() { return loaded_; }
  std::span<const RejectedPlugin> rejected() const { return rejected_; }

  /// Null if there is none.
  Plugin* for_language(std::string_view language);
  Plugin* for_script(const std::filesystem::path& script);

  /// What to add to a message about a missing language: those that loaded, and why others did not.
  std::string describe() const;

 private:
  std::vector<Plugin> loaded_;
  std::vector<RejectedPlugin> rejected_;
};

}  // namespace polymote

#include "runtime/script/plugins.hpp"

#include <fmt/core.h>
#include <polymote/ext/draft/shared_lock.h>

#include <algorithm>
#include <cstddef>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"
#include "runtime/core/watchdog.hpp"
#include "runtime/platform/float_mode.hpp"
#include "runtime/platform/shared_library.hpp"
#include "runtime/script/proxy.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

template <class... Arguments>
[[noreturn]] void reject(fmt::format_string<Arguments...> why, Arguments&&... arguments) {
  throw Error({}, fmt::format(why, std::forward<Arguments>(arguments)...));
}

const pm_plugin& open_table(const fs::path& file) {
  const DefaultFloatMode mode;  // a library that was linked with -ffast-math changes the mode as it loads
  const auto entry = reinterpret_cast<decltype(&pm_plugin_entry)>(load_symbol(file, "pm_plugin_entry"));
  if (entry == nullptr) reject("it does not export pm_plugin_entry, so it is not a language plugin");
  const pm_plugin* table = entry();
  if (table == nullptr) reject("its pm_plugin_entry returned null");
  return *table;
}

void check_table(const pm_plugin& table) {
  constexpr size_t with_version = offsetof(pm_plugin, abi_minor) + sizeof(table.abi_minor);
  constexpr size_t required_size = offsetof(pm_plugin, start) + sizeof(table.start);
  if (table.size >= with_version && table.abi_major != PM_ABI_MAJOR) {
    reject("it was built for plugin ABI {}.{}, and this host has {}.{}; rebuild it against this host's headers",
           table.abi_major, table.abi_minor, PM_ABI_MAJOR, PM_ABI_MINOR);
  }
  if (table.size < required_size) {
    reject("its table is too short: {} bytes, not {}; set size to sizeof(pm_plugin)", table.size, required_size);
  }
  if (table.language == nullptr || table.file_extension == nullptr || table.runtime == nullptr ||
      table.start == nullptr) {
    reject("its table lacks one of language, file_extension, runtime and start");
  }
  if (*table.language == '\0') reject("its language has no name");
  if (const std::string_view extension = table.file_extension; extension.size() < 2 || extension.rfind('.') != 0) {
    reject("its file extension '{}' is not a dot and a word, such as '.lua'", printable(extension));
  }
}

Plugin* find(std::span<Plugin> plugins, std::string_view (Plugin::*property)() const, std::string_view wanted) {
  for (Plugin& plugin : plugins) {
    if (lower_case((plugin.*property)()) == lower_case(wanted)) return &plugin;
  }
  return nullptr;
}

/// Adds the plugin to `loaded`, or throws Error.
void admit(const fs::path& file, const pm_plugin& table, std::vector<Plugin>& loaded) {
  check_table(table);
  if (const Plugin* first = find(loaded, &Plugin::language, table.language)) {
    reject("the language '{}' is already provided by {}", table.language, first->file().string());
  }
  if (const Plugin* first = find(loaded, &Plugin::file_extension, table.file_extension)) {
    reject("'{}' files are already handled by {}", table.file_extension, first->file().string());
  }
  loaded.emplace_back(file, table);
}

void admit(const fs::path& file, std::vector<Plugin>& loaded) {
  std::error_code ignored;
  const auto same_file = [&](const Plugin& plugin) { return fs::equivalent(plugin.file(), file, ignored); };
  if (std::ranges::none_of(loaded, same_file)) admit(file, open_table(file), loaded);
}

}  // namespace

std::vector<fs::path> libraries_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    if (lower_case(entry->path().extension().string()) == shared_library_suffix) files.push_back(entry->path());
  }
  if (error) reject("the folder cannot be listed: {}", error.message());
  std::sort(files.begin(), files.end());
  return files;
}

Plugin::Plugin(fs::path file, const pm_plugin& table) : file_(std::move(file)), table_(&table) {}

IScriptEngine& Plugin::engine() {
  if (engine_) return *engine_;
  engine_ = start_engine(*table_);
  const auto* const lock = static_cast<const pm_shared_lock*>(engine_->extension(PM_EXT_SHARED_LOCK));
  if (lock != nullptr && lock->size >= sizeof(pm_shared_lock)) {
    Watchdog::add_shared_lock({static_cast<const std::byte*>(lock->address), lock->length});
  }
  return *engine_;
}

Plugins::Plugins(std::span<const fs::path> paths, std::span<const pm_plugin* const> linked) {
  const auto attempt = [this](const fs::path& path, const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      rejected_.push_back({path, error.what()});
    }
  };
  const auto open = [&](std::span<const fs::path> libraries) {
    for (const fs::path& file : libraries) attempt(file, [&] { admit(file, loaded_); });
  };
  const fs::path program = linked_plugin_file;
  for (const pm_plugin* table : linked) attempt(program, [&] { admit(program, *table, loaded_); });
  for (const fs::path& path : paths) {
    std::error_code ignored;
    attempt(path, [&] { open(fs::is_regular_file(path, ignored) ? std::vector{path} : libraries_in(path)); });
  }
}

Plugin* Plugins::for_language(std::string_view language) { return find(loaded_, &Plugin::language, language); }

Plugin* Plugins::for_script(const fs::path& script) {
  return find(loaded_, &Plugin::file_extension, script.extension().string());
}

std::string Plugins::describe() const {
  std::string text = loaded_.empty() ? "no language plugin loaded" : "the languages that loaded are ";
  for (const Plugin& plugin : loaded_) {
    text += fmt::format("{}{} ({})", &plugin == loaded_.data() ? "" : ", ", plugin.language(), plugin.file_extension());
  }
  for (const auto& [file, reason] : rejected_) text += fmt::format("; {} did not load: {}", file.string(), reason);
  return text;
}

}  // namespace polymote

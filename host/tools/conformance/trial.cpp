#include "tools/conformance/trial.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/files/files.hpp"
#include "runtime/script/proxy.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;

/// Only the tier checks ask for the last, and only of a plugin that compiles.
constexpr std::array<std::string_view, 5> required_scripts{"assign", "sum", "calls", "literal", "operators"};

constexpr const char* see_the_list = "Write the script as docs/reference/conformance.md describes it.";

/// The loader has opened the library for good, and checked this table.
const pm_plugin& table_of(const Plugin& plugin) {
  void* const library = dlopen(plugin.file().c_str(), RTLD_NOW | RTLD_NOLOAD);
  return *reinterpret_cast<decltype(&pm_plugin_entry)>(dlsym(library, "pm_plugin_entry"))();
}

fs::path save(const fs::path& file, std::string_view text) {
  try {
    write_file(file, text);
    return file;
  } catch (const Error& error) {
    fail("to write an edited script", error.what(), "Set TMPDIR to a folder that has room.");
  }
}

}  // namespace

void fail(std::string expected, std::string found, std::string advice) {
  throw Ending{Verdict::failed, std::move(expected), std::move(found), std::move(advice)};
}

void skip(std::string why) { throw Ending{Verdict::skipped, {}, std::move(why), {}}; }

std::string with_replacement(std::string text, std::string_view replacement, const fs::path& file) {
  size_t at = text.find(placeholder);
  if (at == std::string::npos) {
    fail(fmt::format("{} in {}, for the suite to replace", placeholder, file.filename().string()), "there is none",
         see_the_list);
  }
  for (; at != std::string::npos; at = text.find(placeholder, at + replacement.size())) {
    text.replace(at, placeholder.size(), replacement);
  }
  return text;
}

std::string text_of(const fs::path& file) {
  try {
    return read_text(file);
  } catch (const Error& error) {
    fail(fmt::format("to read {}", file.filename().string()), error.what(), see_the_list);
  }
}

Trial::Trial(const Plugin& plugin, fs::path scripts, fs::path scratch, Journal& journal)
    : plugin_(table_of(plugin)), scripts_(std::move(scripts)), scratch_(std::move(scratch)), journal_(journal) {
  begin("starting");
}

Trial::~Trial() { stop_engine(); }

IScriptEngine& Trial::engine() {
  if (!engine_) engine_ = start_engine();
  return *engine_;
}

void Trial::stop_engine() {
  if (engine_) begin("destroying the engine");
  engine_.reset();
}

std::unique_ptr<IScriptEngine> Trial::start_engine() {
  begin("starting an engine");
  try {
    return polymote::start_engine(plugin_);
  } catch (const Error& error) {
    fail("an engine", error.what(), "Return a whole pm_engine from `start`, each time that it is called.");
  }
}

fs::path Trial::script(std::string_view name) {
  if ((plugin_.flags & PM_PLUGIN_NATIVE) != 0) skip("its scripts are machine code, and the suite's are text");
  const std::string file_name = fmt::format("{}{}", name, plugin_.file_extension);
  fs::path file = scripts_ / file_name;
  if (std::error_code ignored; !fs::exists(file, ignored)) {
    if (std::ranges::find(required_scripts, name) == required_scripts.end()) skip("there is no " + file_name);
    fail(fmt::format("the required script {}", file_name), fmt::format("it is not in {}", scripts_.string()),
         "Write the script as docs/reference/conformance.md describes it, or name its folder with --scripts.");
  }
  const std::lock_guard lock(journal_lock_);
  journal_.script = file.string();
  return file;
}

fs::path Trial::edited(std::string_view name, std::string_view replacement) {
  const fs::path file = script(name);
  return save(scratch_ / file.filename(), with_replacement(text_of(file), replacement, file));
}

fs::path Trial::copied(std::string_view name) {
  const fs::path file = script(name);
  return save(scratch_ / file.filename(), text_of(file));
}

void Trial::begin(std::string_view activity) {
  const std::lock_guard lock(journal_lock_);
  journal_.activity = activity;
}

}  // namespace polymote::conformance

#include "tools/conformance/test_context.hpp"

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
  throw TestAbort{failed, std::move(expected), std::move(found), std::move(advice)};
}

void skip(std::string why) { throw TestAbort{skipped, {}, std::move(why), {}}; }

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

TestContext::TestContext(const pm_plugin& plugin, fs::path scripts, fs::path scratch, const TestLog& log)
    : plugin_(plugin), scripts_(std::move(scripts)), scratch_(std::move(scratch)), log_(log) {
  begin("starting");
}

TestContext::~TestContext() { stop_engine(); }

IScriptEngine& TestContext::engine() {
  if (!engine_) engine_ = start_engine();
  return *engine_;
}

void TestContext::stop_engine() {
  if (engine_) begin("destroying the engine");
  engine_.reset();
}

std::unique_ptr<IScriptEngine> TestContext::start_engine() {
  begin("starting an engine");
  try {
    return polymote::start_engine(plugin_);
  } catch (const Error& error) {
    fail("an engine", error.what(), "Return a whole pm_engine from `start`, each time that it is called.");
  }
}

fs::path TestContext::script(std::string_view name) {
  if ((plugin_.flags & PM_PLUGIN_NATIVE) != 0) skip("its scripts are machine code, and the suite's are text");
  const std::string file_name = fmt::format("{}{}", name, plugin_.file_extension);
  fs::path file = scripts_ / file_name;
  if (std::error_code ignored; !fs::exists(file, ignored)) {
    if (std::ranges::find(required_scripts, name) == required_scripts.end()) skip("there is no " + file_name);
    fail(fmt::format("the required script {}", file_name), fmt::format("it is not in {}", scripts_.string()),
         "Write the script as docs/reference/conformance.md describes it, or name its folder with --scripts.");
  }
  log(Entry::script, file.string());
  return file;
}

fs::path TestContext::edited(std::string_view name, std::string_view replacement) {
  const fs::path file = script(name);
  return save(scratch_ / file.filename(), with_replacement(text_of(file), replacement, file));
}

fs::path TestContext::copied(std::string_view name) {
  const fs::path file = script(name);
  return save(scratch_ / file.filename(), text_of(file));
}

void TestContext::log(Entry entry, std::string_view text) {
  const std::lock_guard lock(log_lock_);
  log_(entry, text);
}

}  // namespace polymote::conformance

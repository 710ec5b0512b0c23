// The program behind `polymote plugins test`, which has checked the options and passes each as one word, NAME=VALUE.
// It runs itself again for each check, with `worker` as well.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <nlohmann/json.hpp>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"
#include "runtime/script/plugins.hpp"
#include "tools/conformance/suite.hpp"
#include "tools/platform/child_process.hpp"
#include "tools/platform/system.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote::conformance {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

constexpr double default_time_limit = 20;

struct Options {
  Words all(const std::string& name) const {
    Words values;
    for (const std::string& word : words) {
      if (word.starts_with(name + "=")) values.push_back(word.substr(name.size() + 1));
    }
    return values;
  }
  bool has(const std::string& name) const { return !all(name).empty(); }
  std::string last(const std::string& name) const { return has(name) ? all(name).back() : ""; }

  Plugins open_plugins() const {
    const Words paths = all("plugin-path");
    return Plugins(std::vector<fs::path>(paths.begin(), paths.end()));
  }

  Words words;
};

struct Result {
  /// A crashing plugin may hand over a text of any length.
  void log(Entry entry, std::string_view text) { entries[entry] = text.substr(0, 2048); }
  std::string& operator[](Entry entry) { return entries[entry]; }

  std::map<Entry, std::string> entries;
  std::string output;  // of a process whose check failed
};

/// The parent owns it, so that a check which crashes leaves nothing behind.
struct ScratchFolder {
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  const fs::path path = make_temporary_folder();
};

std::string_view group_of(const Check& check) { return check.name.substr(0, check.name.find('.')); }

bool is_named(const Check& check, std::string_view name) { return check.name == name || group_of(check) == name; }

/// Why there is no such check or group, or nothing.
std::string fault_in_name(const std::string& name) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> groups;
  for (const Check& check : all_checks()) {
    if (is_named(check, name)) return {};
    names.push_back(check.name);
    if (groups.empty() || groups.back() != group_of(check)) groups.push_back(group_of(check));
  }
  names.insert(names.end(), groups.begin(), groups.end());
  const std::string guess = did_you_mean(name, names);
  return fmt::format("--check: there is no check '{}'{}", printable(name),
                     guess.empty() ? "; the groups are " + list_of(groups) : guess);
}

/// Opens the plugins, and runs the check that the parent names, if any.
void work(const Options& options) {
  attach_to_parent();
  const std::string name = receive_from_parent();
  const auto log = [](Entry entry, std::string_view text) {
    send_to_parent(std::string(1, static_cast<char>(entry)).append(text));
  };
  log(Entry::activity, "opening the plugin");
  Plugins plugins = options.open_plugins();
  if (const auto check = std::ranges::find(all_checks(), name, &Check::name); check != all_checks().end()) {
    if (plugins.loaded().empty()) throw Error({}, plugins.describe());
    run_check(*check, plugins.loaded().front().table(), options.last("scripts"), options.last("scratch"), log);
  } else {
    log(Entry::verdict, passed);
  }
  receive_from_parent();  // The parent ends this process.
}

/// Returns how the process ended, if it gave no verdict.
std::string run_worker(Words options, std::string_view check, double time_limit, Result& result) {
  options.insert(options.begin(), {program_file().string(), "worker="});
  ChildProcess worker(options);
  worker.send(check, time_limit);
  std::string ending;
  try {
    while (result[Entry::verdict].empty()) {
      const std::string message = worker.receive();
      result.log(static_cast<Entry>(message.at(0)), std::string_view(message).substr(1));
    }
  } catch (const Error& error) {
    ending = error.what();
  }
  if (!ending.empty() || result[Entry::verdict] == failed) result.output = worker.log();
  return ending;
}

void require_plugins_to_open(const Options& options) {
  Result result;
  const std::string ending = run_worker(options.words, "", default_time_limit, result);
  if (ending.empty()) return;
  throw Error({.message = fmt::format("opening the plugins ended badly: {}; look at pm_plugin_entry and at static "
                                      "constructors, or debug it with --in-process",
                                      ending),
               .stack = result.output});
}

/// One message about a missing folder serves better than a failure of nearly every check.
fs::path find_scripts(const Plugin& plugin, const Options& options) {
  fs::path folder = plugin.file().parent_path() / fmt::format("{}.conformance", plugin.language());
  if (options.has("scripts")) folder = options.last("scripts");
  if (std::error_code ignored; plugin.native() || fs::is_directory(folder, ignored)) return folder;
  throw Error({}, fmt::format("the {} plugin's test scripts are not in {}; write them as docs/reference/conformance.md "
                              "describes, and give the folder to polymote_add_plugin as CONFORMANCE, or to --scripts",
                              plugin.language(), folder.string()));
}

Result result_of(const Check& check, const Plugin& plugin, const fs::path& scripts, const Options& options) {
  const ScratchFolder scratch;
  Result result;
  if (options.has("in-process")) {
    run_check(check, plugin.table(), scripts, scratch.path, std::bind_front(&Result::log, &result));
  } else {
    const double time_limit = options.has("time-limit") ? std::stod(options.last("time-limit")) : default_time_limit;
    const Words job{"plugin-path=" + plugin.file().string(), "scripts=" + scripts.string(),
                    "scratch=" + scratch.path.string()};
    if (const std::string ending = run_worker(job, check.name, time_limit, result); !ending.empty()) {
      result[Entry::verdict] = failed;
      result[Entry::expected] = "the check to finish";
      result[Entry::found] = fmt::format("{}, while {}", ending, result[Entry::activity]);
    }
  }
  if (result[Entry::verdict] == failed && result[Entry::advice].empty()) result[Entry::advice] = check.rule;
  return result;
}

/// A heading and its text, whose later lines stay under the first.
std::string detail(std::string_view heading, std::string_view text) {
  std::string lines;
  for (; !text.empty(); heading = "") {
    lines += fmt::format("      {:<9} {}\n", heading, printable(take_line(text), 2048));
  }
  return lines;
}

std::string as_text(const Check& check, Result& result) {
  const std::string& found = result[Entry::found];
  if (result[Entry::verdict] == failed) {
    return fmt::format("FAIL  {}\n", check.name) + detail("expected", result[Entry::expected]) + detail("but", found) +
           detail("to fix", result[Entry::advice]) + detail("script", result[Entry::script]) +
           detail("it wrote", result.output);
  }
  const char* const word = result[Entry::verdict] == passed ? "ok" : "skip";
  if (found.empty()) return fmt::format("{:<5} {}\n", word, check.name);
  return fmt::format("{:<5} {:<25} {}\n", word, check.name, printable(found, 400));
}

Json as_json(const Check& check, Result& result) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"name", check.name},
          {"verdict", result[Entry::verdict]},
          {"expected", or_null(result[Entry::expected])},
          {"found", or_null(result[Entry::found])},
          {"advice", or_null(result[Entry::advice])},
          {"script", or_null(result[Entry::script])},
          {"output", or_null(result.output)}};
}

/// Returns whether no check failed.
bool run_suite(const Options& options) {
  if (!options.has("in-process")) require_plugins_to_open(options);
  Plugins plugins = options.open_plugins();
  const std::string language = options.last("language");
  const Plugin* const plugin = plugins.for_language(language);
  if (plugin == nullptr) {
    throw Error({}, fmt::format("no plugin has the language '{}'; {}", printable(language), plugins.describe()));
  }
  const fs::path scripts = find_scripts(*plugin, options);
  const auto say = [&](std::string_view text) { write_output(options.has("json") ? "" : text); };

  say(fmt::format("{} ({}) from {}\n\n", plugin->language(), plugin->runtime(), plugin->file().string()));
  const Words chosen = options.all("check");
  std::map<std::string, size_t> counts;
  Json checks = Json::array();
  for (const Check& check : all_checks()) {
    if (!chosen.empty() && std::ranges::none_of(chosen, std::bind_front(is_named, check))) continue;
    Result result = result_of(check, *plugin, scripts, options);
    ++counts[result[Entry::verdict]];
    checks.push_back(as_json(check, result));
    say(as_text(check, result));
  }

  say(fmt::format("\n{} passed, {} failed, {} skipped\n", counts[passed], counts[failed], counts[skipped]));
  if (counts[failed] > 0 && !options.has("in-process")) {
    say("To follow one check in a debugger, add --check CHECK --in-process.\n");
  }
  Json json{{"language", plugin->language()}, {"file", plugin->file().string()}, {"scripts", scripts.string()}};
  for (const char* verdict : {passed, failed, skipped}) json[verdict] = counts[verdict];
  json["checks"] = checks;
  if (options.has("json")) write_output(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return counts[failed] == 0;
}

int report(const Diagnostic& diagnostic, int status) {
  std::fputs(to_string(diagnostic).c_str(), stderr);
  return status;
}

int run(const Options& options) try {
  set_signal_handlers();
  if (options.has("worker")) work(options);
  if (!options.has("language")) return report({.message = "run 'polymote plugins test' in place of this program"}, 2);
  for (const std::string& name : options.all("check")) {
    const std::string fault = fault_in_name(name);
    if (!fault.empty()) return report({.message = fault, .stack = "See 'polymote plugins test --help'."}, 2);
  }
  return run_suite(options) ? 0 : 1;
} catch (const Error& error) {
  return report(error.diagnostic(), 1);
} catch (const std::exception& error) {
  return report({.message = error.what()}, 1);
}

}  // namespace
}  // namespace polymote::conformance

int main(int argc, char** argv) { return polymote::conformance::run({{argv + 1, argv + argc}}); }

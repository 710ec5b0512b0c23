// polymote plugins test: runs the conformance suite on one plugin.
#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/json.hpp"
#include "tools/conformance/suite.hpp"

namespace polymote::cli {
namespace {

namespace fs = std::filesystem;
using conformance::Check;
using conformance::Result;
using conformance::Verdict;

std::string_view group_of(const Check& check) { return check.name.substr(0, check.name.find('.')); }

bool is_named(const Check& check, std::string_view name) { return check.name == name || group_of(check) == name; }

void require_check(const std::string& name) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> groups;
  for (const Check& check : conformance::all_checks()) {
    if (is_named(check, name)) return;
    names.push_back(check.name);
    if (groups.empty() || groups.back() != group_of(check)) groups.push_back(group_of(check));
  }
  names.insert(names.end(), groups.begin(), groups.end());
  const std::string guess = did_you_mean(name, names);
  throw UsageError(fmt::format("there is no check '{}'{}", printable(name),
                               guess.empty() ? "; the groups are " + list_of(groups) : guess));
}

/// A heading and its text, whose later lines stay under the first.
std::string detail(std::string_view heading, std::string_view text) {
  std::string lines;
  for (; !text.empty(); heading = "")
    lines += fmt::format("      {:<9} {}\n", heading, printable(take_line(text), 2048));
  return lines;
}

std::string describe(const Result& result) {
  const auto& [check, outcome] = result;
  if (outcome.verdict == Verdict::failed) {
    return fmt::format("FAIL  {}\n", check.name) + detail("expected", outcome.expected) + detail("but", outcome.found) +
           detail("to mend", outcome.advice) + detail("script", outcome.script) + detail("it wrote", outcome.output);
  }
  const char* const word = outcome.verdict == Verdict::passed ? "ok" : "skip";
  if (outcome.found.empty()) return fmt::format("{:<5} {}\n", word, check.name);
  return fmt::format("{:<5} {:<25} {}\n", word, check.name, printable(outcome.found, 400));
}

size_t count(std::span<const Result> results, Verdict verdict) {
  return static_cast<size_t>(
      std::ranges::count(results, verdict, [](const Result& result) { return result.outcome.verdict; }));
}

class TestPlugin final : public Command {
 public:
  Syntax syntax() override {
    const auto accept_scripts = [this](const std::string& text) {
      std::error_code ignored;
      if (!fs::is_directory(text, ignored)) throw UsageError(fmt::format("'{}' is not a folder", printable(text, 300)));
      options_.scripts = text;
    };
    const auto accept_check = [this](const std::string& name) {
      require_check(name);
      chosen_.push_back(name);
    };
    return {"plugins test",
            "Run the conformance suite on a language plugin",
            {{"NAME", "NAME", "The plugin's language", [this](const std::string& name) { language_ = name; }, true},
             {"--scripts", "DIR", "The plugin's test scripts (NAME.conformance, beside the plugin)", accept_scripts},
             {"--check", "CHECK", "Run only this check, or this group of checks", accept_check, false, true},
             flag_option("--in-process", "Start no child process and set no time limit, for a debugger",
                         options_.in_process),
             {"--time-limit", "S", "Seconds that one check may take (20)",
              [this](const std::string& text) { options_.time_limit = parse_time_limit(text); }},
             flag_option("--json", "Write the results as JSON", json_),
             plugin_path_option(folders_)},
            {"polymote plugins test lua", "polymote plugins test mylang --plugin-path build --check errors",
             "gdb --args polymote plugins test mylang --plugin-path build --check records.stride --in-process"}};
  }

  void run() override {
    const std::vector<fs::path> folders = plugin_folders(folders_);
    if (!options_.in_process) conformance::try_opening(folders);
    Plugins plugins(folders);
    const Plugin* const plugin = plugins.for_language(language_);
    if (plugin == nullptr) {
      throw Error({}, fmt::format("no plugin has the language '{}'; {}", printable(language_), plugins.describe()));
    }
    if (options_.scripts.empty()) options_.scripts = conformance::scripts_of(*plugin);
    require_scripts(*plugin);

    say(fmt::format("{} ({}) from {}\n\n", plugin->language(), plugin->runtime(), plugin->file().string()));
    std::vector<Result> results;
    for (const Check& check : conformance::all_checks()) {
      const auto names_it = [&](const std::string& name) { return is_named(check, name); };
      if (!chosen_.empty() && std::ranges::none_of(chosen_, names_it)) continue;
      results.push_back({check, conformance::run_check(check, *plugin, options_)});
      say(describe(results.back()));
    }

    const size_t failed = count(results, Verdict::failed);
    say(fmt::format("\n{} passed, {} failed, {} skipped\n", count(results, Verdict::passed), failed,
                    count(results, Verdict::skipped)));
    if (json_) write_output(conformance_json(*plugin, options_.scripts, results));
    if (failed == 0) return;
    if (!options_.in_process) say("To follow one check in a debugger, add --check CHECK --in-process.\n");
    throw AlreadyReported();
  }

 private:
  /// One message serves better than a failure of nearly every check.
  void require_scripts(const Plugin& plugin) const {
    std::error_code ignored;
    if (plugin.native() || fs::is_directory(options_.scripts, ignored)) return;
    throw Error(
        {}, fmt::format(
                "the {} plugin's test scripts are not in {}; write them as docs/reference/conformance.md describes, "
                "and give the folder to polymote_add_plugin as CONFORMANCE, or to --scripts",
                plugin.language(), options_.scripts.string()));
  }

  void say(std::string_view text) const {
    if (!json_) write_output(text);
  }

  std::string language_;
  std::vector<std::string> chosen_;
  std::vector<fs::path> folders_;
  conformance::Options options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> plugins_test_command() { return std::make_unique<TestPlugin>(); }

}  // namespace polymote::cli

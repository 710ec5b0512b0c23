// polymote plugins test: checks its options, and hands them to the conformance program.
#include <fmt/core.h>

#include "common/text/text.hpp"
#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/platform/system.hpp"

namespace polymote::cli {
namespace {

class TestPlugin final : public Command {
 public:
  Syntax syntax() override {
    const auto passed_as = [this](const char* name) { return std::bind_front(&TestPlugin::pass, this, name); };
    const auto accept_scripts = [this](const std::string& text) {
      if (std::error_code ignored; !std::filesystem::is_directory(text, ignored)) {
        throw UsageError(fmt::format("'{}' is not a folder", printable(text, 300)));
      }
      pass("scripts", text);
    };
    return {
        "plugins test",
        "Run the conformance suite on a language plugin",
        {{"NAME", "NAME", "The plugin's language", passed_as("language"), true},
         {"--scripts", "DIR", "The plugin's test scripts (NAME.conformance, beside the plugin)", accept_scripts},
         {"--check", "CHECK", "Run only this check, or this group of checks", passed_as("check"), false, true},
         {"--in-process", "", "Start no child process and set no time limit, for a debugger", passed_as("in-process")},
         {"--time-limit", "S", "Seconds that one check may take (20)",
          [this](const std::string& text) { pass("time-limit", fmt::format("{}", parse_time_limit(text))); }},
         {"--json", "", "Write the results as JSON", passed_as("json")},
         plugin_path_option(folders_)},
        {"polymote plugins test lua", "polymote plugins test mylang --plugin-path build --check errors",
         "gdb --args polymote plugins test mylang --plugin-path build --check records.stride --in-process"}};
  }

  // The process stays the same one, so that a debugger follows --in-process.
  void run() override {
    for (const std::filesystem::path& folder : plugin_folders(folders_)) pass("plugin-path", folder.string());
    options_.insert(options_.begin(), conformance_program().string());
    replace_process(options_);
  }

 private:
  void pass(const std::string& name, const std::string& value) { options_.push_back(name + "=" + value); }

  std::vector<std::string> options_;
  std::vector<std::filesystem::path> folders_;
};

}  // namespace

std::unique_ptr<Command> plugins_test_command() { return std::make_unique<TestPlugin>(); }

}  // namespace polymote::cli

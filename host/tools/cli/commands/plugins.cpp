// polymote plugins: what loaded, and why anything did not.
#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/report/json.hpp"

namespace polymote::cli {
namespace {

std::string plugins_table(const Client& client) {
  std::string table = client.languages().empty() ? "No language plugin loaded.\n" : "";
  for (const Language& language : client.languages()) {
    for (const auto column : {&Language::name, &Language::extension, &Language::runtime}) {
      size_t width = 0;
      for (const Language& other : client.languages()) width = std::max(width, (other.*column).size());
      table += fmt::format("{:<{}}  ", language.*column, width);
    }
    table += fmt::format("{:<7}  {}\n", language.trusted ? "trusted" : "", language.file.string());
  }
  for (const pm_tool_plugin& plugin : client.rejected_plugins()) {
    table += fmt::format("{} did not load: {}\n", plugin.file, plugin.rejection);
  }
  return table;
}

class ListPlugins final : public Command {
 public:
  Syntax syntax() override {
    return {"plugins",
            "List the language plugins that loaded, and why any did not",
            {flag_option("--json", "Write the list as JSON", json_), plugin_path_option(folders_)},
            {"polymote plugins", "polymote plugins --plugin-path my-plugins --json", "polymote plugins test lua"}};
  }

  void run() override {
    const Client client({.plugin_paths = plugin_folders(folders_)});
    write_output(json_ ? plugins_json(client) : plugins_table(client));
  }

 private:
  std::vector<std::filesystem::path> folders_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> plugins_command() { return std::make_unique<ListPlugins>(); }

}  // namespace polymote::cli

// polymote plugins: what loaded, and why anything did not.
#include <fmt/core.h>

#include "cli/effect_options.hpp"
#include "cli/installation.hpp"
#include "cli/json.hpp"

namespace polymote::cli {
namespace {

std::string plugins_table(Plugins& plugins) {
  std::string table = plugins.loaded().empty() ? "No language plugin loaded.\n" : "";
  for (const Plugin& plugin : plugins.loaded()) {
    table += fmt::format("{:<12} {:<4} {:<20} {:<8} {}\n", plugin.language(), plugin.file_extension(), plugin.runtime(),
                         plugin.trusted() ? "trusted" : "", plugin.file().string());
  }
  for (const auto& [file, reason] : plugins.rejected()) {
    table += fmt::format("{} did not load: {}\n", file.string(), reason);
  }
  return table;
}

class ListPlugins final : public Command {
 public:
  Syntax syntax() override {
    return {"plugins",
            "List the language plugins that loaded, and why any did not",
            {flag_option("--json", "Write the list as JSON", json_), plugin_path_option(folders_)},
            {"polymote plugins", "polymote plugins --plugin-path my-plugins --json"}};
  }

  void run() override {
    Plugins plugins(plugin_folders(folders_));
    write_output(json_ ? plugins_json(plugins) : plugins_table(plugins));
  }

 private:
  std::vector<std::filesystem::path> folders_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> plugins_command() { return std::make_unique<ListPlugins>(); }

}  // namespace polymote::cli

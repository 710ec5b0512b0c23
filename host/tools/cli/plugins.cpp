// polymote plugins: what loaded, and why anything did not.
#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/effect_options.hpp"
#include "tools/cli/installation.hpp"
#include "tools/cli/json.hpp"

namespace polymote::cli {
namespace {

std::string plugins_table(Plugins& plugins) {
  std::string table = plugins.loaded().empty() ? "No language plugin loaded.\n" : "";
  const auto padded = [&](const Plugin& plugin, std::string_view (Plugin::*column)() const) {
    size_t width = 0;
    for (const Plugin& other : plugins.loaded()) width = std::max(width, (other.*column)().size());
    return fmt::format("{:<{}}", (plugin.*column)(), width);
  };
  for (const Plugin& plugin : plugins.loaded()) {
    table += fmt::format("{}  {}  {}  {:<7}  {}\n", padded(plugin, &Plugin::language),
                         padded(plugin, &Plugin::file_extension), padded(plugin, &Plugin::runtime),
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
            {"polymote plugins", "polymote plugins --plugin-path my-plugins --json", "polymote plugins test lua"}};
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

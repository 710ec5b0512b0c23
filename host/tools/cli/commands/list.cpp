// polymote list: the bundled effects.
#include "tools/cli/command.hpp"
#include "tools/cli/installation.hpp"

namespace polymote::cli {
namespace {

class List final : public Command {
 public:
  Syntax syntax() override {
    return {"list", "Name the bundled effects, one a line", {}, {"polymote list | xargs -n 1 polymote check"}};
  }

  void run() override {
    for (const std::string& name : bundled_effects()) write_output(name + '\n');
  }
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }

}  // namespace polymote::cli

// Parses the command line, runs one command, and turns its outcome into the exit status.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdio>

#include "common/diagnostic.hpp"
#include "common/text/text.hpp"
#include "tools/bench/measure.hpp"
#include "tools/cli/command.hpp"
#include "tools/platform/system.hpp"

namespace polymote::cli {
namespace {

enum ExitStatus : uint8_t { success, failure, wrong_usage };

using Commands = std::vector<std::unique_ptr<Command>>;

/// In the order that --help shows them.
Commands all_commands() {
  Commands commands;
  for (const auto make : {run_command, render_command, simulate_command, check_command, compare_command, bench_command,
                          plugins_command, plugins_test_command, list_command, new_command}) {
    commands.push_back(make());
  }
  return commands;
}

void add_option(CLI::App& parser, const Option& option) {
  if (option.value.empty()) {
    parser.add_flag_callback(
        option.names, [option] { option.accept(""); }, option.help);
    return;
  }
  const auto accept_all = [option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.accept(value.empty() ? option.implied : value);
    } catch (const UsageError& error) {
      throw UsageError(option.names.substr(option.names.find(',') + 1) + ": " + error.what());
    }
    return true;
  };
  CLI::Option& added = *parser.add_option(option.names, accept_all, option.help);
  if (!option.implied.empty()) added.expected(0, 1);
  if (option.repeats && !option.names.starts_with('-')) added.expected(0, -1)->allow_extra_args();
  added.type_name(option.value == option.names ? "" : option.value)
      ->required(option.required)
      ->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
}

void add_command(CLI::App& program, Command& command, Command*& chosen) {
  const Syntax syntax = command.syntax();
  const size_t space = syntax.name.find(' ');
  CLI::App& outer = space == std::string::npos ? program : *program.get_subcommand(syntax.name.substr(0, space));
  CLI::App& parser = *outer.add_subcommand(syntax.name.substr(space + 1), syntax.summary);
  parser.group("Commands")->callback([&] {
    // The callback of a command within this one has run already.
    if (chosen == nullptr) {
      chosen = &command;
    } else if (!parser.parse_order().empty()) {
      throw UsageError("write the options after '" + chosen->syntax().name + "'");
    }
  });
  for (const Option& option : syntax.options) add_option(parser, option);
  std::string footer = "Examples:";
  for (const std::string& example : syntax.examples) footer += "\n  " + example;
  parser.footer(footer);
}

void check_command_name(const CLI::App& program, const std::string& word) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : program.get_subcommands({})) names.emplace_back(command->get_name());
  if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
  const std::string guess = did_you_mean(word, names);
  throw UsageError("unknown command '" + printable(word) + "'" +
                   (guess.empty() ? "; the commands are " + list_of(names) : guess));
}

/// The command to run, or null after --help or --version. Throws UsageError.
Command* parse(const Commands& commands, int argc, char** argv) {
  CLI::App program("Particle effects in Lua, AngelScript and Python, compiled to SIMD code.", "polymote");
  program.set_version_flag("--version", "polymote " POLYMOTE_VERSION, "Print the version and exit");
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Command* chosen = nullptr;
  for (const auto& command : commands) add_command(program, *command, chosen);
  program.footer("'polymote COMMAND --help' gives a command's options and examples.");

  try {
    if (argc > 1) check_command_name(program, argv[1]);
    program.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    write_output(std::string(version.what()) + "\n");
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    write_output(program.help());
    return nullptr;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string complaint = error.what();
    const size_t option_end = complaint.find(": 1 required");
    throw UsageError(option_end == std::string::npos ? complaint : complaint.substr(0, option_end) + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (chosen == nullptr) throw UsageError("a command is needed");
  return chosen;
}

ExitStatus run(int argc, char** argv) {
  const auto show = [](const Diagnostic& diagnostic) { std::fputs(to_string(diagnostic).c_str(), stderr); };
  try {
    set_signal_handlers();
    if (argc == 2 && std::string_view(argv[1]) == bench::worker_option) bench::run_worker();
    const Commands commands = all_commands();
    if (Command* command = parse(commands, argc, argv)) command->run();
    return success;
  } catch (const UsageError& error) {
    show({.message = error.what(), .stack = "See 'polymote --help' and 'polymote COMMAND --help'."});
    return wrong_usage;
  } catch (const AlreadyReported&) {
    return failure;
  } catch (const Error& error) {
    show(error.diagnostic());
  } catch (const std::bad_alloc&) {
    show({.message = "out of memory; lower the emitters' capacity"});
  } catch (const std::exception& error) {
    show({.message = error.what()});
  }
  return failure;
}

}  // namespace
}  // namespace polymote::cli

int main(int argc, char** argv) { return polymote::cli::run(argc, argv); }

// What a command is: its syntax as data, and the work that it does. Only main.cpp knows the argument parser.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "tools/platform/write_file.hpp"

namespace polymote::cli {

/// The command line is wrong, whatever the effect may be like. The program ends with status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The work failed, and the user has been told why. The program ends with status 1, as it does for an Error.
struct AlreadyReported : std::exception {};

struct Option {
  std::string names;  // "--steps", "-o,--output", or "EFFECT" for a positional argument
  std::string value;  // what help calls the value; empty for a flag
  std::string help;
  std::function<void(const std::string&)> accept;  // called for each use; throws UsageError
  bool required = false;
  bool repeats = false;
  std::string implied;  // the value if none follows the name; empty if one must
};

struct Syntax {
  std::string name;  // two words for a command within an earlier one
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
};

class Command {
 public:
  virtual ~Command() = default;

  /// Its options store what they accept in this object.
  virtual Syntax syntax() = 0;

  /// Throws Error, UsageError or AlreadyReported.
  virtual void run() = 0;
};

std::unique_ptr<Command> run_command();
std::unique_ptr<Command> render_command();
std::unique_ptr<Command> simulate_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> plugins_command();
std::unique_ptr<Command> plugins_test_command();
std::unique_ptr<Command> list_command();
std::unique_ptr<Command> new_command();

/// Options that check their value and store it in `target`.
Option flag_option(std::string names, std::string help, bool& target);
Option file_option(std::string names, std::string help, std::filesystem::path& target);
Option count_option(std::string names, std::string help, uint64_t& target, uint64_t min = 0, uint64_t max = UINT64_MAX);

/// The whole of `text` as a decimal number. They throw UsageError, and `parse_number` accepts only finite values.
uint64_t parse_count(std::string_view text, uint64_t min, uint64_t max);
double parse_number(std::string_view text, double min = -HUGE_VAL, double max = HUGE_VAL);
double parse_time_limit(std::string_view text);

}  // namespace polymote::cli

#include "cli/support/program.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "support/playground.hpp"

namespace polymote::test {
namespace {

std::string contents(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> environment_with(std::map<std::string, std::string> changes) {
  changes.try_emplace("POLYMOTE_PLUGIN_PATH");
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (!value.empty()) entries.push_back(name + '=' + value);
  }
  return entries;
}

std::vector<char*> null_ended(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

std::filesystem::path program_path() { return POLYMOTE_PROGRAM; }

Outcome run_polymote(const std::vector<std::string>& arguments, const Launch& launch) {
  const Folder streams;
  const auto out = streams.write("out", "");
  const auto err = streams.write("err", "");
  std::vector<std::string> words{launch.program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> environment = environment_with(launch.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (launch.output.empty() ? out : launch.output).c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY, 0);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, launch.program.c_str(), &actions, nullptr, null_ended(words).data(),
                                null_ended(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(child, &status, 0) != child) {
    throw std::system_error(error != 0 ? error : errno, std::generic_category(), "running " + words.front());
  }

  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents(out), contents(err)};
  // Sanitizers exit with 1, which is also the status of a failed effect.
  for (const char* report : {"Sanitizer", ": runtime error: "}) {
    if (outcome.err.find(report) != std::string::npos) ADD_FAILURE() << outcome.err;
  }
  return outcome;
}

}  // namespace polymote::test

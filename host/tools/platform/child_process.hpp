// Runs another program and exchanges bytes with it, so that a crash or a hang costs only that program's work.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace polymote {

/// Destroying it kills the process.
class ChildProcess {
 public:
  enum class Role : uint8_t {
    worker,  // one of our programs, which calls `attach_to_parent` and then exchanges messages
    filter   // it reads its standard input, and its standard output is a file without a name
  };

  struct Exit {
    int status = 0;
    int signal = 0;  // 0 unless one ended it
  };

  /// The name by which a filter can open its standard output, to seek in it.
  static constexpr const char* output_file = "/proc/self/fd/1";

  /// A program without a folder is looked for on the PATH. Throws std::system_error.
  explicit ChildProcess(std::vector<std::string> command, Role role = Role::worker);
  ~ChildProcess();

  /// Waits until a filter has taken the bytes. Returns false if it has stopped reading.
  bool write(std::string_view bytes);
  /// Closes a filter's input, and waits for it to exit.
  Exit wait();
  /// All that a filter has written to its standard output. Throws std::system_error.
  std::string output() const;

  /// The worker has `time_limit` seconds from now for all its answers.
  void send(std::string_view message, double time_limit);
  /// The worker's next message. Throws Error, which says how the process ended, if there will be none.
  std::string receive();

  /// The start of a worker's standard output and error, or the end of a filter's standard error.
  const std::string& log() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A worker calls it first. From then on it dies with its parent and dumps no core. Throws Error if it is no worker.
void attach_to_parent();
/// These end the process if the parent has gone.
std::string receive_from_parent();
void send_to_parent(std::string_view message);

}  // namespace polymote

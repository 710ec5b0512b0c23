#include "conformance/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "base/diagnostic.hpp"

namespace polymote::conformance {
namespace {

constexpr size_t most_output = 8192;

[[noreturn]] void refuse() {
  throw Error({}, fmt::format("cannot start a process for a check: {}; --in-process needs none",
                              std::generic_category().message(errno)));
}

struct Shared {
  Journal journal;
  bool returned = false;  // a plugin may call exit(0)
};

auto share() {
  void* const pages = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) refuse();
  const auto unmap = [](Shared* shared) { munmap(shared, sizeof(Shared)); };
  return std::unique_ptr<Shared, decltype(unmap)>(new (pages) Shared, unmap);
}

/// Carries the child's standard output and error.
class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) refuse();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (int& end : ends_) shut(end);
  }

  void become_writer() {
    dup2(ends_[1], STDOUT_FILENO);
    dup2(ends_[1], STDERR_FILENO);
  }
  void become_reader() { shut(ends_[1]); }

  /// Waits a moment at most. False if there was nothing to read.
  bool read_into(std::string& output) {
    pollfd waiting{ends_[0], POLLIN, 0};
    if (poll(&waiting, 1, ends_[0] < 0 ? 1 : 20) <= 0) return false;
    std::array<char, 4096> bytes{};
    const ssize_t count = read(ends_[0], bytes.data(), bytes.size());
    if (count == 0) shut(ends_[0]);
    if (count <= 0) return false;
    output.append(bytes.data(), std::min(static_cast<size_t>(count), most_output - output.size()));
    return true;
  }

 private:
  static void shut(int& end) {
    if (end >= 0) close(end);
    end = -1;
  }

  std::array<int, 2> ends_{};
};

[[noreturn]] void be_child(const std::function<void(Journal&)>& work, Shared& shared, pid_t parent) noexcept {
  // An endless script must not outlive the suite, however that ends.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);

  work(shared.journal);
  shared.returned = true;
  std::fflush(nullptr);
  _exit(EXIT_SUCCESS);
}

/// The child's status, or nothing if it had to be killed.
std::optional<int> await(pid_t child, double time_limit, Pipe& pipe, std::string& output) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point last = Clock::now();
  double seconds = 0;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    // A round is a few milliseconds, unless Ctrl-Z has stopped both processes.
    const Clock::time_point before = std::exchange(last, Clock::now());
    seconds += std::min(std::chrono::duration<double>(last - before).count(), 0.5);
    if (seconds > time_limit) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return std::nullopt;
    }
    pipe.read_into(output);
  }
  return status;
}

}  // namespace

ChildRun run_in_child(const std::function<void(Journal&)>& work, double time_limit) {
  const auto shared = share();
  Pipe pipe;
  std::signal(SIGCHLD, SIG_DFL);  // if it came in ignored, a child's status would be lost
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) refuse();
  if (child == 0) {
    pipe.become_writer();
    be_child(work, *shared, parent);
  }

  pipe.become_reader();
  ChildRun run;
  const std::optional<int> status = await(child, time_limit, pipe, run.output);
  while (run.output.size() < most_output && pipe.read_into(run.output)) {
  }
  run.journal = shared->journal;
  if (!status) {
    run.mishap = fmt::format("the process was still running at the time limit of {} s", time_limit);
  } else if (WIFSIGNALED(*status)) {
    run.mishap =
        fmt::format("the process crashed with signal {} ({})", WTERMSIG(*status), strsignal(WTERMSIG(*status)));
  } else if (!shared->returned) {
    run.mishap = fmt::format("the process exited with status {}", WEXITSTATUS(*status));
  }
  return run;
}

}  // namespace polymote::conformance

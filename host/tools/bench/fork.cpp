#include "tools/bench/fork.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

constexpr size_t most_output = 8192;

void shut(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

void send_byte(int line) { send(line, "", 1, MSG_NOSIGNAL); }

bool receive_byte(int line) {
  char byte = 0;
  ssize_t count = 0;
  while ((count = recv(line, &byte, 1, 0)) < 0 && errno == EINTR) continue;
  return count == 1;
}

[[noreturn]] void be_child(const std::function<void()>& work, int line, int output, pid_t parent) noexcept {
  // An endless script must not outlive the parent, however that ends.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);

  while (receive_byte(line)) {
    work();
    std::fflush(nullptr);
    send_byte(line);
  }
  _exit(EXIT_SUCCESS);
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("the process exited with status {}", WEXITSTATUS(status));
  return fmt::format("the process crashed with signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace

Fork::Fork(const std::function<void()>& work) {
  std::signal(SIGCHLD, SIG_DFL);  // if it came in ignored, a child's status would be lost
  std::fflush(nullptr);
  std::array<int, 2> line{-1, -1};
  std::array<int, 2> pipe{-1, -1};
  const pid_t parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line.data()) == 0 && pipe2(pipe.data(), O_CLOEXEC) == 0) {
    pid_ = fork();
  }
  if (pid_ == 0) be_child(work, line[1], pipe[1], parent);

  const int error = errno;
  shut(line[1]);
  shut(pipe[1]);
  line_ = line[0];
  pipe_ = pipe[0];
  if (pid_ < 0) {
    shut(line_);
    shut(pipe_);
    throw Error({}, "cannot start a process: " + std::generic_category().message(error));
  }
  fcntl(pipe_, F_SETFL, O_NONBLOCK);
}

Fork::~Fork() {
  kill();
  shut(line_);
  shut(pipe_);
}

void Fork::kill() {
  if (pid_ < 0) return;
  ::kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, -1), nullptr, 0);
}

bool Fork::read_output() {
  std::array<char, 4096> bytes{};
  const ssize_t count = read(pipe_, bytes.data(), bytes.size());
  if (count == 0) shut(pipe_);
  if (count <= 0) return false;
  output_.append(bytes.data(), std::min(static_cast<size_t>(count), most_output - output_.size()));
  return true;
}

std::string Fork::call(double time_limit) {
  if (!mishap_.empty()) return mishap_;
  send_byte(line_);
  mishap_ = await_answer(time_limit);
  while (output_.size() < most_output && read_output()) continue;
  return mishap_;
}

std::string Fork::await_answer(double time_limit) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point last = Clock::now();
  for (double seconds = 0; seconds <= time_limit;) {
    // A process that the child has started may hold the line open, so its end is not the only sign of death.
    std::array<pollfd, 2> waiting{{{line_, POLLIN, 0}, {pipe_, POLLIN, 0}}};
    poll(waiting.data(), waiting.size(), line_ < 0 ? 1 : 100);
    if (waiting[0].revents != 0) {
      if (receive_byte(line_)) return {};
      shut(line_);
    }
    if (waiting[1].revents != 0) read_output();
    if (int status = 0; waitpid(pid_, &status, WNOHANG) != 0) {
      pid_ = -1;
      return describe_end(status);
    }
    // A round is a tenth of a second at most, unless Ctrl-Z has stopped both processes.
    const Clock::time_point before = std::exchange(last, Clock::now());
    seconds += std::min(std::chrono::duration<double>(last - before).count(), 0.5);
  }
  kill();
  return fmt::format("the process was still running at the time limit of {} s", time_limit);
}

std::shared_ptr<void> share_pages(size_t bytes) {
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return {pages, [bytes](void* start) { munmap(start, bytes); }};
}

}  // namespace polymote

#include "tools/platform/child_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <optional>
#include <utility>

#include "common/diagnostic.hpp"
#include "tools/platform/event_loop.hpp"
#include "tools/platform/system.hpp"

namespace polymote {
namespace {

constexpr size_t longest_log = 8192;

/// A worker's end of the socket.
int parent_socket = -1;

/// A message travels as its length and then its bytes.
std::string framed(std::string_view message) {
  const size_t length = message.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
}

std::optional<std::string> take_message(std::string& bytes) {
  size_t length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return std::nullopt;
  std::string message = bytes.substr(sizeof length, length);
  bytes.erase(0, sizeof length + length);
  return message;
}

bool is_ignored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

struct Descriptor {
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number); }

  int number = -1;
};

}  // namespace

struct ChildProcess::State {
  template <class Handle>
  static State& of(Handle* handle) {
    return *static_cast<State*>(handle->loop->data);
  }

  void start_reading(uv_pipe_t& pipe) {
    const auto lend_buffer = [](uv_handle_t* handle, size_t /*wanted*/, uv_buf_t* lent) {
      *lent = uv_buf_init(of(handle).buffer.data(), sizeof(buffer));
    };
    uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), lend_buffer,
                  [](uv_stream_t* from, ssize_t count, const uv_buf_t* bytes) {
                    State& state = of(from);
                    std::string& text = static_cast<void*>(from) == &state.socket ? state.inbox : state.log;
                    if (count > 0) text.append(bytes->base, static_cast<size_t>(count));
                    if (state.log.size() <= longest_log) return;
                    state.log.erase(state.role == Role::worker ? longest_log : 0, state.log.size() - longest_log);
                  });
  }

  /// Waits for the exit itself, since a grandchild may hold the pipes open. Then reads what is left in them.
  void await_exit() {
    while (!exit) uv_run(&loop, UV_RUN_ONCE);
    uv_run(&loop, UV_RUN_NOWAIT);
  }

  void kill() {
    if (!exit) uv_process_kill(&process, SIGKILL);
    await_exit();
  }

  Role role = Role::worker;
  std::optional<Exit> exit;
  std::optional<int> write_result;
  double time_limit = 0;
  double seconds = 0;  // spent waiting since the last `send`
  std::string inbox;
  std::string log;
  std::array<char, 65536> buffer{};
  Descriptor output;
  uv_process_t process{};
  uv_pipe_t socket{};  // its standard input, in both directions
  uv_pipe_t log_pipe{};
  uv_write_t writing{};
  uv_timer_t tick{};
  EventLoop loop{this};
};

ChildProcess::ChildProcess(std::vector<std::string> command, Role role) : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.role = role;
  if (role == Role::filter && (state.output.number = memfd_create("output", MFD_CLOEXEC)) < 0) check_uv(-errno);
  std::array<uv_file, 2> log_ends{};
  check_uv(uv_pipe(log_ends.data(), UV_NONBLOCK_PIPE, 0));
  Descriptor log_end;
  log_end.number = log_ends[1];
  for (uv_pipe_t* pipe : {&state.socket, &state.log_pipe}) uv_pipe_init(&state.loop, pipe, 0);
  uv_pipe_open(&state.log_pipe, log_ends[0]);

  constexpr auto duplex = static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE);
  std::array<uv_stdio_container_t, 3> streams{
      {{duplex, {.stream = reinterpret_cast<uv_stream_t*>(&state.socket)}},
       {UV_INHERIT_FD, {.fd = role == Role::filter ? state.output.number : log_end.number}},
       {UV_INHERIT_FD, {.fd = log_end.number}}}};
  std::vector<char*> arguments = argument_list(command);
  const auto on_exit = [](uv_process_t* process, int64_t status, int signal) {
    State::of(process).exit = {static_cast<int>(status), signal};
  };
  // libuv resets ignored signals. So under nohup, the child must leave the terminal's session to survive a hang-up.
  const unsigned flags = is_ignored(SIGHUP) || is_ignored(SIGINT) ? UV_PROCESS_DETACHED : 0;
  const uv_process_options_t options{.exit_cb = on_exit,
                                     .file = arguments.front(),
                                     .args = arguments.data(),
                                     .flags = flags,
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
  check_uv(uv_spawn(&state.loop, &state.process, &options));

  state.start_reading(state.socket);
  state.start_reading(state.log_pipe);
  const auto wake = [](uv_timer_t* timer) { uv_stop(timer->loop); };
  uv_timer_init(&state.loop, &state.tick);
  uv_timer_start(&state.tick, wake, 100, 100);
}

ChildProcess::~ChildProcess() { state_->kill(); }

bool ChildProcess::write(std::string_view bytes) {
  State& state = *state_;
  if (state.exit) return false;
  const auto old_handler = std::signal(SIGPIPE, SIG_IGN);
  const uv_buf_t buffer{const_cast<char*>(bytes.data()), bytes.size()};
  const auto on_written = [](uv_write_t* request, int result) { State::of(request->handle).write_result = result; };
  state.write_result.reset();
  if (uv_write(&state.writing, reinterpret_cast<uv_stream_t*>(&state.socket), &buffer, 1, on_written) == 0) {
    // A write that finished at once has its callback pending, and would otherwise wait for the next event.
    for (uv_run(&state.loop, UV_RUN_NOWAIT); !state.write_result; uv_run(&state.loop, UV_RUN_ONCE)) {
      if (state.exit) close_handle(&state.socket);  // which cancels the write
    }
  }
  std::signal(SIGPIPE, old_handler);
  return state.write_result == 0;
}

ChildProcess::Exit ChildProcess::wait() {
  close_handle(&state_->socket);
  state_->await_exit();
  return *state_->exit;
}

std::string ChildProcess::output() const {
  const int file = state_->output.number;
  std::string bytes(static_cast<size_t>(std::max<off_t>(lseek(file, 0, SEEK_END), 0)), '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) check_uv(UV_EIO);
    done += static_cast<size_t>(count);
  }
  return bytes;
}

void ChildProcess::send(std::string_view message, double time_limit) {
  state_->time_limit = time_limit;
  state_->seconds = 0;
  write(framed(message));
}

std::string ChildProcess::receive() {
  State& state = *state_;
  for (double last = now();; uv_run(&state.loop, UV_RUN_ONCE)) {
    if (state.exit) state.await_exit();
    if (std::optional<std::string> message = take_message(state.inbox)) {
      if (state.inbox.empty()) uv_run(&state.loop, UV_RUN_NOWAIT);  // for the rest of the log
      return *message;
    }
    // A pass takes one tick at most, unless Ctrl-Z has stopped both processes.
    const double before = std::exchange(last, now());
    state.seconds += std::min(last - before, 0.5);
    if (state.seconds > state.time_limit) {
      state.kill();
      throw Error({}, fmt::format("the process was still running at the time limit of {} s", state.time_limit));
    }
    if (!state.exit) continue;
    const auto [status, signal] = *state.exit;
    throw Error({}, signal == 0 ? fmt::format("the process exited with status {}", status)
                                : fmt::format("the process crashed with signal {} ({})", signal, strsignal(signal)));
  }
}

const std::string& ChildProcess::log() const { return state_->log; }

void attach_to_parent() {
  if (uv_guess_handle(STDIN_FILENO) != UV_NAMED_PIPE) throw Error({}, "this is for polymote's own use");
  // A script that reads its standard input must not get the messages.
  parent_socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The parent may have died before that, with a request already sent.
  if (pollfd hung_up{parent_socket, 0, 0}; poll(&hung_up, 1, 0) > 0) _exit(EXIT_FAILURE);
}

std::string receive_from_parent() {
  static std::string inbox;
  for (std::array<char, 4096> bytes{};;) {
    if (std::optional<std::string> message = take_message(inbox)) return *message;
    const ssize_t count = TEMP_FAILURE_RETRY(read(parent_socket, bytes.data(), bytes.size()));
    if (count <= 0) _exit(EXIT_SUCCESS);
    inbox.append(bytes.data(), static_cast<size_t>(count));
  }
}

void send_to_parent(std::string_view message) {
  std::fflush(stdout);
  const std::string bytes = framed(message);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(parent_socket, &bytes[done], bytes.size() - done, MSG_NOSIGNAL));
    if (count < 0) _exit(EXIT_FAILURE);
    done += static_cast<size_t>(count);
  }
}

}  // namespace polymote

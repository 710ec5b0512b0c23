#include "tools/export/ffmpeg.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "common/text/text.hpp"

namespace polymote::bake {
namespace {

constexpr off_t longest_log = 2000;

std::string reason(int error) { return std::generic_category().message(error); }

off_t size_of(int file) { return std::max<off_t>(lseek(file, 0, SEEK_END), 0); }

/// From `first` to the end.
std::string read_from(int file, off_t first) {
  std::string bytes(static_cast<size_t>(size_of(file) - first), '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file, &bytes[done], bytes.size() - done, first + static_cast<off_t>(done));
    if (count <= 0) throw Error({}, "cannot read what ffmpeg wrote: " + reason(errno));
    done += static_cast<size_t>(count);
  }
  return bytes;
}

/// Returns 0, or an errno.
int spawn(pid_t& process, std::vector<std::string> words, const std::array<int, 3>& streams) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (size_t stream = 0; stream < streams.size(); ++stream) {
    posix_spawn_file_actions_adddup2(&actions, streams[stream], static_cast<int>(stream));
  }
  const int error = posix_spawnp(&process, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

void Ffmpeg::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Ffmpeg::Ffmpeg(const std::vector<std::string>& input, const std::vector<std::string>& output, Location where)
    : where_(std::move(where)) {
  // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
  Descriptor far_end;
  input_.reset(ends[0]);
  far_end.reset(ends[1]);
  output_.reset(checked(memfd_create("video", MFD_CLOEXEC)));
  log_.reset(checked(memfd_create("log", MFD_CLOEXEC)));

  std::vector<std::string> words{"ffmpeg", "-nostdin", "-loglevel", "error", "-y"};
  words.insert(words.end(), input.begin(), input.end());
  words.insert(words.end(), {"-i", "pipe:0"});
  words.insert(words.end(), output.begin(), output.end());
  words.emplace_back("file:/proc/self/fd/1");  // Through "pipe:1" it could not go back to write an index.

  pid_t process = 0;
  const int error = spawn(process, std::move(words), {far_end.get(), output_.get(), log_.get()});
  if (error == ENOENT) {
    throw Error(where_,
                "a video needs ffmpeg, and there is none on the PATH; install it (apt install ffmpeg), or name a .png "
                "file to get numbered pictures");
  }
  if (error != 0) throw Error(where_, "cannot start ffmpeg: " + reason(error));
  process_ = process;
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait();
}

void Ffmpeg::feed(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) fail(wait());
    bytes = bytes.subspan(static_cast<size_t>(sent));
  }
}

std::string Ffmpeg::finish() {
  const int status = wait();
  if (status != 0 || size_of(output_.get()) == 0) fail(status);
  return read_from(output_.get(), 0);
}

int Ffmpeg::checked(int result) const {
  if (result < 0) throw Error(where_, "cannot start ffmpeg: " + reason(errno));
  return result;
}

/// Returns the status that waitpid gives.
int Ffmpeg::wait() {
  input_.reset();
  const pid_t process = std::exchange(process_, 0);
  int status = 0;
  while (process != 0 && waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

void Ffmpeg::fail(int status) const {
  const std::string what = WIFSIGNALED(status) ? fmt::format("ffmpeg was ended by signal {}", WTERMSIG(status))
                           : status != 0       ? fmt::format("ffmpeg failed with status {}", WEXITSTATUS(status))
                                               : "ffmpeg ended before the video was whole";
  const std::string log = read_from(log_.get(), std::max<off_t>(size_of(log_.get()) - longest_log, 0));
  throw Error({.where = where_, .message = what + ", so nothing was written", .stack = decode_text(log)});
}

}  // namespace polymote::bake

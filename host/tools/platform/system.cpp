#include "tools/platform/system.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

/// The rest of the first line that starts with `key`, without a colon, an equals sign or quotes.
std::string system_entry(const char* file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const size_t begin = line.find_first_not_of(" \t:=\"", key.size());
    if (line.starts_with(key) && begin != std::string::npos) {
      return line.substr(begin, line.find_last_not_of(" \"") + 1 - begin);
    }
  }
  return {};
}

double bytes_in(const char* file, std::string_view key) { return 1024 * std::atof(system_entry(file, key).c_str()); }

std::string or_from_uname(const std::string& name, char (uv_utsname_t::*member)[256]) {
  uv_utsname_t names{};
  uv_os_uname(&names);
  return name.empty() ? names.*member : name;
}

}  // namespace

const std::filesystem::path& program_file() {
  static const std::filesystem::path file = [] {
    std::array<char, PATH_MAX> name{};
    size_t length = name.size();
    if (uv_exepath(name.data(), &length) != 0) throw Error({}, "the program cannot find its own file");
    return std::filesystem::path(name.data());
  }();
  return file;
}

void set_signal_handlers() {
  // Python's `signal` module takes over a SIGINT that has no handler, and then Ctrl-C waits for the next script call.
  const auto end_by_signal = [](int number) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  if (std::signal(SIGINT, end_by_signal) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past the file-size limit fails like any other
}

bool standard_error_is_terminal() { return uv_guess_handle(STDERR_FILENO) == UV_TTY; }

std::vector<char*> argument_list(std::vector<std::string>& command) {
  std::vector<char*> pointers(command.size() + 1);
  std::ranges::transform(command, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void replace_process(std::vector<std::string> command) {
  execv(command.front().c_str(), argument_list(command).data());
  throw Error({command.front()}, "cannot run this program: " + std::generic_category().message(errno));
}

std::optional<FileId> id_of(const std::filesystem::path& file) {
  uv_fs_t request{};
  const bool is_file = uv_fs_stat(nullptr, &request, file.c_str(), nullptr) == 0 && S_ISREG(request.statbuf.st_mode);
  uv_fs_req_cleanup(&request);
  return is_file ? std::optional(FileId(request.statbuf.st_dev, request.statbuf.st_ino)) : std::nullopt;
}

std::filesystem::path make_temporary_folder() {
  std::error_code error;
  std::string name = absolute(std::filesystem::temp_directory_path(error) / "polymote-XXXXXX");
  uv_fs_t request{};
  if (!error) error.assign(-uv_fs_mkdtemp(nullptr, &request, name.c_str(), nullptr), std::generic_category());
  if (!error) name = request.path;
  uv_fs_req_cleanup(&request);
  if (error) throw Error({}, fmt::format("cannot make a temporary folder: {}; check TMPDIR", error.message()));
  return name;
}

std::string processor_name() {
  return or_from_uname(system_entry("/proc/cpuinfo", "model name"), &uv_utsname_t::machine);
}

std::string system_name() {
  return or_from_uname(system_entry("/etc/os-release", "PRETTY_NAME"), &uv_utsname_t::sysname);
}

unsigned core_count() { return uv_available_parallelism(); }

// Before libuv 1.45, uv_get_free_memory leaves out the page cache.
double available_memory() {
  const double bytes = std::max(bytes_in("/proc/meminfo", "MemAvailable"), static_cast<double>(uv_get_free_memory()));
  const uint64_t limit = uv_get_constrained_memory();
  return limit != 0 ? std::min(bytes, static_cast<double>(limit)) : bytes;
}

double resident_bytes() { return bytes_in("/proc/self/status", "VmRSS"); }

double peak_bytes() { return bytes_in("/proc/self/status", "VmHWM"); }

void reset_peak_bytes() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

double now() { return 1e-9 * static_cast<double>(uv_hrtime()); }

CpuClock::CpuClock() { pthread_getcpuclockid(pthread_self(), &id_); }

double CpuClock::seconds() const {
  timespec time{};
  clock_gettime(id_, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace polymote

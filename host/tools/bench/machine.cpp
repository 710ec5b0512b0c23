#include "tools/bench/machine.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

#include "runtime/core/threads.hpp"

namespace polymote::bench {
namespace {

/// The rest of the first line that starts with `key`, without a colon, an equals sign or quotes.
std::string entry(const char* file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const size_t begin = line.find_first_not_of(" \t:=\"", key.size());
    if (line.starts_with(key) && begin != std::string::npos) {
      return line.substr(begin, line.find_last_not_of(" \"") + 1 - begin);
    }
  }
  return {};
}

double number_in(const char* file, std::string_view key, double otherwise) {
  const uint64_t number = std::strtoull(entry(file, key).c_str(), nullptr, 10);
  return number != 0 ? static_cast<double>(number) : otherwise;
}

constexpr double kibibyte = 1024;

}  // namespace

Machine this_machine(std::span<const Language> languages) {
  utsname names{};
  uname(&names);
  Machine machine{entry("/proc/cpuinfo", "model name"), Threads(0).count(), entry("/etc/os-release", "PRETTY_NAME"),
                  POLYMOTE_VERSION};
  if (machine.processor.empty()) machine.processor = names.machine;
  if (machine.system.empty()) machine.system = names.sysname;
  for (const Language& language : languages) {
    if (!language.native) machine.runtimes.push_back({language.name, language.runtime});
  }
  return machine;
}

std::string today() {
  const std::time_t time = std::time(nullptr);
  std::tm date{};
  gmtime_r(&time, &date);
  return fmt::format("{}-{:02}-{:02}", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
}

double available_memory() {
  return std::min(kibibyte * number_in("/proc/meminfo", "MemAvailable", endless),
                  number_in("/sys/fs/cgroup/memory.max", "", endless));
}

double resident_bytes() { return kibibyte * number_in("/proc/self/status", "VmRSS", 0); }

double peak_bytes() { return kibibyte * number_in("/proc/self/status", "VmHWM", 0); }

void forget_peak() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";
}

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace polymote::bench

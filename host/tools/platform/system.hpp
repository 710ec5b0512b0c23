// What the tools need from the operating system, apart from child processes and writing or watching files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace polymote {

inline constexpr char path_list_separator = ':';
inline constexpr const char* library_extension = ".so";
inline constexpr const char* standard_output_file = "/dev/stdout";
/// Where Debian, Fedora and Arch keep DejaVu.
inline constexpr std::array font_folders{"/usr/share/fonts/truetype/dejavu", "/usr/share/fonts/dejavu-sans-fonts",
                                         "/usr/share/fonts/dejavu-sans-mono-fonts", "/usr/share/fonts/TTF"};

/// The running program, with links followed.
const std::filesystem::path& program_file();
/// Call it at the start of a program.
void set_signal_handlers();
bool standard_error_is_terminal();

/// Pointers to the words, and then a null one.
std::vector<char*> argument_list(std::vector<std::string>& command);
/// Runs another program in this process. Throws Error if it cannot.
[[noreturn]] void replace_process(std::vector<std::string> command);

/// Equal for all the names of one file.
using FileId = std::pair<uint64_t, uint64_t>;
/// Nothing unless it is an ordinary file.
std::optional<FileId> id_of(const std::filesystem::path& file);

/// A new, empty folder, which the caller removes. Throws Error.
std::filesystem::path make_temporary_folder();

std::string processor_name();
std::string system_name();
/// Those that this process may run on.
unsigned core_count();

/// Bytes that could be had without swapping, within the limit of the process's control group.
double available_memory();
double resident_bytes();
/// The most that has been resident since `reset_peak_bytes`, which also returns freed memory to the system.
double peak_bytes();
void reset_peak_bytes();

/// Seconds by the wall clock, from no particular time.
double now();

double seconds_of(const auto& work) {
  const double start = now();
  work();
  return now() - start;
}

/// The processor time of the thread that made it. Any thread may read it.
class CpuClock {
 public:
  CpuClock();
  double seconds() const;

 private:
  int id_ = 0;
};

}  // namespace polymote

// The file that an entry of `[data]` names, and the readers of each format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/files/file_system.hpp"
#include "runtime/asset/data/data.hpp"

namespace polymote {

inline constexpr uintmax_t max_data_file_mib = 256;

/// Its members throw Error.
struct DataFile {
  const std::string& bytes() const;
  /// As `text_of` gives it.
  std::string text() const;
  /// Such as "the mesh 'hero.glb'".
  std::string name() const;

  /// For a fault of the whole file. The error is at the line that names it.
  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_line(uint32_t line, std::string message) const;

  FileSystem& files;
  std::filesystem::path path;
  std::string_view role;
  Location named_at;
};

/// The number that the whole word spells, if a float32 can hold it.
std::optional<double> number_in(std::string_view word);
/// Why `number_in` gives nothing.
std::string not_a_number(std::string_view word);

/// Takes the next word off `text`. It is empty if only separators are left.
std::string_view take_word(std::string_view& text, std::string_view separators);
/// From 1.
uint32_t line_at(std::string_view text, size_t offset);

/// Each throws Error.
Data read_image(const DataFile& file, bool is_srgb);
Data read_fga(const DataFile& file);
Data read_csv(const DataFile& file);

}  // namespace polymote

// A value in an effect file, and the checked conversions that give a located error when it is not what was wanted.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/diagnostic.hpp"
#include "common/files/file_system.hpp"
#include "common/maths/vector.hpp"
#include "common/toml/range.hpp"

namespace polymote {

/// The least and the most that a number may be. The defaults admit whatever a float32 can hold.
struct Limits {
  double min = -std::numeric_limits<float>::max();
  double max = std::numeric_limits<float>::max();
};

inline constexpr Limits not_negative{.min = 0};
inline constexpr Limits zero_to_one{0, 1};

struct AskedKeys;

/// Each conversion throws Error unless the value has that form.
struct Setting {
  enum class Kind : uint8_t { number, boolean, string, list, table, date };

  double number(Limits limits = {}) const;
  /// A whole number, which may be written as 2400.0.
  uint64_t count(Limits limits) const;
  bool boolean() const;
  const std::string& string() const;
  /// The index of the word that was written, in any case.
  size_t word(std::span<const std::string_view> words) const;
  /// [x, y, z], or 0. If it is `planar`, also [x, y], whose z is 0.
  Vector vector(Limits limits = {}) const;
  /// A number, or [min, max].
  Range range(Limits limits = {}) const;
  /// A vector, or a list of two.
  VectorRange vector_range(Limits limits = {}) const;
  /// [x, y].
  std::array<double, 2> pair(Limits limits = {}) const;
  /// Three or four linear numbers, or "#rrggbb" or "#rrggbbaa" in sRGB. The result is linear, unless `srgb` is set.
  std::array<double, 4> color() const;
  /// Sets `srgb` here, and in all that is within.
  void keep_colors_in_srgb();
  /// Relative to the effect file, with either kind of slash. The file need not exist.
  std::filesystem::path path(FileSystem& files) const;
  /// A list's items, or a table's values in the order of the file.
  std::span<const Setting> list(size_t limit) const;
  std::span<const Setting> table(size_t limit) const;

  /// Throws "'key' must be `wanted`, not `what it is`".
  [[noreturn]] void refuse(std::string_view wanted) const;

  Kind kind = Kind::table;
  std::string key;  // a list's items have the list's
  Location where;
  double value = 0;  // a number, or a boolean as 0 or 1
  std::string text;
  std::vector<Setting> items;
  std::string param;                 // "$name", if that param's value has been put in its place
  std::shared_ptr<AskedKeys> asked;  // of a table; null unless an editor wants to know
  bool planar = false;               // it belongs to a 2D effect
  bool srgb = false;                 // a colour's numbers are sRGB values
};

/// Makes it `planar`, with all that it holds.
void make_planar(Setting& setting);

/// The linear colour that "#rrggbb" or "#rrggbbaa" means in sRGB, or nothing if the text has another form.
/// With `srgb`, the values are left as they are written, from 0 to 1.
std::optional<std::array<double, 4>> color_from_hex(std::string_view text, bool srgb = false);

/// The top-level table of a TOML file. Throws Error.
Setting read_toml(FileSystem& files, const std::filesystem::path& file);
/// The same from its decoded text.
Setting parse_toml(const std::string& text, const std::filesystem::path& file);

}  // namespace polymote

// Small operations on UTF-8 text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace polymote {

/// Lowers ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);

/// Users' text made fit for one line of a message: control characters become '?', and what is past `limit` bytes "...".
std::string printable(std::string_view text, size_t limit = 80);

/// "a, b and c", with `conjunction` as the last joint.
std::string list_of(std::span<const std::string_view> words, std::string_view conjunction = "and");

/// The bytes of a text file as UTF-8, without a BOM. UTF-16 is known by its BOM, and a byte that is not part of a UTF-8
/// sequence is read as Windows-1252.
std::string decode_text(std::string_view bytes);

}  // namespace polymote

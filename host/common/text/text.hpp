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

/// A spreadsheet runs a cell that starts with = + - or @ as a formula, even in quotes; an apostrophe keeps it text.
std::string csv_cell(std::string_view text);

/// Takes the first line off `text`, and gives it without its line end.
std::string_view take_line(std::string_view& text);

/// Without the spaces and tabs at its ends.
std::string_view trimmed(std::string_view text);

/// An ASCII letter, a digit or '_'.
bool is_name_character(char byte);

/// Whether `word` is in the text, other than as part of a longer name.
bool has_word(std::string_view text, std::string_view word);

/// Makes a name or a log fit to show: bytes that are not UTF-8 become U+FFFD. For files, see `text_of`.
std::string decode_text(std::string_view bytes);

}  // namespace polymote

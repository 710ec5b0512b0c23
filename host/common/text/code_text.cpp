#include "common/text/code_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/text/text.hpp"

namespace polymote {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view digits = "0123456789";

/// The length of the comment or string that starts the text, or 0.
size_t prose_length(std::string_view text) {
  if (std::string_view("\"'-/#").find(text.front()) == npos) return 0;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> marks{
      {{R"(""")", R"(""")"}, {"'''", "'''"}, {"--[[", "]]"}, {"/*", "*/"}, {"--", "\n"}, {"//", "\n"}, {"#", "\n"}}};
  for (const auto& [opener, closer] : marks) {
    if (text.starts_with(opener)) return std::min(text.find(closer, opener.size()), text.size()) + closer.size();
  }
  if (text.front() != '"' && text.front() != '\'') return 0;
  size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// The two whole numbers round the comma at `at`, or nothing.
std::string_view digits_round(std::string_view line, size_t at) {
  const size_t begin = line.substr(0, at).find_last_not_of(digits) + 1;
  const size_t end = std::min(line.find_first_not_of(digits, at + 1), line.size());
  const bool joined_before = begin > 0 && (line[begin - 1] == '.' || is_name_character(line[begin - 1]));
  if (begin == at || end == at + 1 || joined_before || line.substr(end).starts_with('.')) return {};
  return line.substr(begin, end - begin);
}

/// What a line has between one pair of brackets, or outside all of them, less what is in brackets further in.
struct Group {
  std::vector<std::string_view> suspects;
  bool spaced = false;  // it has a comma with a space after it
  size_t assignments = 0;
  size_t targets = 1;
  size_t values = 1;

  void add_comma(std::string_view line, size_t at) {
    ++(assignments == 0 ? targets : values);
    spaced = spaced || line.substr(at).starts_with(", ");
    if (const std::string_view number = digits_round(line, at); !number.empty()) suspects.push_back(number);
  }
};

bool is_assignment(std::string_view line, size_t at) {
  return !line.substr(at).starts_with("==") && (at == 0 || std::string_view("=<>!~").find(line[at - 1]) == npos);
}

void search(std::string_view line, uint32_t number, std::vector<DecimalComma>& found) {
  if (line.find(',') == npos) return;
  const bool takes_a_list = has_word(line, "for") || has_word(line, "return");
  std::vector<Group> open(1);
  const auto close = [&] {
    const Group& group = open.back();
    const bool assigned =
        group.assignments == 1 && group.values > group.targets && group.values <= group.targets + group.suspects.size();
    if (!group.suspects.empty() && !takes_a_list && (assigned || group.spaced)) {
      found.push_back({number, std::string(group.suspects.front()), assigned});
    }
    open.pop_back();
  };
  for (size_t at = 0; at < line.size(); ++at) {
    const char mark = line[at];
    if (mark == '(' || mark == '[' || mark == '{') open.emplace_back();
    if (mark == ')' || mark == ']' || mark == '}' || mark == ';') close();
    if (mark == ';' || open.empty()) open.emplace_back();
    if (mark == ',') open.back().add_comma(line, at);
    if (mark == '=' && is_assignment(line, at)) ++open.back().assignments;
  }
  while (!open.empty()) close();
}

}  // namespace

std::string code_of(std::string_view text) {
  std::string code(text);
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(at + prose_length(text.substr(at)), text.size());
    if (end == at) ++at;
    for (; at < end; ++at) code[at] = text[at] == '\n' ? '\n' : ' ';
  }
  return code;
}

std::string DecimalComma::advice() const {
  const std::string shown = printable(written);
  std::string meant = shown;
  std::replace(meant.begin(), meant.end(), ',', '.');
  return fmt::format("'{}' looks like a number with a decimal comma; write {}", shown, meant);
}

std::string decimal_comma_advice(std::string_view word) {
  const std::vector<DecimalComma> commas = decimal_commas(fmt::format("number = {}", word));
  return commas.empty() ? std::string() : "; " + commas.front().advice();
}

std::vector<DecimalComma> decimal_commas(std::string_view text) {
  std::vector<DecimalComma> found;
  const std::string code = code_of(text);
  uint32_t number = 0;
  for (std::string_view rest = code; !rest.empty();) search(take_line(rest), ++number, found);
  return found;
}

}  // namespace polymote

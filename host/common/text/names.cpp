#include "common/text/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/text/text.hpp"

namespace polymote {
namespace {

constexpr size_t max_name_length = 64;

struct Keywords {
  std::string_view language;
  std::string_view words;  // with a space on both sides of each
};

constexpr std::array<Keywords, 3> keywords{{
    {"Lua",
     " and break do else elseif end false for function goto if in local nil not or repeat return then true until"
     " while "},
    {"AngelScript",
     " and auto bool break case cast catch class const continue default do double else enum false float for funcdef if"
     " import in inout int int8 int16 int32 int64 interface is mixin namespace not null or out private protected return"
     " switch true try typedef uint uint8 uint16 uint32 uint64 void while xor "},
    {"Python",
     " False None True and as assert async await break class continue def del elif else except finally for from global"
     " if import in is lambda nonlocal not or pass raise return try while with yield "},
}};

bool is_identifier(std::string_view name) {
  return !name.empty() && (name.front() < '0' || name.front() > '9') && std::ranges::all_of(name, is_name_character);
}

}  // namespace

void check_identifier(const std::string& name, const Location& where, std::string_view role) {
  const auto refusal = [&](std::string_view why) {
    return Error(where, fmt::format("the {} name '{}' {}", role, printable(name), why));
  };
  if (!is_identifier(name)) throw refusal("is not an identifier; use A-Z, a-z, 0-9 and _, and no digit first");
  if (name.size() > max_name_length) throw refusal(fmt::format("is over {} characters long", max_name_length));
  if (name.starts_with("__")) throw refusal("starts with __, which is reserved in Python; choose another");

  std::vector<std::string_view> languages;
  for (const auto& [language, words] : keywords) {
    if (words.find(fmt::format(" {} ", name)) != std::string_view::npos) languages.push_back(language);
  }
  if (!languages.empty()) throw refusal(fmt::format("is reserved in {}; choose another", list_of(languages)));
}

std::string advice(std::string_view word, std::span<const std::string_view> choices) {
  constexpr size_t max_listed = 12;
  if (choices.empty()) return "; there are none";
  if (std::string guess = did_you_mean(word, choices); !guess.empty()) return guess;
  if (choices.size() <= max_listed) return "; choose " + list_of(choices, "or");
  return fmt::format("; choose one such as {}", list_of(choices.first(max_listed), "or"));
}

std::string none_among(std::span<const std::string_view> choices, std::string_view word, std::string_view role) {
  return fmt::format("no {} '{}'{}", role, printable(word), advice(word, choices));
}

}  // namespace polymote

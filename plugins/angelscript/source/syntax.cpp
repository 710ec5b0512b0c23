#include "source/syntax.hpp"

#include <algorithm>
#include <initializer_list>

namespace polymote::angelscript {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool is_modifier(std::string_view text) {
  return is_among(text, {"const", "override", "final", "property", "explicit"});
}

}  // namespace

Syntax::Syntax(const Source& source) : source_(source), closing_(size()), in_body_(size()) {
  std::vector<size_t> open;
  for (size_t i = 0; i < size(); ++i) {
    const int change = nesting_change(source.tokens[i]);
    in_body_[i] = !open.empty() && in_body_[open.back()];
    if (change > 0) open.push_back(i);
    if (change < 0 && !open.empty()) {
      closing_[open.back()] = i;
      open.pop_back();
    }
    if (text(i) != "{") continue;
    size_t before = i - 1;
    while (is_modifier(text(before))) --before;
    if (is_among(text(before), {")", "get", "set"})) in_body_[i] = true;
  }
}

std::string Syntax::spelling(Range range) const {
  std::string spelt;
  for (size_t i = range.begin; i < range.end; ++i) {
    const Token& token = source_.tokens[i];
    spelt += source_.text.substr(token.begin, token.end - token.begin) + " ";
  }
  return spelt;
}

size_t Syntax::item_end(size_t index) const {
  for (; index < size() && !is_among(text(index), {",", ";"}); ++index) {
    const int change = nesting_change(source_.tokens[index]);
    if (change < 0) break;
    if (change > 0) index = std::max(index, closing(index));
  }
  return index;
}

std::vector<Range> Syntax::items(size_t open) const {
  std::vector<Range> found;
  for (size_t begin = open + 1; begin < closing(open); begin = found.back().end + 1) {
    found.push_back({begin, item_end(begin)});
  }
  return found;
}

std::optional<size_t> Syntax::out_keyword(Range parameter) const {
  for (size_t i = parameter.begin; i < parameter.end && !is_among(text(i), {"(", "="}); ++i) {
    if (text(i) == "out") return i;
  }
  return std::nullopt;
}

std::optional<ParameterList> Syntax::parameter_list_at(size_t open) const {
  if (text(open) != "(") return std::nullopt;
  ParameterList list{open, items(open), std::nullopt};
  size_t after = closing(open) + 1;
  while (is_modifier(text(after))) ++after;
  if (text(after) == "{") list.body = after;

  const bool is_lambda = text(open - 1) == "function" && list.body;
  const bool has_output = std::ranges::any_of(list.parameters, [&](Range one) { return out_keyword(one).has_value(); });
  return is_lambda || has_output ? std::optional(list) : std::nullopt;
}

std::vector<Local> Syntax::locals_at(size_t first) const {
  const bool starts_statement =
      is_among(text(first - 1), {";", "{", "}"}) || (text(first - 1) == "(" && text(first - 2) == "for");
  if (!in_body_[first] || !starts_statement) return {};

  Range type{text(first) == "const" ? first + 1 : first, 0};
  type.end = type.begin + (text(type.begin) == "::" ? 2 : 1);
  while (text(type.end) == "::") type.end += 2;

  std::vector<Local> locals;
  for (size_t name = type.end; is_name(name); name = locals.back().initialiser.end + 1) {
    locals.push_back({type, name, {name + 1, item_end(name + 1)}});
    if (text(locals.back().initialiser.end) != ",") break;
  }
  return locals;
}

bool Syntax::is_plain(Range expression) const {
  for (size_t i = expression.begin; i < expression.end; ++i) {
    const std::string_view token = text(i);
    const bool assigns = token.ends_with('=') && !is_among(token, {"==", "!=", "<=", ">="});
    const bool follows_callee = is_name(i - 1) || is_among(text(i - 1), {"]", ")"});
    const bool calls = token == "(" && follows_callee && text(i - 1) != "length";
    if (assigns || calls || is_among(token, {"++", "--", "void", "null"}) || token.find('\n') != token.npos)
      return false;
  }
  return true;
}

bool Syntax::uses_variable(Range expression, std::string_view name) const {
  for (size_t i = expression.begin; i < expression.end; ++i) {
    const bool names_argument = text(i + 1) == ":" && text(i - 1) != "?";
    if (text(i) == name && !is_among(text(i - 1), {".", "::"}) && !names_argument) return true;
  }
  return false;
}

}  // namespace polymote::angelscript

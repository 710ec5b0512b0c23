// Finds declarations and calls among the tokens of a script that is known to compile.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/sources.hpp"

namespace polymote::angelscript {

/// Indices of tokens, without the end.
struct Range {
  size_t begin = 0;
  size_t end = 0;
};

/// The parameters of a function, method, funcdef or lambda.
struct ParameterList {
  size_t open = 0;  // the bracket, which follows the name
  std::vector<Range> parameters;
  std::optional<size_t> body;  // its opening brace
};

/// A local variable whose type is one name.
struct Local {
  Range type;
  size_t name = 0;
  Range initialiser;  // from the "=" or bracket; empty if there is none
};

class Syntax {
 public:
  explicit Syntax(const Source& source);

  const Source& source() const { return source_; }
  size_t size() const { return source_.tokens.size(); }
  /// Empty past either end.
  std::string_view text(size_t index) const { return index < size() ? source_.tokens[index].text : ""; }
  bool is_name(size_t index) const { return index < size() && source_.tokens[index].kind == asTC_IDENTIFIER; }
  /// The rewritten text of these tokens, on one line.
  std::string spelling(Range range) const;

  size_t closing(size_t open) const { return closing_[open]; }
  /// The comma-separated items between a bracket and its partner.
  std::vector<Range> items(size_t open) const;

  /// The list that starts at this token, if it declares an `&out` parameter or belongs to a lambda.
  std::optional<ParameterList> parameter_list_at(size_t open) const;
  /// The index of a parameter's `out`.
  std::optional<size_t> out_keyword(Range parameter) const;
  /// The variables of the declaration that starts at this token.
  std::vector<Local> locals_at(size_t first) const;

  /// Whether the expression assigns nothing and calls nothing but `length()`.
  bool is_plain(Range expression) const;
  bool uses_variable(Range expression, std::string_view name) const;

 private:
  /// The next comma, semicolon or closing bracket that is not nested.
  size_t item_end(size_t index) const;

  const Source& source_;
  std::vector<size_t> closing_;
  std::vector<bool> in_body_;  // of a function
};

}  // namespace polymote::angelscript

// Rewrites a script so that it reads no variable that was never set.
//
// AngelScript leaves a local number, and the temporary behind an `&out` argument, with whatever the stack held. The
// changes below keep each line where it was.
//
//   double x;                        double x = 0;
//   void f(double &out x) {          void f(double &out x, <marker>, double polymote_was_0 = 0) { x = polymote_was_0;
//   f(p.size)                        f(p.size, polymote_was_0: p.size)
//   settings.get("drag", drag)       settings.get("drag", drag, polymote_was_1: drag)
//
// Calls are recognised by name alone. The compiler refuses one that is to another function, and it is then left alone.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "source/syntax.hpp"
#include "vm/errors.hpp"

namespace polymote::angelscript {

using Names = std::set<std::string, std::less<>>;

inline bool is_number_output(Parameter parameter) {
  return parameter.reference == asTM_OUTREF && is_primitive(parameter.type);
}

/// The names of those that can return without setting one, or can read it first. `catches` says whether the script has
/// a `try`, whose paths the bytecode does not show.
Names functions_with_unset_outputs(std::span<asIScriptFunction* const> functions, bool catches);

inline constexpr const char* marker_type = "polymote_marker_type";
inline constexpr const char* marker_value = "polymote_marker_type::polymote_marker_value";

/// With the position of an `&out` parameter, this names the parameter for its argument's value before the call.
inline constexpr const char* old_value_prefix = "polymote_was_";
/// The last parameter of a dictionary's `get` that gives zero if it fails, for an argument that cannot be read twice.
inline constexpr const char* no_old_value = "polymote_zero";

void register_rewriting_library(asIScriptEngine& engine);

class Rewriter {
 public:
  /// `module` and `functions` are the script as it was written. They are not needed afterwards.
  Rewriter(const std::vector<Source>& sources, const asIScriptModule& module,
           std::span<asIScriptFunction* const> functions);

  /// The text of each source, or nothing if the script needs no change.
  std::optional<std::vector<std::string>> texts();

  /// Reverts the changes that caused these errors in the last texts. False if there are none left to revert.
  bool withdraw(std::span<const CompilerMessages::Message> errors);

 private:
  struct Output {
    size_t position;
    std::string name;  // may be empty
    std::string type;
    std::string zero;
  };
  struct Function {
    size_t source;
    ParameterList list;
    std::vector<Output> outputs;
    bool is_funcdef;
  };
  /// Replaces a token, or adds to it.
  struct Edit {
    std::string before;
    std::string after;
    bool erases = false;
  };
  using Edits = std::map<size_t, Edit>;    // by token
  using Call = std::pair<size_t, size_t>;  // a source, and the token of the callee's name

  void find_number_types(const asIScriptModule& module);
  void find_functions(size_t source, std::span<asIScriptFunction* const> compiled);
  void find_callees(const Names& unsure);
  std::optional<std::string> zero_of(const Syntax& syntax, Range type) const;

  void set_local(const Syntax& syntax, const Local& local, Edits& edits) const;
  void set_outputs(const Function& function, Edits& edits) const;
  std::string old_values(const Syntax& syntax, size_t name) const;
  std::string rewrite(size_t source);

  std::vector<Syntax> syntaxes_;
  std::map<std::string, bool, std::less<>> is_enum_;  // for the names of number types, other than those for `bool`
  Names booleans_{"bool"};
  std::vector<Function> functions_;
  std::map<std::string_view, std::vector<const Function*>> callees_;
  bool has_dictionaries_;

  bool adds_parameters_ = true;
  std::set<Call> withdrawn_;
  std::map<std::pair<std::string, uint32_t>, std::map<uint32_t, Call>>
      calls_;  // by file, line and column, as rewritten
};

}  // namespace polymote::angelscript

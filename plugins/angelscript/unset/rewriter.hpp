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

#include "errors.hpp"
#include "unset/outputs.hpp"
#include "unset/syntax.hpp"

namespace polymote::angelscript {

class Rewriter {
 public:
  /// `module` and `functions` are the script as it was written. They are not needed afterwards.
  Rewriter(const std::vector<Source>& sources, const asIScriptModule& module,
           std::span<asIScriptFunction* const> functions);

  /// The text of each source, or nothing if the script needs no change.
  std::optional<std::vector<std::string>> texts();

  /// Gives up the changes that the last texts' errors are about. False if none is left to give up.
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

#include "unset/rewriter.hpp"

#include <algorithm>
#include <utility>

namespace polymote::angelscript {
namespace {

std::string old_value_name(size_t position) { return old_value_prefix + std::to_string(position); }

/// Its parameters may have no types, so they are those of the compiled lambda with the same names and line.
const asIScriptFunction* compiled_lambda(const Syntax& syntax, const ParameterList& list,
                                         std::span<asIScriptFunction* const> compiled) {
  const auto found = std::ranges::find_if(compiled, [&](const asIScriptFunction* function) {
    if (*function->GetName() != '$' || function->GetParamCount() != list.parameters.size()) return false;
    bool has_output = false;
    for (asUINT i = 0; i < function->GetParamCount(); ++i) {
      const char* name = nullptr;
      function->GetParam(i, nullptr, nullptr, &name);
      if (name == nullptr || syntax.text(list.parameters[i].end - 1) != name) return false;
      has_output = has_output || is_number_output(parameter_of(*function, i));
    }
    if (!has_output) return false;
    const ScriptError place = error_at(*function, "");
    const std::vector<Token>& tokens = syntax.source().tokens;
    return place.file() == syntax.source().path && place.line() >= tokens[list.open - 1].line &&
           place.line() <= tokens[syntax.closing(*list.body)].line;
  });
  return found == compiled.end() ? nullptr : *found;
}

bool is_funcdef(const Syntax& syntax, const ParameterList& list) {
  size_t first = list.open;
  while (first > 0 && syntax.text(first) != "funcdef" && syntax.text(first) != ";" && syntax.text(first) != "}")
    --first;
  return syntax.text(first) == "funcdef";
}

}  // namespace

Rewriter::Rewriter(const std::vector<Source>& sources, const asIScriptModule& module,
                   std::span<asIScriptFunction* const> functions)
    : syntaxes_(sources.begin(), sources.end()), has_dictionaries_(mentions(sources, {"dictionary"})) {
  find_number_types(module);
  const Names unsure = functions_with_unset_outputs(functions, mentions(sources, {"try"}));
  if (unsure.empty()) return;
  for (size_t source = 0; source < syntaxes_.size(); ++source) find_functions(source, functions);
  find_callees(unsure);
}

void Rewriter::find_number_types(const asIScriptModule& module) {
  for (const char* name :
       {"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "float", "double"}) {
    is_enum_[name] = false;
  }
  for (asUINT i = 0; i < module.GetEnumCount(); ++i) is_enum_[module.GetEnumByIndex(i)->GetName()] = true;
  for (const Syntax& syntax : syntaxes_) {
    for (size_t i = 0; i < syntax.size(); ++i) {
      if (syntax.text(i) != "typedef") continue;
      const std::string name(syntax.text(i + 2));
      if (syntax.text(i + 1) == "bool") {
        booleans_.insert(name);
      } else {
        is_enum_[name] = false;
      }
    }
  }
  // A class in another namespace may have the same name.
  for (asUINT i = 0; i < module.GetObjectTypeCount(); ++i) is_enum_.erase(module.GetObjectTypeByIndex(i)->GetName());
}

std::optional<std::string> Rewriter::zero_of(const Syntax& syntax, Range type) const {
  const std::string_view name = syntax.text(type.end - 1);
  if (booleans_.contains(name)) return "false";
  const auto found = is_enum_.find(name);
  if (found == is_enum_.end()) return std::nullopt;
  return found->second ? syntax.spelling(type) + "(0)" : "0";
}

void Rewriter::find_functions(size_t source, std::span<asIScriptFunction* const> compiled) {
  const Syntax& syntax = syntaxes_[source];
  for (size_t open = 0; open < syntax.size(); ++open) {
    const auto list = syntax.parameter_list_at(open);
    if (!list) continue;
    const asIScriptFunction* lambda =
        syntax.text(open - 1) == "function" && list->body ? compiled_lambda(syntax, *list, compiled) : nullptr;

    std::vector<Output> outputs;
    for (asUINT i = 0; i < list->parameters.size(); ++i) {
      const Range parameter = list->parameters[i];
      if (lambda != nullptr && is_number_output(parameter_of(*lambda, i))) {
        const int id = parameter_of(*lambda, i).type;
        const std::string type = lambda->GetEngine()->GetTypeDeclaration(id, true);
        const std::string name(syntax.text(parameter.end - 1));
        outputs.push_back({i, name, type, id == asTYPEID_BOOL ? "false" : type + "(0)"});
      } else if (const auto out = syntax.out_keyword(parameter); out && syntax.text(parameter.begin) != "const") {
        const Range type{parameter.begin, *out - 1};
        const std::string name(syntax.is_name(*out + 1) ? syntax.text(*out + 1) : "");
        if (const auto zero = zero_of(syntax, type)) outputs.push_back({i, name, syntax.spelling(type), *zero});
      }
    }
    if (!outputs.empty()) functions_.push_back({source, *list, std::move(outputs), is_funcdef(syntax, *list)});
  }
}

/// Functions that always set their outputs stay as they are, and so the variables that they are given are not read.
/// But any function may be assigned to a funcdef's handle, and must then have the same parameters.
void Rewriter::find_callees(const Names& unsure) {
  const auto name_of = [&](const Function& function) {
    return syntaxes_[function.source].text(function.list.open - 1);
  };
  std::map<std::string_view, const Function*> funcdefs;
  for (const Function& function : functions_) {
    if (function.is_funcdef) funcdefs[name_of(function)] = &function;
  }
  if (funcdefs.empty()) std::erase_if(functions_, [&](const Function& one) { return !unsure.contains(name_of(one)); });

  for (const Function& function : functions_) {
    if (unsure.contains(name_of(function))) callees_[name_of(function)].push_back(&function);
  }
  for (const Syntax& syntax : syntaxes_) {
    for (size_t i = 0; i < syntax.size(); ++i) {
      const size_t name = syntax.text(i + 1) == "@" ? i + 2 : i + 1;
      for (const auto& [type, funcdef] : funcdefs) {
        const bool may_be_one = syntax.text(i) == type || syntax.text(i) == "auto";
        if (may_be_one && syntax.is_name(name)) callees_[syntax.text(name)].push_back(funcdef);
      }
    }
  }
  for (const auto& [type, funcdef] : funcdefs) {  // as in "table[i](x)" and "choose()(x)"
    callees_["]"].push_back(funcdef);
    callees_[")"].push_back(funcdef);
  }
}

void Rewriter::set_local(const Syntax& syntax, const Local& local, Edits& edits) const {
  const auto zero = zero_of(syntax, local.type);
  const std::string name(syntax.text(local.name));
  if (!zero) return;
  if (local.initialiser.begin == local.initialiser.end) {
    edits[local.name].after = " = " + *zero;
  } else if (syntax.text(local.name + 1) == "=" && syntax.uses_variable(local.initialiser, name)) {
    // As in "double size = size * 2", which does not see a global of that name.
    edits[local.name].after = " = " + *zero + ", polymote_set_" + name + " = " + name;
    if (syntax.text(local.type.begin - 1) == "const") edits[local.type.begin - 1].erases = true;
  }
}

void Rewriter::set_outputs(const Function& function, Edits& edits) const {
  const Syntax& syntax = syntaxes_[function.source];
  const bool is_lambda = syntax.text(function.list.open - 1) == "function";
  const auto parameter = [&](const std::string& type, const std::string& name, const std::string& zero) {
    return ", " + (is_lambda ? name : type + " " + name + " = " + zero);
  };
  // No other argument converts to the marker, so a call that was to another overload still is.
  std::string parameters = parameter(marker_type, "polymote_marker", marker_value);
  std::string statements;
  for (const Output& output : function.outputs) {
    parameters += parameter(output.type, old_value_name(output.position), output.zero);
    const std::string name = output.name.empty() ? "polymote_out_" + std::to_string(output.position) : output.name;
    if (output.name.empty()) edits[*syntax.out_keyword(function.list.parameters[output.position])].after = " " + name;
    statements += " " + name + " = " + (adds_parameters_ ? old_value_name(output.position) : output.zero) + ";";
  }
  if (adds_parameters_) edits[syntax.closing(function.list.open)].before = parameters;
  if (function.list.body) edits[*function.list.body].after = statements;
}

/// The arguments to add to the call of this name.
std::string Rewriter::old_values(const Syntax& syntax, size_t name) const {
  const auto callees = adds_parameters_ ? callees_.find(syntax.text(name)) : callees_.end();
  const bool may_be_get = has_dictionaries_ && syntax.text(name) == "get" && syntax.text(name - 1) == ".";
  if (syntax.text(name + 1) != "(" || (callees == callees_.end() && !may_be_get)) return "";
  if (syntax.parameter_list_at(name + 1)) return "";

  const std::vector<Range> arguments = syntax.items(name + 1);
  if (may_be_get && arguments.size() == 2 && syntax.text(arguments[1].begin + 1) != ":") {
    if (syntax.is_plain(arguments[1])) return ", " + old_value_name(1) + ": " + syntax.spelling(arguments[1]);
    return std::string(", ") + no_old_value + ": true";
  }
  if (callees == callees_.end()) return "";

  // Of the overloads, the shortest that takes this many arguments is the likeliest.
  const Function& callee = **std::ranges::min_element(callees->second, {}, [&](const Function* function) {
    return function->list.parameters.size() - arguments.size();  // huge if they are too few
  });
  std::string added;
  if (callee.is_funcdef) {  // a call through a handle has no named or default arguments
    if (arguments.size() != callee.list.parameters.size()) return "";
    for (const Output& output : callee.outputs) {
      const Range value = arguments[output.position];
      added += ", " + (syntax.is_plain(value) ? syntax.spelling(value) : output.zero);
    }
    return std::string(", ") + marker_value + added;
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool named = syntax.text(arguments[i].begin + 1) == ":";
    const Range value{arguments[i].begin + (named ? 2 : 0), arguments[i].end};
    for (const Output& output : callee.outputs) {
      const bool is_its = named ? output.name == syntax.text(arguments[i].begin) : output.position == i;
      if (is_its && syntax.is_plain(value))
        added += ", " + old_value_name(output.position) + ": " + syntax.spelling(value);
    }
  }
  return added;
}

std::string Rewriter::rewrite(size_t source) {
  const Syntax& syntax = syntaxes_[source];
  Edits edits;
  for (const Function& function : functions_) {
    if (function.source == source) set_outputs(function, edits);
  }
  std::set<size_t> callees;
  for (size_t i = 0; i < syntax.size(); ++i) {
    for (const Local& local : syntax.locals_at(i)) set_local(syntax, local, edits);
    const std::string added = withdrawn_.contains({source, i}) ? "" : old_values(syntax, i);
    if (added.empty()) continue;
    edits[syntax.closing(i + 1)].before = added;
    edits.try_emplace(i);
    callees.insert(i);
  }

  const std::string& original = syntax.source().text;
  std::string text;
  size_t copied = 0;
  for (const auto& [index, edit] : edits) {
    const Token& token = syntax.source().tokens[index];
    text += original.substr(copied, token.begin - copied) + edit.before;
    if (callees.contains(index)) {
      const auto column = static_cast<uint32_t>(text.size() - text.rfind('\n'));  // from 1, on the first line too
      calls_[{syntax.source().path, token.line}][column] = {source, index};
    }
    if (!edit.erases) text += original.substr(token.begin, token.end - token.begin);
    text += edit.after;
    copied = token.end;
  }
  return text + original.substr(copied);
}

std::optional<std::vector<std::string>> Rewriter::texts() {
  calls_.clear();
  std::vector<std::string> all;
  bool changed = false;
  for (size_t source = 0; source < syntaxes_.size(); ++source) {
    changed |= all.emplace_back(rewrite(source)) != syntaxes_[source].source().text;
  }
  return changed ? std::optional(std::move(all)) : std::nullopt;
}

bool Rewriter::withdraw(std::span<const CompilerMessages::Message> errors) {
  const size_t before = withdrawn_.size();
  for (const CompilerMessages::Message& error : errors) {
    // Any but the first may only follow from it, unless it is about a call.
    if (&error != errors.data() && !error.text.starts_with("No matching signatures")) continue;
    const auto line = calls_.find({error.file, error.line});
    if (line == calls_.end()) continue;
    const auto next = line->second.lower_bound(error.column);
    withdrawn_.insert((next == line->second.end() ? std::prev(next) : next)->second);
  }
  if (withdrawn_.size() > before) return true;

  // A handle to a function of the host's, for one, does not fit a funcdef with more parameters.
  withdrawn_.clear();
  return std::exchange(adds_parameters_, false);
}

}  // namespace polymote::angelscript

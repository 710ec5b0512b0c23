// Reads a script and the files that it includes, and prepares their text for AngelScript's compiler.
#pragma once

#include <polymote/plugin_abi.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vm/runtime.hpp"

namespace polymote::angelscript {

struct Token {
  std::string_view text;
  asETokenClass kind = asTC_UNKNOWN;
  uint32_t line = 0;
  size_t begin = 0;  // these two in its Source's text
  size_t end = 0;
};

struct Source {
  std::string path;
  std::string text;           // with directives removed and literals respelt, each line where it was
  std::vector<Token> tokens;  // as written, without white space, comments and directives
};

/// Each file once, after the files that it includes. Throws ScriptError.
std::vector<Source> read_sources(const asIScriptEngine& engine, pm_context& context, const std::string& path);

/// A variable, function or type that a script declares outside all classes and namespaces.
struct GlobalName {
  std::string_view name;
  bool is_function = false;
  std::string_view first_parameter_type;
};

std::vector<GlobalName> global_names(const std::vector<Source>& sources);

/// Whether any of these is a token of the script.
bool mentions(const std::vector<Source>& sources, std::initializer_list<std::string_view> words);

/// 1 for an opening bracket of any shape, -1 for a closing one, and otherwise 0.
int nesting_change(const Token& token);

}  // namespace polymote::angelscript

#include "draw_order.hpp"

#include <polymote/script_engine.hpp>
#include <set>
#include <span>
#include <string_view>

namespace polymote::angelscript {
namespace {

using Names = std::set<std::string_view>;
using Tokens = std::span<const Token>;

bool starts_call(Tokens tokens, size_t at) {
  return tokens[at].kind == asTC_IDENTIFIER && at + 1 < tokens.size() && tokens[at + 1].text == "(";
}

/// The index of the bracket that closes the one at `at`, or of the last token.
size_t closing(Tokens tokens, size_t at) {
  for (int nesting = 0; at + 1 < tokens.size(); ++at) {
    nesting += nesting_change(tokens[at]);
    if (nesting == 0) break;
  }
  return at;
}

bool draws(Tokens tokens, const Names& drawing) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (starts_call(tokens, at) && drawing.contains(tokens[at].text)) return true;
  }
  return false;
}

/// A host function that can give a result from no arguments has a sequence behind it.
Names drawing_host_functions(const pm_environment& environment) {
  Names drawing;
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    const bool bound = std::string_view(function.module) != "math";
    if (bound && function.parameter_count == 0 && function.result_count == 1) drawing.insert(function.name);
  }
  return drawing;
}

/// Adds the functions whose bodies draw, and says whether there were any new ones.
bool add_callers(Tokens tokens, Names& drawing) {
  const size_t before = drawing.size();
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!starts_call(tokens, at)) continue;
    size_t body = closing(tokens, at + 1) + 1;
    if (body < tokens.size() && tokens[body].text == "const") ++body;
    if (body >= tokens.size() || tokens[body].text != "{") continue;
    const size_t end = closing(tokens, body);
    if (draws(tokens.subspan(body, end - body), drawing)) drawing.insert(tokens[at].text);
    at = end;
  }
  return drawing.size() != before;
}

/// How many of the arguments in the brackets that open at `open` draw.
int drawing_arguments(Tokens tokens, size_t open, const Names& drawing) {
  const size_t end = closing(tokens, open);
  int count = 0;
  size_t start = open + 1;
  for (size_t at = start; at <= end; ++at) {
    if (nesting_change(tokens[at]) > 0) {
      at = closing(tokens, at);
    } else if (at == end || tokens[at].text == ",") {
      count += draws(tokens.subspan(start, at - start), drawing) ? 1 : 0;
      start = at + 1;
    }
  }
  return count;
}

}  // namespace

void warn_of_draw_order(const std::vector<Source>& sources, const pm_environment& environment, pm_context& context) {
  Names drawing = drawing_host_functions(environment);
  for (bool grew = true; grew;) {
    grew = false;
    for (const Source& source : sources) grew = add_callers(source.tokens, drawing) || grew;
  }

  for (const Source& source : sources) {
    for (size_t at = 0; at < source.tokens.size(); ++at) {
      if (!starts_call(source.tokens, at) || drawing_arguments(source.tokens, at + 1, drawing) < 2) continue;
      const Token& name = source.tokens[at];
      report(context, PM_WARNING,
             ScriptError("more than one argument of '" + std::string(name.text) +
                             "' draws a random number, and AngelScript evaluates arguments right to left; draw into "
                             "variables first to get the same numbers as other languages",
                         source.path, name.line));
    }
  }
}

}  // namespace polymote::angelscript

// The AngelScript source reader: lines stay where they were, and AngelScript reads each respelt literal as the C
// library reads the original.
#include "source/literals.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <polymote/script_engine.hpp>

#include "source/sources.hpp"
#include "target.hpp"

namespace polymote::test {
namespace {

using namespace angelscript;

constexpr size_t most_literals_compiled = 4;

/// Serves the input as every file whose name ends in ".as", so that includes nest and go round in circles.
struct Files : pm_context {
  explicit Files(std::string_view input) : pm_context{sizeof(pm_context), 0, read}, text(input) {}

  static const char* read(pm_context* context, const char* path, size_t* length, const char** error) {
    auto& self = *static_cast<Files*>(context);
    *length = self.text.size();
    *error = "there is no such file";
    return std::string_view(path).ends_with(".as") && ++self.reads <= 8 ? self.text.c_str() : nullptr;
  }

  std::string text;
  int reads = 0;
};

void check_value(asIScriptEngine& engine, const std::string& literal) {
  const std::string spelling = exact_spelling(literal);
  const bool single = literal.ends_with('f') || literal.ends_with('F');
  char* end = nullptr;
  const double wanted = single ? std::strtof(literal.c_str(), &end) : std::strtod(literal.c_str(), &end);
  const bool malformed = end != literal.c_str() + literal.size() - (single ? 1 : 0);
  if (spelling == literal && (malformed || wanted == 0 || std::isinf(wanted))) return;
  insist(!malformed, "a malformed literal is left for AngelScript to judge");

  asIScriptModule& module = *engine.GetModule("literal", asGM_ALWAYS_CREATE);
  module.AddScriptSection("", ("double value = " + spelling + ";").c_str());
  insist(module.Build() >= 0, literal + " compiles as " + spelling);
  insist(*static_cast<double*>(module.GetAddressOfGlobalVar(0)) == wanted, literal + " equals " + spelling);
}

}  // namespace

bool fuzz(std::string_view input) {
  if (input.find('\0') != std::string_view::npos) return false;  // the host refuses such a file
  static const Owned<asIScriptEngine> engine(asCreateScriptEngine());
  const auto lines = [](std::string_view text) { return std::count(text.begin(), text.end(), '\n') + 1; };
  Files files(input);
  std::vector<Source> sources;
  try {
    sources = read_sources(*engine, files, "main.as");
  } catch (const ScriptError& fault) {
    insist(fault.line() >= 1 && fault.line() <= lines(input), "an error names a line of the file");
    return false;
  }
  const Source& source = sources.back();
  insist(source.path == "main.as", "a file comes after those that it includes");
  insist(lines(source.text) == lines(input), "each line stays where it was");
  for (const GlobalName& global : global_names(sources)) insist(!global.name.empty(), "a global has a name");

  size_t literals = 0;
  for (const Token& token : source.tokens) {
    if (token.kind != asTC_VALUE || !is_decimal_literal(token.text)) continue;
    if (++literals <= most_literals_compiled) check_value(*engine, std::string(token.text));
  }
  if (literals == 0 && input.find('#') == std::string_view::npos) insist(source.text == input, "other text is kept");
  return true;
}

}  // namespace polymote::test

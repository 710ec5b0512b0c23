// The script API as declarations for AngelScript's language server.
#include <fmt/core.h>

#include "tools/cli/starter/script_api.hpp"

namespace polymote::cli {
namespace {

/// The plugin adds these to what the host describes.
constexpr std::string_view library = R"(
// The commonest members of the add-ons.
class string {
  string opAdd(const string &in) const;
  string opAdd(double) const;
  string opAdd_r(double) const;
  bool opEquals(const string &in) const;
  uint length() const;
  bool isEmpty() const;
}

class array<T> {
  T& opIndex(uint index);
  uint length() const;
  bool isEmpty() const;
  void resize(uint length);
  void insertLast(const T &in value);
  void insertAt(uint index, const T &in value);
  void removeLast();
  void removeAt(uint index);
  int find(const T &in value) const;
}

class dictionary {
  void set(const string &in key, const ? &in value);
  bool get(const string &in key, ? &out value) const;
  bool exists(const string &in key) const;
}

void print(const string &in text);
double abs(double x);
double floor(double x);
double ceil(double x);
double fraction(double x);
double trunc(double x);
double round(double x);
double min(double a, double b);
double max(double a, double b);
)";

std::string_view angelscript_type(uint32_t type) {
  switch (type) {
    case PM_INT64: return "int64";
    case PM_BOOL: return "bool";
    case PM_STRING: return "const string &in";
    default: return "double";
  }
}

std::string typed(const ScriptApi& api, std::span<const pm_parameter> parameters) {
  return listed(parameters, [&](const pm_parameter& parameter) {
    return parameter.type == PM_RECORD ? fmt::format("{}& {}", api.records()[parameter.record].name, parameter.name)
                                       : fmt::format("{} {}", angelscript_type(parameter.type), parameter.name);
  });
}

std::string angelscript_callback(const ScriptApi& api, const pm_callback& callback) {
  return fmt::format("void {}({})", callback.name, typed(api, parameters_of(callback)));
}

/// One result is returned, and several follow the parameters.
std::string declare(const ScriptApi& api, const pm_function& function) {
  const std::string given = typed(api, parameters_of(function));
  if (function.result_count == 1) {
    return fmt::format("{} {}({});\n", angelscript_type(function.results->type), function.name, given);
  }
  const std::string results = listed({function.results, function.result_count}, [](const pm_parameter& result) {
    return fmt::format("{} &out out_{}", angelscript_type(result.type), result.name);
  });
  return fmt::format("void {}({}{}{});\n", function.name, given, given.empty() || results.empty() ? "" : ", ", results);
}

std::string declare(const pm_record& record, std::string_view param) {
  std::string text = fmt::format("\n// {}\nclass {} {{\n", record.doc, record.name);
  for (const pm_field& field : std::span(record.fields, record.field_count)) {
    text += fmt::format("  // {}\n  {}{} {};\n", field.doc, (field.flags & PM_FIELD_READ_ONLY) != 0 ? "const " : "",
                        angelscript_type(field.type), field.name);
  }
  if (!param.empty()) text += fmt::format("  const double {};\n", param);
  return text + "}\n";
}

std::string declare(const ScriptApi& api, const ScriptApi::Module& module) {
  std::string text;
  if (module.name == "math") {
    for (const pm_function& function : module.functions) {
      if (function.parameter_count > 0) text += declare(api, function);  // the language has no `random`
    }
    return text;
  }
  for (const pm_constant& constant : module.constants) text += fmt::format("  const double {};\n", constant.name);
  for (const pm_function& function : module.functions) {
    text += fmt::format("  // {}\n  {}", function.doc, declare(api, function));
  }
  return fmt::format("{}namespace {} {{\n{}}}\n", module.for_behaviours_only ? "// For behaviours only.\n" : "",
                     module.name, text);
}

}  // namespace

std::string angelscript_stub(const ScriptApi& api, std::string_view param) {
  std::string text =
      "// The names that Polymote predefines, for editors. 'polymote new' generates this file.\n"
      "// Add your attributes to Particle, and your params to Params.\n" +
      api.callback_list("//", angelscript_callback) + std::string(library);
  for (const pm_record& record : api.records()) {
    text += declare(record, &record == &api.records()[api.globals().front().record] ? param : "");
  }
  for (const pm_global& global : api.globals()) {
    text += fmt::format("\nconst {} {};\n", api.records()[global.record].name, global.name);
  }
  for (const ScriptApi::Module& module : api.modules()) text += "\n" + declare(api, module);
  return text;
}

}  // namespace polymote::cli

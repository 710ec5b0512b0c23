// The script API as a Python stub.
#include <fmt/core.h>

#include <algorithm>

#include "tools/cli/starter/script_api.hpp"

namespace polymote::cli {
namespace {

constexpr const char* game_declaration = R"(

class _Game:
    """The functions of a program that embeds Polymote, where it has any."""

    def __getattr__(self, name: str) -> Callable[..., Any]: ...


game: _Game
)";

std::string_view python_type(uint32_t type) {
  switch (type) {
    case PM_INT64: return "int";
    case PM_BOOL: return "bool";
    case PM_STRING: return "str";
    default: return "float";
  }
}

std::string annotated(const ScriptApi& api, std::span<const pm_parameter> parameters) {
  return listed(parameters, [&](const pm_parameter& parameter) {
    return fmt::format(
        "{}: {}", parameter.name,
        parameter.type == PM_RECORD ? api.records()[parameter.record].name : python_type(parameter.type));
  });
}

std::string python_callback(const ScriptApi& api, const pm_callback& callback) {
  return fmt::format("def {}({}) -> None", callback.name, annotated(api, parameters_of(callback)));
}

std::string docstring(std::string_view doc, size_t indent) {
  return fmt::format(R"({:{}}"""{}""")"
                     "\n",
                     "", indent, doc);
}

std::string declare_in_python(const pm_field& field) {
  if ((field.flags & PM_FIELD_READ_ONLY) == 0) {
    return fmt::format("    {}: {}\n", field.name, python_type(field.type)) + docstring(field.doc, 4);
  }
  return fmt::format("\n    @property\n    def {}(self) -> {}:\n", field.name, python_type(field.type)) +
         docstring(field.doc, 8);
}

std::string declare_in_python(const ScriptApi& api, const pm_record& record) {
  std::string text = fmt::format("\n\nclass {}:\n", record.name) + docstring(record.doc, 4);
  for (const pm_field& field : std::span(record.fields, record.field_count)) text += declare_in_python(field);
  if (!api.is_open(record)) return text;
  text += "\n    # Those that the effect file names.\n    def __getattr__(self, name: str) -> float: ...\n";
  const auto has_it = [&](const pm_global& global) { return &api.records()[global.record] == &record; };
  if (std::any_of(api.globals().begin(), api.globals().end(), has_it)) return text;  // a global is read-only
  return text + "    def __setattr__(self, name: str, value: float) -> None: ...\n";
}

std::string result_type(const pm_function& function) {
  const std::string types = listed({function.results, function.result_count},
                                   [](const pm_parameter& result) { return python_type(result.type); });
  return function.result_count == 0 ? "None" : function.result_count == 1 ? types : "tuple[" + types + "]";
}

std::string declare_in_python(const ScriptApi& api, const ScriptApi::Module& module) {
  std::string text = fmt::format("\n\nclass {}:\n", module.name) +
                     docstring(module.for_behaviours_only ? "For behaviours only." : "The host's functions.", 4);
  for (const pm_constant& constant : module.constants) text += fmt::format("    {}: float\n", constant.name);
  for (const pm_function& function : module.functions) {
    const auto shares_name = [&](const pm_function& other) { return std::string_view(other.name) == function.name; };
    const bool overloaded = std::count_if(module.functions.begin(), module.functions.end(), shares_name) > 1;
    text += fmt::format("\n{}    @staticmethod\n    def {}({}{}) -> {}:\n", overloaded ? "    @overload\n" : "",
                        function.name, annotated(api, parameters_of(function)),
                        function.parameter_count > 0 ? ", /" : "", result_type(function));
    text += docstring(function.doc, 8);
  }
  return text;
}

}  // namespace

std::string python_stub(const ScriptApi& api) {
  std::string text = "# The names that Polymote predefines, for editors. 'polymote new' generates this file.\n" +
                     api.callback_list("#", python_callback) + "\nfrom typing import Any, Callable, overload\n";
  for (const pm_record& record : api.records()) text += declare_in_python(api, record);
  for (const pm_global& global : api.globals()) {
    text += fmt::format("\n\n{}: {}\n", global.name, api.records()[global.record].name);
  }
  for (const ScriptApi::Module& module : api.modules()) {
    if (module.name != "math") text += declare_in_python(api, module);
  }
  return text + game_declaration;
}

}  // namespace polymote::cli

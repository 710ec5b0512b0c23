// The script API as annotations for the Lua language server.
#include <fmt/core.h>

#include "tools/cli/starter/script_api.hpp"

namespace polymote::cli {
namespace {

std::string_view lua_type(uint32_t type) {
  switch (type) {
    case PM_INT64: return "integer";
    case PM_BOOL: return "boolean";
    case PM_STRING: return "string";
    default: return "number";
  }
}

std::string names_of(std::span<const pm_parameter> parameters) {
  return listed(parameters, [](const pm_parameter& parameter) { return parameter.name; });
}

std::string lua_callback(const ScriptApi& /*api*/, const pm_callback& callback) {
  return fmt::format("function {}({})", callback.name, names_of(parameters_of(callback)));
}

std::string declare(const pm_record& record, bool open) {
  std::string text = fmt::format("\n---{}\n---@class {}\n", record.doc, record.name);
  for (const pm_field& field : std::span(record.fields, record.field_count)) {
    text += fmt::format("---@field {} {} # {}{}\n", field.name, lua_type(field.type),
                        (field.flags & PM_FIELD_READ_ONLY) != 0 ? "Read-only. " : "", field.doc);
  }
  return open ? text + "---@field [string] number # Named in the effect file.\n" : text;
}

std::string declare(const pm_function& function) {
  std::string text = fmt::format("\n---{}\n", function.doc);
  for (const pm_parameter& parameter : parameters_of(function)) {
    text += fmt::format("---@param {} {}\n", parameter.name, lua_type(parameter.type));
  }
  for (const pm_parameter& result : std::span(function.results, function.result_count)) {
    text += fmt::format("---@return {} {}\n", lua_type(result.type), result.name);
  }
  return text +
         fmt::format("function {}.{}({}) end\n", function.module, function.name, names_of(parameters_of(function)));
}

}  // namespace

std::string lua_stub(const ScriptApi& api) {
  std::string text =
      "---@meta\n-- The names that Polymote predefines, for editors. 'polymote new' generates this file.\n" +
      api.callback_list("--", lua_callback);
  for (const pm_record& record : api.records()) text += declare(record, api.is_open(record));
  for (const pm_global& global : api.globals()) {
    text += fmt::format("\n---@type {}\n{} = {{}}\n", api.records()[global.record].name, global.name);
  }
  for (const ScriptApi::Module& module : api.modules()) {
    if (module.name == "math") continue;
    text += fmt::format("\n{0}---@class {1}\n{1} = {{}}\n",
                        module.for_behaviours_only ? "---For behaviours only.\n" : "", module.name);
    for (const pm_constant& constant : module.constants) {
      text += fmt::format("\n{}.{} = {}\n", module.name, constant.name, constant.value);
    }
    for (const pm_function& function : module.functions) text += declare(function);
  }
  return text;
}

}  // namespace polymote::cli

#include "outline.hpp"

#include "errors.hpp"

namespace polymote::angelscript {

std::vector<OutlineEntry> outline_of(const asIScriptModule& module) {
  std::vector<OutlineEntry> entries;
  for (asUINT i = 0; i < module.GetFunctionCount(); ++i) {
    const asIScriptFunction& function = *module.GetFunctionByIndex(i);
    if (*function.GetNamespace() != '\0') continue;
    const ScriptError place = error_at(function, "");
    if (!place.file().empty()) entries.push_back({function.GetName(), place.file(), place.line()});
  }
  return entries;
}

}  // namespace polymote::angelscript

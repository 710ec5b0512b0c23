#include "tools/cli/starter/script_api.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/scene/behaviour.hpp"

namespace polymote::cli {

ScriptApi::ScriptApi() {
  add_modules(emitter(), false);
  add_modules(*client_.call(pm_tool_environment, &behaviour_environment()), true);
}

/// A module that is there already is left as it is: a behaviour's `fx` is part of an emitter's.
void ScriptApi::add_modules(const pm_environment& environment, bool is_behaviour) {
  const auto module_named = [&](std::string_view name) -> Module& {
    const auto found = std::find_if(modules_.begin(), modules_.end(), [&](const Module& m) { return m.name == name; });
    return found != modules_.end() ? *found : modules_.emplace_back(Module{name, {}, {}, is_behaviour});
  };
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    Module& module = module_named(function.module);
    if (module.for_behaviours_only == is_behaviour) module.functions.push_back(function);
  }
  for (const pm_constant& constant : std::span(environment.constants, environment.constant_count)) {
    Module& module = module_named(constant.module);
    if (module.for_behaviours_only == is_behaviour) module.constants.push_back(constant);
  }
}

std::string ScriptApi::callback_list(std::string_view comment,
                                     std::string (*declare)(const ScriptApi&, const pm_callback&)) const {
  std::string text;
  const auto add = [&](std::string_view owner, const pm_environment& environment) {
    text += fmt::format("{0}\n{0} {1} may define:\n", comment, owner);
    for (const pm_callback& callback : std::span(environment.callbacks, environment.callback_count)) {
      text += fmt::format("{0}   {1}\n{0}       {2}\n", comment, declare(*this, callback), callback.doc);
    }
  };
  add("An emitter's script", emitter());
  add("A behaviour", behaviour_environment());
  return text;
}

}  // namespace polymote::cli

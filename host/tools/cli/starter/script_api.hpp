// All that the script of an emitter or a behaviour can see, gathered from the host's environments for editors.
#pragma once

#include <polymote/plugin_abi.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/client/client.hpp"

namespace polymote::cli {

class ScriptApi {
 public:
  struct Module {
    std::string_view name;
    std::vector<pm_function> functions;  // overloads are neighbours
    std::vector<pm_constant> constants;
    bool for_behaviours_only = false;
  };

  ScriptApi();

  const pm_environment& emitter() const { return *emitter_; }
  std::span<const pm_record> records() const { return {emitter().records, emitter().record_count}; }
  std::span<const pm_global> globals() const { return {emitter().globals, emitter().global_count}; }
  std::span<const Module> modules() const { return modules_; }

  /// Whether an effect file can add float fields to the record: to any but the emitter's, which `setup` takes.
  bool is_open(const pm_record& record) const {
    return &record != &records()[emitter().callbacks[0].parameters[0].record];
  }

  /// Comment lines that list the callbacks, each written by `declare`.
  std::string callback_list(std::string_view comment,
                            std::string (*declare)(const ScriptApi&, const pm_callback&)) const;

 private:
  void add_modules(const pm_environment& environment, bool is_behaviour);

  Client client_;
  const pm_environment* emitter_ = client_.call(pm_tool_environment, nullptr);
  std::vector<Module> modules_;
};

template <class Callable>
std::span<const pm_parameter> parameters_of(const Callable& callable) {
  return {callable.parameters, callable.parameter_count};
}

/// What `write` gives for each parameter, with commas between.
template <class Write>
std::string listed(std::span<const pm_parameter> parameters, Write write) {
  std::string list;
  for (const pm_parameter& parameter : parameters) list.append(list.empty() ? "" : ", ").append(write(parameter));
  return list;
}

/// The files that tell editors of it: LuaLS annotations, a Python stub, and AngelScript's `as.predefined`.
std::string lua_stub(const ScriptApi& api);
std::string python_stub(const ScriptApi& api);
/// That one cannot leave a record open, so it declares the one param.
std::string angelscript_stub(const ScriptApi& api, std::string_view param);

}  // namespace polymote::cli

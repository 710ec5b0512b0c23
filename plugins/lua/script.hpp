// One loaded Lua script: a state of its own, bound to the host's environment.
#pragma once

#include <polymote/script_engine.hpp>

#include <memory>
#include <optional>
#include <vector>

#include "compile/front_end.hpp"
#include "host_functions.hpp"
#include "record.hpp"
#include "sources.hpp"
#include "state.hpp"

namespace polymote::lua {

class Script final : public IScript {
 public:
  Script(const char* path, const pm_environment& environment, pm_context& context);

  bool defines(size_t callback) override;
  void call(const pm_batch& batch) override;
  const void* extension(const char* id) noexcept override;

 private:
  /// One for each parameter of a callback; null where it is no record.
  using Records = std::vector<std::unique_ptr<Record>>;

  template <auto Method>
  void protect();
  int keep_error(lua_State* state);

  int start(lua_State* state);
  void bind_records(lua_State* state);
  void check_callback(const pm_callback& callback) const;

  int run_batch(lua_State* state);
  void plan_records(lua_State* state, size_t index);
  void open_globals(lua_State* state);

  const pm_environment& environment_;
  pm_context& context_;
  Sources sources_;
  HostFunctions host_functions_;
  std::unique_ptr<FrontEnd> front_end_;
  Records globals_;
  std::vector<Records> arguments_;  // by callback
  const pm_batch* batch_ = nullptr;
  std::optional<ScriptError> error_;
  State state_;  // it points at the members above, so it goes first
};

}  // namespace polymote::lua

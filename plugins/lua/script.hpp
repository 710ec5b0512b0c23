// One loaded Lua script: a state of its own, bound to the host's environment.
#pragma once

#include <polymote/ext/draft/step.h>

#include <polymote/script_engine.hpp>

#include <deque>
#include <memory>
#include <optional>

#include "compile/front_end.hpp"
#include "guard.hpp"
#include "host_functions.hpp"
#include "outline.hpp"
#include "record.hpp"
#include "row_loop.hpp"
#include "sources.hpp"
#include "state.hpp"

namespace polymote::lua {

class Script final : public IScript {
 public:
  Script(const char* path, const pm_environment& environment, pm_context& context, Chunks& chunks);

  bool defines(size_t callback) override;
  void call(const pm_batch& batch) override;
  const void* extension(const char* id) noexcept override;

 private:
  void protect(lua_CFunction work);
  int keep_error(lua_State* state);

  int start(lua_State* state);
  void bind_records(lua_State* state);
  void check_callback(const pm_callback& callback) const;

  bool begin_step() { return guard_.weak_tables().begin_step(state_.get()); }
  int run_batch(lua_State* state);
  void store_records(lua_State* state);
  void refresh_globals(lua_State* state);

  const pm_environment& environment_;
  pm_context& context_;
  const pm_batch* batch_ = nullptr;
  Arena arena_;
  Sources sources_;
  HostFunctions host_functions_;
  std::unique_ptr<FrontEnd> front_end_;
  std::deque<Record> globals_;
  std::deque<RowLoop> loops_;  // by callback
  Outline outline_{[this] { return outline_of(state_.get(), sources_); }};
  pm_step step_{sizeof(pm_step), this, [](void* self) { return static_cast<Script*>(self)->begin_step(); }};
  std::optional<ScriptError> error_;
  Guard guard_;
  State state_;  // it points at the members above, so it goes before them
  Guard::Watch watch_;
};

}  // namespace polymote::lua

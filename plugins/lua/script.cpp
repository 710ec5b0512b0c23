#include "script.hpp"

#include <span>
#include <utility>

#include "library.hpp"

namespace polymote::lua {
namespace {

std::string declaration(const pm_callback& callback) {
  std::string text = std::string("function ") + callback.name + "(";
  for (size_t i = 0; i < callback.parameter_count; ++i) text.append(i > 0 ? ", " : "") += callback.parameters[i].name;
  return text + ")";
}

}  // namespace

Script::Script(const char* path, const pm_environment& environment, pm_context& context)
    : environment_(environment),
      context_(context),
      sources_(path, context),
      host_functions_(environment, context),
      state_(new_state()) {
  protect<&Script::start>();
  for (const pm_callback& callback : std::span(environment.callbacks, environment.callback_count)) {
    check_callback(callback);
  }
}

bool Script::defines(size_t callback) {
  const StackScope scope(state_.get());
  return push_global(state_.get(), environment_.callbacks[callback].name) != LUA_TNIL;
}

void Script::call(const pm_batch& batch) {
  const auto close = [&](Script* self) {
    for (const auto& record : self->arguments_[batch.callback]) {
      if (record) record->close(self->state_.get());
    }
  };
  const std::unique_ptr<Script, decltype(close)> during_batch(this, close);
  batch_ = &batch;
  protect<&Script::run_batch>();
}

const void* Script::extension(const char* id) noexcept {
  return std::string_view(id) == PM_EXT_COMPILE ? front_end_->table() : nullptr;
}

// Calls the method inside Lua, and turns a Lua error into a ScriptError.
template <auto Method>
void Script::protect() {
  lua_State* state = state_.get();
  const StackScope scope(state);
  error_.reset();
  push_method<&Script::keep_error>(state, *this);
  push_method<Method>(state, *this);
  const int status = lua_pcall(state, 0, 0, -2);
  if (status == LUA_OK) return;
  if (status == LUA_ERRRUN && error_) throw ScriptError(*error_);
  throw ScriptError(status == LUA_ERRMEM ? "not enough memory" : "an error was raised while describing another");
}

int Script::keep_error(lua_State* state) {
  error_ = sources_.describe_error(state);
  lua_settop(state, 1);
  return 1;
}

int Script::start(lua_State* state) {
  open_library(state, context_);
  host_functions_.install(state);
  push_method<&Sources::require>(state, sources_);
  lua_setglobal(state, "require");
  bind_records(state);
  front_end_ = std::make_unique<FrontEnd>(state, environment_, sources_);

  open_globals(state);
  sources_.push_script(state);
  lua_call(state, 0, 0);
  return 0;
}

void Script::bind_records(lua_State* state) {
  for (const pm_global& global : std::span(environment_.globals, environment_.global_count)) {
    globals_.push_back(std::make_unique<Record>(state, environment_.records[global.record], true));
    globals_.back()->push(state);
    lua_setglobal(state, global.name);
  }
  for (const pm_callback& callback : std::span(environment_.callbacks, environment_.callback_count)) {
    Records& records = arguments_.emplace_back(callback.parameter_count);
    for (size_t i = 0; i < callback.parameter_count; ++i) {
      const pm_parameter& parameter = callback.parameters[i];
      if (parameter.type != PM_RECORD) continue;
      records[i] = std::make_unique<Record>(state, environment_.records[parameter.record], false);
    }
  }
}

void Script::check_callback(const pm_callback& callback) const {
  lua_State* state = state_.get();
  const StackScope scope(state);
  const int type = push_global(state, callback.name);
  if (type == LUA_TNIL) return;
  if (type != LUA_TFUNCTION) {
    throw ScriptError(std::string("'") + callback.name + "' is the name of a callback, but holds a " +
                          lua_typename(state, type) + "; rename it, or write " + declaration(callback),
                      "", sources_.survey().line_of_global(callback.name));
  }
  lua_Debug function{};
  lua_getinfo(state, ">Su", &function);
  if (function.nparams <= callback.parameter_count) return;
  const auto file = sources_.path_of(function.source);
  throw ScriptError(std::string("'") + callback.name + "' has too many parameters; write " + declaration(callback),
                    file.value_or(""), file ? static_cast<uint32_t>(function.linedefined) : 0);
}

int Script::run_batch(lua_State* state) {
  const pm_callback& callback = environment_.callbacks[batch_->callback];
  const Records& records = arguments_[batch_->callback];
  luaL_checkstack(state, 4 * PM_MAX_VALUES, nullptr);
  if (push_global(state, callback.name) == LUA_TNIL) return 0;
  const int function = lua_gettop(state);
  plan_records(state, batch_->callback);
  open_globals(state);
  for (size_t i = 0; i < records.size(); ++i) {
    if (records[i]) records[i]->open(state, batch_->arguments[i]);
  }

  for (size_t row = 0; row < batch_->count; ++row) {
    context_.row = row;
    lua_pushvalue(state, function);
    for (size_t i = 0; i < records.size(); ++i) {
      if (records[i]) {
        records[i]->begin_row(state, row);
      } else {
        push_cell(state, callback.parameters[i].type, *batch_->arguments[i], row);
      }
    }
    lua_call(state, static_cast<int>(records.size()), 0);
    for (const auto& record : records) {
      if (record) record->end_row(state);
    }
  }
  return 0;
}

// Fits the records to the function at the top of the stack, unless that has been done. The script may replace it.
void Script::plan_records(lua_State* state, size_t index) {
  const pm_callback& callback = environment_.callbacks[index];
  const StackScope scope(state);
  const int function = lua_gettop(state);
  // An overloaded operator can give anything, so then nothing is sure to be a float.
  if (sources_.survey().sets_metatables()) {
    lua_pushboolean(state, 0);
  } else {
    lua_pushvalue(state, function);
  }
  lua_rawgetp(state, LUA_REGISTRYINDEX, &callback);
  if (lua_rawequal(state, -1, -2) != 0) return;
  lua_pop(state, 1);

  const std::optional<Prototype> code = read_prototype(state);
  for (size_t i = 0; i < callback.parameter_count; ++i) {
    if (!arguments_[index][i]) continue;
    const pm_record& type = environment_.records[callback.parameters[i].record];
    arguments_[index][i]->set_plain_fields(
        state, code ? find_plain_fields(*code, callback, static_cast<int>(i), type) : std::vector<PlainField>());
  }
  lua_rawsetp(state, LUA_REGISTRYINDEX, &callback);
}

// The host may have changed their values since the last call.
void Script::open_globals(lua_State* state) {
  for (size_t i = 0; i < globals_.size(); ++i) {
    const StackScope scope(state);
    globals_[i]->open(state, environment_.globals[i].columns);
    globals_[i]->begin_row(state, 0);
  }
}

}  // namespace polymote::lua

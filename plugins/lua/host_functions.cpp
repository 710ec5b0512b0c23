#include "host_functions.hpp"

#include <array>
#include <span>

namespace polymote::lua {
namespace {

const char* text_argument(lua_State* state, int index) {
  luaL_checktype(state, index, LUA_TSTRING);
  const std::string_view text = string_at(state, index);
  luaL_argcheck(state, text.find('\0') == std::string_view::npos, index, "string contains zeros");
  return text.data();
}

pm_value argument(lua_State* state, int index, uint32_t type) {
  switch (type) {
    case PM_INT64: return {.integer = luaL_checkinteger(state, index)};
    case PM_BOOL: luaL_checktype(state, index, LUA_TBOOLEAN); return {.integer = lua_toboolean(state, index)};
    case PM_STRING: return {.string = text_argument(state, index)};
    default: return {.number = luaL_checknumber(state, index)};
  }
}

void push_result(lua_State* state, pm_value value, uint32_t type) {
  switch (type) {
    case PM_INT64: lua_pushinteger(state, value.integer); break;
    case PM_BOOL: lua_pushboolean(state, static_cast<int>(value.integer)); break;
    default: lua_pushnumber(state, value.number);
  }
}

int invoke(lua_State* state, const pm_function& function, pm_context& context) {
  std::array<pm_value, PM_MAX_VALUES> arguments;
  std::array<pm_value, PM_MAX_VALUES> results;
  for (size_t i = 0; i < function.parameter_count; ++i) {
    arguments[i] = argument(state, static_cast<int>(i) + 1, function.parameters[i].type);
  }
  if (const char* error = function.call(&context, arguments.data(), results.data())) raise(state, error);
  for (size_t i = 0; i < function.result_count; ++i) push_result(state, results[i], function.results[i].type);
  return static_cast<int>(function.result_count);
}

// It ignores spare arguments, as Lua's own maths functions do.
int call_bound(lua_State* state) {
  auto& context = *static_cast<pm_context*>(lua_touserdata(state, lua_upvalueindex(2)));
  return invoke(state, bound<const pm_function>(state), context);
}

std::string signature(const pm_function& function) {
  std::string text = std::string(function.module) + "." + function.name + "(";
  for (size_t i = 0; i < function.parameter_count; ++i) text.append(i > 0 ? ", " : "") += function.parameters[i].name;
  return text + ")";
}

[[noreturn]] void refuse_count(lua_State* state, std::span<const pm_function* const> overloads) {
  std::string forms;
  for (const pm_function* overload : overloads) forms.append(forms.empty() ? "" : " or ") += signature(*overload);
  raise(state, "wrong number of arguments (" + std::to_string(lua_gettop(state)) + "); call " + forms);
}

// For a function with one form that needs no records. It touches nothing of the plugin's but its own closure.
int call_simple(lua_State* state) {
  const pm_function* function = &bound<const pm_function>(state);
  if (static_cast<size_t>(lua_gettop(state)) != function->parameter_count) refuse_count(state, {&function, 1});
  return call_bound(state);
}

void push_bound(lua_State* state, lua_CFunction call, const pm_function* function, pm_context& context) {
  lua_pushlightuserdata(state, const_cast<pm_function*>(function));
  lua_pushlightuserdata(state, &context);
  lua_pushcclosure(state, call, 2);
}

// Pushes the module's table, which is a global and is known to `require`.
void push_module(lua_State* state, const char* name) {
  luaL_requiref(
      state, name, [](lua_State* thread) { return lua_newtable(thread), 1; }, 1);
}

}  // namespace

HostFunctions::HostFunctions(const pm_environment& environment, pm_context& context, StoreRecords store_records)
    : environment_(environment), context_(context), store_records_(std::move(store_records)) {
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    Function& named = functions_[std::string(function.module) + "." + function.name];
    named.owner = this;
    named.overloads.push_back(&function);
  }
}

void HostFunctions::install(lua_State* state) {
  for (auto& [name, function] : functions_) {
    if (name.starts_with("math.")) continue;
    push_module(state, function.overloads.front()->module);
    const pm_function* first = function.overloads.front();
    if (function.overloads.size() == 1 && (pm_function_flags(&environment_, first) & PM_FUNCTION_READS_RECORDS) == 0) {
      push_bound(state, call_simple, first, context_);
    } else {
      push_method<&Function::call>(state, function);
    }
    lua_setfield(state, -2, function.overloads.front()->name);
    lua_pop(state, 1);
  }
  for (const pm_constant& constant : std::span(environment_.constants, environment_.constant_count)) {
    push_module(state, constant.module);
    lua_pushnumber(state, constant.value);
    lua_setfield(state, -2, constant.name);
    lua_pop(state, 1);
  }
  install_maths(state);
}

int HostFunctions::Function::call(lua_State* state) const {
  const auto count = static_cast<size_t>(lua_gettop(state));
  for (const pm_function* overload : overloads) {
    if (overload->parameter_count != count) continue;
    if ((pm_function_flags(&owner->environment_, overload) & PM_FUNCTION_READS_RECORDS) != 0)
      owner->store_records_(state);
    return invoke(state, *overload, owner->context_);
  }
  refuse_count(state, overloads);
}

// Lua's sqrt and fmod stay, since they are exact everywhere.
void HostFunctions::install_maths(lua_State* state) {
  const StackScope scope(state);
  push_module(state, LUA_MATHLIBNAME);
  for (const char* name : {"sin", "cos", "tan", "asin", "acos", "sinh", "cosh", "tanh", "exp", "log10", "pow"}) {
    if (maths(name) == nullptr) continue;
    push_bound(state, call_bound, maths(name), context_);
    lua_setfield(state, -2, name);
  }
  atan_ = maths("atan");
  atan2_ = maths("atan2");
  if (atan_ != nullptr && atan2_ != nullptr) {
    for (const char* name : {"atan", "atan2"}) {
      push_method<&HostFunctions::atan>(state, *this);
      lua_setfield(state, -2, name);
    }
  }
  log_ = maths("log");
  log2_ = maths("log2");
  log10_ = maths("log10");
  if (log_ != nullptr && log2_ != nullptr && log10_ != nullptr) {
    push_method<&HostFunctions::log>(state, *this);
    lua_setfield(state, -2, "log");
  }
  random_ = maths("random");
  if (random_ != nullptr) {
    push_method<&HostFunctions::random>(state, *this);
    lua_setfield(state, -2, "random");
    lua_pushcfunction(state, [](lua_State*) { return 0; });
    lua_setfield(state, -2, "randomseed");
  }
}

const pm_function* HostFunctions::maths(const std::string& name) const {
  const auto found = functions_.find("math." + name);
  return found == functions_.end() ? nullptr : found->second.overloads.front();
}

double HostFunctions::compute(const pm_function& function, double x, double y) const {
  const std::array<pm_value, 2> arguments{{{.number = x}, {.number = y}}};
  pm_value result{};
  function.call(&context_, arguments.data(), &result);
  return result.number;
}

int HostFunctions::atan(lua_State* state) const {
  const double y = luaL_checknumber(state, 1);
  lua_pushnumber(state,
                 lua_isnoneornil(state, 2) ? compute(*atan_, y) : compute(*atan2_, y, luaL_checknumber(state, 2)));
  return 1;
}

int HostFunctions::log(lua_State* state) const {
  const double x = luaL_checknumber(state, 1);
  if (lua_isnoneornil(state, 2)) {
    lua_pushnumber(state, compute(*log_, x));
  } else if (const double base = luaL_checknumber(state, 2); base == 2 || base == 10) {
    lua_pushnumber(state, compute(base == 2 ? *log2_ : *log10_, x));
  } else {
    lua_pushnumber(state, compute(*log_, x) / compute(*log_, base));
  }
  return 1;
}

int HostFunctions::random(lua_State* state) const {
  const int count = lua_gettop(state);
  if (count > 2) raise(state, "wrong number of arguments");
  if (count == 0) {
    lua_pushnumber(state, compute(*random_));
    return 1;
  }
  lua_Integer low = count == 2 ? luaL_checkinteger(state, 1) : 1;
  lua_Integer high = luaL_checkinteger(state, count);
  if (count == 1 && high == 0) {  // Lua's way to ask for any integer
    low = LUA_MININTEGER;
    high = LUA_MAXINTEGER;
  }
  luaL_argcheck(state, low <= high, count, "interval is empty");
  const double choices = static_cast<double>(static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low)) + 1;
  const auto offset = static_cast<lua_Unsigned>(compute(*random_) * choices);
  lua_pushinteger(state, static_cast<lua_Integer>(static_cast<lua_Unsigned>(low) + offset));
  return 1;
}

}  // namespace polymote::lua

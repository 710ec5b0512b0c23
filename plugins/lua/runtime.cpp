#include "runtime.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace polymote::lua {
namespace {

// Deep binding makes the library prefer its own symbols to the program's. It also hides the program's malloc from it,
// so it is used only where it is needed; and through dlmopen, because the sanitizers' dlopen refuses it.
void* open_library(const char* file) {
  constexpr int flags = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
  const bool has_rival = dlsym(RTLD_DEFAULT, "lua_gettop") != nullptr || dlsym(RTLD_DEFAULT, "lua_error") != nullptr;
  return has_rival ? dlmopen(LM_ID_BASE, file, flags | RTLD_DEEPBIND) : dlopen(file, flags);
}

void* find(void* library, const char* name) {
  void* const function = dlsym(library, name);
  if (function == nullptr) throw std::runtime_error(std::string(POLYMOTE_LUA_LIBRARY " lacks ") + name);
  return function;
}

bool bind_functions() {
  void* library = open_library(POLYMOTE_LUA_LIBRARY);
  if (library == nullptr) library = open_library(POLYMOTE_LUA_FOLDER "/" POLYMOTE_LUA_LIBRARY);
  if (library == nullptr) throw std::runtime_error(std::string(dlerror()) + "; install liblua5.4-0");
#define POLYMOTE_BIND(name) name = reinterpret_cast<decltype(name)>(find(library, #name));  // NOLINT(*-parentheses)
  POLYMOTE_LUA_FUNCTIONS(POLYMOTE_BIND)
#undef POLYMOTE_BIND
  return true;
}

}  // namespace

void open_runtime() { [[maybe_unused]] static const bool bound = bind_functions(); }

}  // namespace polymote::lua

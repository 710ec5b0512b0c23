#include "vm/runtime.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <typeinfo>

namespace polymote::lua {
namespace {

// Deep binding makes the library prefer its own symbols to the program's. It also hides the program's malloc from it,
// so it is used only where it is needed; and through dlmopen, because the sanitizers' dlopen refuses it.
void* open_shared_library(const char* file) {
  constexpr int flags = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
  const bool has_rival = dlsym(RTLD_DEFAULT, "lua_gettop") != nullptr || dlsym(RTLD_DEFAULT, "lua_error") != nullptr;
  return has_rival ? dlmopen(LM_ID_BASE, file, flags | RTLD_DEEPBIND) : dlopen(file, flags);
}

/// A function's type without its result, which a mangled name leaves out.
template <class Result, class... Parameters>
auto without_result(Result (*)(Parameters...)) -> void (*)(Parameters...);
template <class Result, class... Parameters>
auto without_result(Result (*)(Parameters..., ...)) -> void (*)(Parameters..., ...);

// In the Itanium C++ ABI, that type is named "PFv", its parameters and "E". A function's symbol ends with the same
// parameters.
template <class Function>
std::string symbol_of(const std::string& name) {
  if (POLYMOTE_LUA_HAS_C_NAMES) return name;
  const std::string type = typeid(decltype(without_result(Function()))).name();
  return "_Z" + std::to_string(name.size()) + name + type.substr(3, type.size() - 4);
}

template <class Function>
void bind_function(Function& function, void* library, const std::string& name) {
  const std::string symbol = symbol_of<Function>(name);
  function = reinterpret_cast<Function>(dlsym(library, symbol.c_str()));
  if (function == nullptr) {
    throw std::runtime_error(POLYMOTE_LUA_LIBRARY " lacks " + symbol + "; build Polymote against this system's Lua");
  }
}

bool bind_functions() {
  void* library = open_shared_library(POLYMOTE_LUA_LIBRARY);
  if (library == nullptr) library = open_shared_library(POLYMOTE_LUA_FOLDER "/" POLYMOTE_LUA_LIBRARY);
  if (library == nullptr) throw std::runtime_error(std::string(dlerror()) + "; install liblua5.4-0");
#define POLYMOTE_BIND(name) bind_function(name, library, #name);
  POLYMOTE_LUA_FUNCTIONS(POLYMOTE_BIND)
#undef POLYMOTE_BIND
  return true;
}

}  // namespace

void open_runtime() { [[maybe_unused]] static const bool bound = bind_functions(); }

}  // namespace polymote::lua

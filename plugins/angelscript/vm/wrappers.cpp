// Wrappers for functions that AngelScript's static library calls. The linker's --wrap sends each call here.
#include <locale>
#include <new>
#include <ostream>
#include <stdexcept>
#include <string>

#include "vm/compiler_trap.hpp"
#include "vm/limiter.hpp"
#include "vm/runtime.hpp"

namespace polymote::angelscript {

// CMakeLists.txt finds the symbols to wrap by this macro's name.
#define POLYMOTE_WRAP(symbol, Result, name, parameters)    \
  Result real_##name parameters __asm__("__real_" symbol); \
  Result wrap_##name parameters __asm__("__wrap_" symbol); \
  Result wrap_##name parameters

POLYMOTE_WRAP("__assert_fail", void, assert_fail,
              (const char* test, const char* file, unsigned line, const char* name)) {
  CompilerTrap::escape();
  real_assert_fail(test, file, line, name);
}

// Only the dictionary calls this. A copy of one makes a new one at each level of its recursion.
POLYMOTE_WRAP("asAllocMem", void*, allocate, (size_t size)) {
  if (!Limiter::running().check_stack()) throw std::bad_alloc();
  return real_allocate(size);
}

// A member with an initialiser is null until that has run, and the engine copies it without looking.
POLYMOTE_WRAP("_ZN11AngelScript24CallSystemFunctionNativeEPNS_10asCContextEPNS_17asCScriptFunctionEPvPjS4_RmS4_",
              asQWORD, call_native,
              (void* context, asIScriptFunction* function, void* object, asDWORD* arguments, void* result,
               asQWORD& more, void* other)) {
  asDWORD flags = 0;
  if (function->GetParamCount() == 1 && read<void*>(arguments) == nullptr &&
      function->GetParam(0, nullptr, &flags) >= 0 && (flags & asTM_INREF) != 0) {
    throw std::runtime_error("Null pointer access; look for a member that is used before its initialiser has run");
  }
  return real_call_native(context, function, object, arguments, result, more, other);
}

// For a length of -1, std::string::resize would fill 4 GiB before it could be stopped.
POLYMOTE_WRAP("_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE6resizeEmc", void, resize,
              (std::string & text, size_t size, char filler)) {
  if (size > size_t{1} << 30U) throw std::length_error("a string cannot be resized to more than 1 GiB");
  real_resize(text, size, filler);
}

// The string add-on writes numbers to new streams, which take a game's global locale: 0.5 could become "0,5".
POLYMOTE_WRAP("_ZNSo9_M_insertIdEERSoT_", std::ostream&, write_double, (std::ostream & out, double number)) {
  out.imbue(std::locale::classic());
  return real_write_double(out, number);
}

POLYMOTE_WRAP("_ZNSo9_M_insertIlEERSoT_", std::ostream&, write_signed, (std::ostream & out, long number)) {
  out.imbue(std::locale::classic());
  return real_write_signed(out, number);
}

POLYMOTE_WRAP("_ZNSo9_M_insertImEERSoT_", std::ostream&, write_unsigned, (std::ostream & out, unsigned long number)) {
  out.imbue(std::locale::classic());
  return real_write_unsigned(out, number);
}

}  // namespace polymote::angelscript

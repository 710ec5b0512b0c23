#include <dlfcn.h>

#include "python/scripts.hpp"

namespace polymote::test {
namespace {

void tell_leak_sanitizer(const char* function) {
  if (void* found = dlsym(RTLD_DEFAULT, function)) reinterpret_cast<void (*)()>(found)();
}

}  // namespace

void excuse_numpy_leaks(std::string_view script) {
  if (script.find("import numpy") == std::string_view::npos) return;
  // The collection empties the free lists, or NumPy would leak blocks that were allocated before this step.
  Playground playground(python_effect("import gc\ndef tick(e, dt):\n gc.collect()\n import numpy"));
  tell_leak_sanitizer("__lsan_disable");
  playground.step();
  tell_leak_sanitizer("__lsan_enable");
}

}  // namespace polymote::test

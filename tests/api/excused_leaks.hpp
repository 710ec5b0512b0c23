// For leaks that are a library's own.
#pragma once

#include <dlfcn.h>

namespace polymote::test {

/// While this lives, LeakSanitizer ignores what the thread allocates.
class ExcusedLeaks {
 public:
  ExcusedLeaks() { call("__lsan_disable"); }
  ExcusedLeaks(const ExcusedLeaks&) = delete;
  ExcusedLeaks& operator=(const ExcusedLeaks&) = delete;
  ~ExcusedLeaks() { call("__lsan_enable"); }

 private:
  static void call(const char* name) {
    if (void* const function = dlsym(RTLD_DEFAULT, name)) reinterpret_cast<void (*)()>(function)();
  }
};

}  // namespace polymote::test

// The calling thread's locale. Lua's text for a number, its order of strings and its letters all follow it.
#pragma once

#include <clocale>

namespace polymote::api {

/// The locale that a C program starts with.
inline locale_t c_locale() {
  static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);  // a constant of the C library
  return locale;
}

/// This thread has the locale for as long as this lives. Other threads keep theirs.
class ThreadLocale {
 public:
  explicit ThreadLocale(locale_t locale) : outer_(uselocale(locale)) {}
  ThreadLocale(const ThreadLocale&) = delete;
  ThreadLocale& operator=(const ThreadLocale&) = delete;
  ~ThreadLocale() { uselocale(outer_); }

  locale_t outer() const { return outer_; }

 private:
  locale_t outer_;
};

}  // namespace polymote::api

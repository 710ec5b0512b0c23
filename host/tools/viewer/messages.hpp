// Errors, warnings and passing notices, over the top of the picture.
#pragma once

#include <string>
#include <vector>

#include "common/diagnostic.hpp"
#include "gl/image.hpp"

namespace polymote::viewer {

class Messages {
 public:
  /// It stays for a few seconds, and a warning for longer.
  void tell(std::string notice);
  void warn(const Diagnostic& warning);

  /// `errors` stay for as long as they are given.
  void show(const std::vector<Diagnostic>& errors, render::Size picture);

 private:
  struct Notice {
    std::string text;
    bool warning = false;
    double until = 0;
  };

  void add(Notice notice);
  void quote(const std::vector<Diagnostic>& errors);
  float show_errors(const std::vector<Diagnostic>& errors, render::Size picture);

  std::vector<Notice> notices_;
  std::vector<std::string> details_;  // of the first errors: the source line and the stack
  std::string quoted_;                // which errors they are
  double quoted_at_ = 0;
  bool folded_ = false;
};

}  // namespace polymote::viewer

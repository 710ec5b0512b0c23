// Errors, warnings and passing notices, over the top of the picture.
#pragma once

#include <string>
#include <vector>

#include "common/diagnostic.hpp"
#include "tools/viewer/ui/theme.hpp"

namespace polymote::viewer {

class Messages {
 public:
  /// It stays for a few seconds, and a warning for longer.
  void notify(std::string notice);
  void warn(const Diagnostic& warning);
  /// Removes the warnings that were last given before this time. A load gives again those that still hold.
  void drop_warnings_before(double time);

  /// `errors` stay for as long as they are given.
  void show(const std::vector<Diagnostic>& errors, ImVec2 picture);

 private:
  struct Notice {
    std::string text;
    bool warning = false;
    double given_at = 0;
  };

  void add(Notice notice);
  float show_errors(const std::vector<Diagnostic>& errors, ImVec2 picture);

  std::vector<Notice> notices_;
  std::string shown_;  // which errors
  bool folded_ = false;
};

}  // namespace polymote::viewer

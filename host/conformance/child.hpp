// Runs a check in a child process, and keeps what it had to say even if it crashes or hangs.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "conformance/suite.hpp"

namespace polymote::conformance {

/// What a check writes down as it goes. It is plain data, since it lies in memory that the parent shares.
struct Journal {
  class Text {
   public:
    Text& operator=(std::string_view text) {
      length_ = text.copy(bytes_.data(), bytes_.size());
      return *this;
    }
    std::string text() const { return {bytes_.data(), std::min(length_, bytes_.size())}; }

   private:
    std::array<char, 2048> bytes_{};
    size_t length_ = 0;
  };

  Text activity;  // "loading sum.lua"
  Text script;
  Verdict verdict = Verdict::passed;
  Text expected;
  Text found;
  Text advice;
};

struct ChildRun {
  Journal journal;
  std::string mishap;  // how the process ended, if the work did not return
  std::string output;  // the start of its standard output and error
};

/// Throws Error if there can be no child.
ChildRun run_in_child(const std::function<void(Journal&)>& work, double time_limit);

}  // namespace polymote::conformance

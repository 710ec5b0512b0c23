// Runs a script's `step` in its interpreter and as a kernel on each back end, and compares the bits.
#pragma once

#include <optional>
#include <string>

#include "runtime/compiler/specialise.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {

/// Like the host, it keeps its graphs and its kernel for as long as they fit. So give it scripts of one file only.
class Comparison {
 public:
  explicit Comparison(TestContext& test) : test_(test) {}

  /// Fails the check at the first difference. Gives why, if there was nothing to compare.
  std::optional<std::string> run(Script& script);

 private:
  bool fits(const pm_compile& compile, std::vector<compiler::Bits>& uniforms);
  void specialised(const Script& script, const pm_compile& compile);

  TestContext& test_;
  compiler::Graphs graphs_;
  compiler::TypeFeedback feedback_;
  std::optional<compiler::SpecialisedFunction> specialised_;
};

}  // namespace polymote::conformance

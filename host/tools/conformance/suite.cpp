#include "tools/conformance/suite.hpp"

#include <fmt/core.h>

#include <vector>

#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/test_context.hpp"

namespace polymote::conformance {

std::span<const Check> all_checks() {
  static const std::vector<Check> checks = [] {
    std::vector<Check> all;
    for (const auto group :
         {plugin_checks, callback_checks, record_checks, function_checks, number_checks, error_checks, source_checks,
          isolation_checks, reload_checks, interrupt_checks, thread_checks, tier_checks}) {
      for (const Check& check : group()) all.push_back(check);
    }
    return all;
  }();
  return checks;
}

void run_check(const Check& check, const pm_plugin& plugin, const std::filesystem::path& scripts,
               const std::filesystem::path& scratch, const TestLog& log) {
  const auto conclude = [&](const TestAbort& abort) {
    log(Entry::expected, abort.expected);
    log(Entry::found, abort.found);
    log(Entry::advice, abort.advice);
    log(Entry::verdict, abort.verdict);
  };
  try {
    TestContext test(plugin, absolute(scripts), scratch, log);
    check.run(test);
  } catch (const TestAbort& abort) {
    return conclude(abort);
  } catch (const std::exception& fault) {
    return conclude({failed, "the check to finish", fmt::format("an exception ended it: {}", fault.what()), ""});
  }
  log(Entry::verdict, passed);
}

}  // namespace polymote::conformance

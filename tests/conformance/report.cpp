#include "conformance/report.hpp"

#include <nlohmann/json.hpp>

namespace polymote::test {

Report test_plugin(const std::string& language, Words options, const Launch& launch) {
  options.insert(options.begin(), {"plugins", "test", language, "--json"});
  const Outcome outcome = run_polymote(options, launch);
  EXPECT_EQ(outcome.err, "");
  const auto json = nlohmann::json::parse(outcome.out);
  Report report{outcome.status};
  const std::map<std::string, Words*> lists{
      {"passed", &report.passed}, {"failed", &report.failed}, {"skipped", &report.skipped}};
  for (const auto& check : json.at("checks")) {
    const std::string name = check.at("name");
    lists.at(check.at("verdict"))->push_back(name);
    for (const auto& member : check.items()) {
      if (!member.value().is_null()) report.checks[name][member.key()] = member.value();
    }
  }
  for (const auto& [verdict, list] : lists) EXPECT_EQ(json.at(verdict), list->size());
  EXPECT_EQ(report.status, report.failed.empty() ? 0 : 1);
  return report;
}

Report test_fault(const std::string& fault, Words options) {
  options.insert(options.end(), {"--plugin-path", FAULTY_FOLDER, "--scripts", lua_scripts});
  return test_plugin("faulty", options, {.environment = {{"FAULT", fault}}});
}

Words only(const Words& checks) {
  Words options;
  for (const std::string& check : checks) options.insert(options.end(), {"--check", check});
  return options;
}

}  // namespace polymote::test

// Checks of the plugin's tables, and of the ABI's rules for growth.
#include <fmt/format.h>

#include "common/text/text.hpp"
#include "tools/conformance/checks/groups.hpp"
#include "tools/conformance/script.hpp"

namespace polymote::conformance {
namespace {

void names(TestContext& test) {
  for (const std::string name : {test.plugin().language, test.plugin().file_extension}) {
    if (name != lower_case(name)) fail(fmt::format("'{}'", lower_case(name)), fmt::format("'{}'", name));
  }
  if (*test.plugin().runtime == '\0') fail("the runtime's name and version", "it is empty");
}

void engines(TestContext& test) {
  auto first = test.start_engine();
  auto second = test.start_engine();
  test.begin("destroying the first of two engines");
  first.reset();
  test.begin("destroying the second of two engines");
  second.reset();
  test.engine();
}

void missing_file(TestContext& test) {
  Script script(test, test.scratch() / fmt::format("absent{}", test.plugin().file_extension));
  if (script.try_load()) fail("an error, since " + script.name() + " does not exist", "it loaded");
  if (script.error().message.empty())
    fail("a message that says why " + script.name() + " cannot be read", "it is empty");
}

void extensions(TestContext& test) {
  Script script(test, test.script("assign"));
  for (const char* id : {"unheard-of/1", "compile/draft-1000", "compile", ""}) {
    const bool from_script = script.extension(id) != nullptr;
    test.begin("calling `extension` of the engine");
    if (from_script || test.engine().extension(id) != nullptr) {
      fail(fmt::format("NULL for the extension '{}'", id), from_script ? "the script has one" : "the engine has one");
    }
  }
}

void newer_host(TestContext& test) {
  Script script(test, test.script("calls"), {.newer_host = true});
  Cells cells(script.environment, {1});
  script.step(cells);
  cells.expect("v", {probe_of(1.0)});
}

}  // namespace

std::vector<Check> plugin_checks() {
  return {
      {"plugin.names", "Give the language and the file extension in lower case, and name the runtime.", names},
      {"plugin.engines", "Let `start` be called again, both while an engine lives and after the last is destroyed.",
       engines},
      {"plugin.missing_file", "When a script cannot be read, report why and return NULL from `load`.", missing_file},
      {"plugin.extensions", "Compare the whole of an extension's id, and return NULL for any that you do not know.",
       extensions},
      {"plugin.newer_host", "Accept a struct whose `size` is more than you know, and ignore the rest of it.",
       newer_host},
  };
}

}  // namespace polymote::conformance

#include "tools/conformance/child.hpp"

namespace polymote::conformance {

ChildRun run_in_child(const std::function<void(Journal&)>& work, double time_limit) {
  const auto journal = share_with_children<Journal>();
  ChildProcess child([&] { work(*journal); });
  std::string mishap = child.call(time_limit);
  return {*journal, std::move(mishap), child.output()};
}

}  // namespace polymote::conformance

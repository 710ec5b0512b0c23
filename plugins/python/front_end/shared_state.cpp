#include "front_end/shared_state.hpp"

#include "interpreter/interpreter.hpp"

namespace polymote::python {
namespace {

std::atomic<uint64_t> runs_reaching_shared_modules = 0;
std::atomic<uint64_t> runs_reaching_other_scripts = 0;

}  // namespace

void SharedState::note_run() const {
  if ((reach_ & shared_modules) != 0) ++runs_reaching_shared_modules;
  if ((reach_ & other_scripts) != 0) ++runs_reaching_other_scripts;
}

uint64_t SharedState::changes() {
  const uint32_t reach = reach_;
  if (reach == 0) return runs_reaching_other_scripts;
  // Nothing counts the runs of a thread, or of the embedding program's own Python code.
  if ((reach & threads) != 0 || !owns_interpreter()) ++assumed_changes_;
  return runs_reaching_other_scripts + runs_reaching_shared_modules + assumed_changes_;
}

}  // namespace polymote::python

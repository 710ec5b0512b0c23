// Runs `init` or `update`, and the host's stages round it, over rows: compiled where it can, and with the same
// results as if the interpreter had taken every row in order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "particles/specialiser.hpp"

namespace polymote {

class Executor {
 public:
  /// `script` may be null, or lack the callback.
  Executor(EmitterPlan& plan, HostPasses& host, Columns& particles, Script* script, Hook hook);

  /// `slots` has the host's uniforms. Gives whether any row is left flagged as dead or lost. Throws Error.
  bool run(Phase phase, Rows rows, std::span<const kernel::Bits, slot::count> slots);

  /// Nothing if the script lacks the callback.
  std::optional<CallbackStatus> status();
  std::string dump_ir();

 private:
  Specialisation* kernels();
  size_t first_bail(Specialisation& kernels, Rows rows);
  void find_last_writers(Specialisation& kernels, Rows rows);
  void run_compiled(Specialisation& kernels, Rows rows);
  void run_and_replay(const Pass& pass, Rows rows);
  void replay(size_t row);
  kernel::Reason commonest_cause(Specialisation& kernels, Rows rows);
  void interpret(Rows rows);
  void interpret_batch(Rows rows);

  Runtime& runtime_;
  HostPasses& host_;
  Columns& particles_;
  Script* script_;
  Hook hook_;
  std::optional<Specialiser> specialiser_;
  bool reads_ages_ = false;
  uint64_t replayed_ = 0;

  // For the run in hand.
  Phase phase_ = Phase::init;
  uint8_t raised_ = 0;
  Uniforms host_uniforms_;
  Uniforms script_uniforms_;
  std::vector<size_t> last_writers_;
};

}  // namespace polymote

// Runs a particle callback over rows, with the built-in work before and after it. It uses compiled code where it can,
// replays in the interpreter the rows that bail out, and gives the same results as interpreting every row in order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/sim/compile/specialiser.hpp"
#include "runtime/sim/particle_simulator.hpp"

namespace polymote {

class Executor {
 public:
  /// The script may lack the callback.
  Executor(const EmitterContext& context, ParticleBuffer& particles, Hook hook);

  /// Gives the flags that rows may be left with: dead, lost and touched. Throws Error.
  uint8_t run(Phase phase, Rows rows, const Slots& slots);

  /// Compiles whatever `run` may need, replays included. Throws Error.
  void compile_ahead(Phase phase);

  /// Nothing if the script lacks the callback.
  std::optional<CallbackStatus> status();
  std::string dump_ir();

 private:
  Specialisation* kernels() { return specialiser_->current(script_uniforms_); }
  size_t first_bail(Specialisation& kernels, Rows rows);
  void find_writers(Specialisation& kernels, Rows rows, bool last, std::vector<size_t>& writers);
  /// These two stop early if an interpreted row invalidates the kernel, and give the row after that one.
  std::optional<size_t> run_compiled(Specialisation& kernels, Rows rows);
  std::optional<size_t> run_slice(Specialisation& kernels, Rows rows);
  bool guards_still_hold(const Specialisation& running);
  void run_with_last_writers(Specialisation& kernels, Rows rows);
  void run_and_replay(Specialisation& kernels, Rows rows);
  uint8_t run_and_call(const CompiledKernel& kernel, CallSites& calls, Rows rows);
  void replay(size_t row);
  Reason commonest_cause(Specialisation& kernels, Rows rows);
  void interpret(Rows rows);
  void interpret_batch(Rows rows);
  void finish_interpreted(Rows rows, std::span<const uint8_t> alive);

  Runtime& runtime_;
  BuiltinKernels& builtin_;
  ParticleBuffer& particles_;
  Script* script_;
  EventQueue& queue_;
  Hook hook_;
  std::optional<Specialiser> specialiser_;
  Builtin before_ = Builtin::before_callback;
  uint64_t replayed_ = 0;

  // State of the current `run`.
  Phase phase_ = Phase::init;
  uint8_t raised_ = 0;
  Uniforms host_uniforms_;
  Uniforms script_uniforms_;
  Uniforms earlier_uniforms_;
  std::vector<size_t> first_writers_;
  std::vector<size_t> last_writers_;
};

}  // namespace polymote

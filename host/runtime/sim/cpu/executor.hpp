// Runs a particle's callback, and the host's stages round it, over rows: compiled where it can, and with the same
// results as if the interpreter had taken every row in order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/sim/events/event_queue.hpp"
#include "runtime/sim/specialiser.hpp"

namespace polymote {

/// What all of an emitter's executors work with.
struct ExecutorContext {
  CompiledEmitter& compiled;
  BuiltinKernels& builtin;
  Script* script;  // null if there is none
  EventQueue& queue;
};

class Executor {
 public:
  /// The script may lack the callback.
  Executor(const ExecutorContext& executor_context, ParticleBuffer& particles, Hook hook);

  /// Gives the flags that rows may be left with: dead, lost and touched. Throws Error.
  uint8_t run(Phase phase, Rows rows, const Slots& slots);

  /// Compiles whatever `run` may need, replays included. Throws Error.
  void compile_ahead(Phase phase);

  /// Nothing if the script lacks the callback.
  std::optional<CallbackStatus> status();
  std::string dump_ir();

 private:
  Specialisation* kernels();
  size_t first_bail(Specialisation& kernels, Rows rows);
  void find_writers(Specialisation& kernels, Rows rows, bool last, std::vector<size_t>& writers);
  /// These two stop if a row changes what the kernel reads, and give the row after that one.
  std::optional<size_t> run_compiled(Specialisation& kernels, Rows rows);
  std::optional<size_t> run_stretch(Specialisation& kernels, Rows rows);
  bool still_fits(const Specialisation& running);
  void run_with_last_writers(Specialisation& kernels, Rows rows);
  void run_and_replay(Specialisation& kernels, Rows rows);
  uint8_t run_and_call(const CompiledKernel& pass, CallSites& calls, Rows rows);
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
  bool reads_ages_ = false;
  uint64_t replayed_ = 0;

  // For the run in hand.
  Phase phase_ = Phase::init;
  uint8_t raised_ = 0;
  Uniforms host_uniforms_;
  Uniforms script_uniforms_;
  Uniforms earlier_uniforms_;
  std::vector<size_t> first_writers_;
  std::vector<size_t> last_writers_;
};

}  // namespace polymote

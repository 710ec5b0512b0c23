// Tiering for one instance's callback: checks the guards, then reuses a kernel, recompiles, or deoptimises to the
// interpreter.
#pragma once

#include <memory>
#include <optional>

#include "runtime/script/script.hpp"
#include "runtime/sim/compile/compiled_emitter.hpp"

namespace polymote {

class Specialiser {
 public:
  Specialiser(CompiledEmitter& compiled, BuiltinKernels& builtin, Script& script, Hook hook);

  /// The kernels for the script as it is now, with the script's slots of `uniforms` filled; or null if the callback is
  /// to be interpreted. `init` and `update` throw Error instead if a compiled tier was asked for by name.
  Specialisation* current(Uniforms& uniforms);

  /// These two are valid only after `current` has given kernels.
  const std::shared_ptr<Specialisation>& held() const { return current_; }
  std::string dump_ir() const;

  /// Whether the current kernel and its replays must take their rows in order.
  bool ordered() const { return current_->specialised().ordered; }
  /// Whether the first row to write each scratch variable must run in the interpreter, as well as the last.
  bool needs_first_writers() const { return !current_->specialised().guards.overwrites_only_scalars(scratch_); }

  /// Records a step's calls and replays. True if replays have been so frequent for so long that the caller should
  /// `deoptimise`.
  bool record(size_t calls, size_t replays);
  /// Falls back to the interpreter for some steps.
  void deoptimise(Reason reason);

  Tier tier() const;
  const std::optional<Reason>& reason() const { return reason_; }

 private:
  bool wants_lint() const {
    return !compiled_.moves_linted && hook_ == Hook::update && builtin_.builder().variant().integrate;
  }
  void lint_uncompiled();
  compiler::SpecialisedFunction evaluate();
  void refresh(Uniforms& uniforms, uint64_t epoch);
  bool fits(const Specialisation& candidate, Uniforms& uniforms);
  std::shared_ptr<Specialisation> specialise();
  void stay_interpreted(Reason reason);

  CompiledEmitter& compiled_;
  BuiltinKernels& builtin_;
  Script& script_;
  Hook hook_;
  bool compiles_;
  bool must_compile_;  // its tier was asked for by name

  std::shared_ptr<Specialisation> current_;
  uint64_t epoch_ = 0;  // the script's epoch when the guards of `current_` last held
  compiler::Guards::Scratch scratch_;
  std::optional<Reason> reason_;

  size_t recompile_budget_;  // for recompiling
  size_t bad_steps_ = 0;
  size_t deoptimised_steps_ = 0;
};

}  // namespace polymote

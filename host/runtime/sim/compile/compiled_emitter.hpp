// What all instances of one emitter share: its plugin, and its kernels, which are compiled on first use.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "runtime/script/environment.hpp"
#include "runtime/script/runtime.hpp"
#include "runtime/sim/compile/compiled_kernel.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"

namespace polymote {

class CompiledEmitter;

/// The Builtin kernels of one Variant of an emitter.
class BuiltinKernels {
 public:
  BuiltinKernels(CompiledEmitter& compiled, Variant variant);

  const KernelBuilder& builder() const { return builder_; }
  GpuLayout gpu_layout() const;
  CompiledKernel compile(compiler::Program program) const;

  /// Compiles the kernel on first use.
  const CompiledKernel& get(Builtin which, Phase phase = Phase::update);

 private:
  CompiledEmitter& compiled_;
  KernelBuilder builder_;
  std::array<std::array<std::unique_ptr<CompiledKernel>, phase_count>, builtin_count> kernels_;
};

/// A callback's kernels for one shape of the script's state, or the reason why it has none.
class Specialisation {
 public:
  Specialisation(BuiltinKernels& builtin, compiler::SpecialisedFunction specialised,
                 const SubEmitterTable& sub_emitters);

  const BuiltinKernels& builtin() const { return builtin_; }
  const compiler::SpecialisedFunction& specialised() const { return specialised_; }
  CallSites& calls() { return calls_; }
  /// Whether the script has a loop that was not unrolled.
  bool loops() const { return loops_; }

  const CompiledKernel& fused(Phase phase);
  /// Raises a flag in the rows that will bail.
  const CompiledKernel& bail_probe(Phase phase);
  /// Each probe covers up to eight of the function's scratch masks, and raises a flag bit for each.
  const std::vector<CompiledKernel>& scratch_probes(Phase phase);

 private:
  struct Kernels {
    std::optional<CompiledKernel> fused;
    std::optional<CompiledKernel> bail_probe;
    std::vector<CompiledKernel> scratch_probes;
  };

  BuiltinKernels& builtin_;
  compiler::SpecialisedFunction specialised_;
  CallSites calls_;
  bool loops_ = false;
  std::array<Kernels, phase_count> kernels_;
};

class CompiledEmitter {
 public:
  /// Throws Error.
  CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files,
                  const EffectDescription& effect_description, const EmitterDescription& emitter, Tier requested_tier);

  BuiltinKernels& builtin_kernels(Variant variant);

  /// Reports a diagnostic, with its source line.
  void report(Diagnostic diagnostic) const { runtime.options.report(files->quoted(std::move(diagnostic))); }
  /// Reports a note, unless an instance has given the same one already.
  void note(Location where, std::string message);

  Runtime& runtime;
  const std::shared_ptr<FileSystem> files;
  const EffectDescription& effect;
  const EmitterDescription& description;
  const Tier tier;  // as it was asked for
  const codegen::Backend backend;
  const std::shared_ptr<Gpu> gpu;  // null on the other tiers
  Plugin* const plugin;            // null without a script

  const SubEmitterTable sub_emitters;

  compiler::Graphs graphs;
  compiler::TypeFeedback feedback;
  std::array<std::vector<std::shared_ptr<Specialisation>>, hook_names.size()> specialisations;  // newest first

  // Only the first instance runs the linter.
  bool script_linted = false;
  bool moves_linted = false;

 private:
  std::list<BuiltinKernels> variants_;
  std::set<std::string> notes_;
};

}  // namespace polymote

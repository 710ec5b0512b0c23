// What all instances of one emitter share: its plugin, and its kernels, which are compiled when first wanted.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "runtime/script/environment.hpp"
#include "runtime/script/runtime.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/kernels/compiled_kernel.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"

namespace polymote {

class CompiledEmitter;

/// The host's stages for one variant.
class BuiltinKernels {
 public:
  BuiltinKernels(CompiledEmitter& compiled, Variant variant);

  const KernelBuilder& builder() const { return builder_; }
  GpuLayout gpu_layout() const;
  CompiledKernel compile(compiler::Program program) const;

  const CompiledKernel& start_values();
  const CompiledKernel& place_in_world();
  const CompiledKernel& place_at_parent();
  const CompiledKernel& save_previous();
  const CompiledKernel& wrap_angles();
  const CompiledKernel& contact(ContactPass pass);
  const CompiledKernel& alone(Phase phase);  // where the script has no callback
  const CompiledKernel& before(Phase phase, bool with_ages);
  const CompiledKernel& after(Phase phase);

 private:
  using ByPhase = std::array<std::optional<CompiledKernel>, phase_count>;

  template <class Write>
  const CompiledKernel& cached(std::optional<CompiledKernel>& pass, Write write) const;

  CompiledEmitter& compiled_;
  KernelBuilder builder_;
  std::optional<CompiledKernel> start_values_;
  std::optional<CompiledKernel> place_in_world_;
  std::optional<CompiledKernel> place_at_parent_;
  std::optional<CompiledKernel> save_previous_;
  std::optional<CompiledKernel> wrap_angles_;
  std::array<std::optional<CompiledKernel>, contact_pass_count> contact_;
  ByPhase alone_;
  std::array<ByPhase, 2> before_;
  ByPhase after_;
};

/// A callback compiled for one shape of the script's state, or the finding that it cannot be.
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
  /// Each raises a flag bit for each of up to eight of the trace's scratch masks.
  const std::vector<CompiledKernel>& scratch_probes(Phase phase);

 private:
  struct Passes {
    std::optional<CompiledKernel> fused;
    std::optional<CompiledKernel> bail_probe;
    std::vector<CompiledKernel> scratch_probes;
  };

  BuiltinKernels& builtin_;
  compiler::SpecialisedFunction specialised_;
  CallSites calls_;
  bool loops_ = false;
  std::array<Passes, phase_count> passes_;
};

class CompiledEmitter {
 public:
  /// Throws Error.
  CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files, const EffectDescription& whole,
                  const EmitterDescription& emitter, Tier asked);

  BuiltinKernels& passes(Variant variant);

  /// Sends a diagnostic about it, with the source line.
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

  // Warnings are for the first instance to give.
  bool script_linted = false;
  bool moves_linted = false;

 private:
  std::list<BuiltinKernels> passes_;
  std::set<std::string> notes_;
};

}  // namespace polymote

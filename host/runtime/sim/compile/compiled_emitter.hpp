// What all instances of one emitter share: the pool of their rows, the plugin, and the kernels, which are compiled on
// first use.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "runtime/core/block_pool.hpp"
#include "runtime/core/once.hpp"
#include "runtime/script/environment.hpp"
#include "runtime/script/host_functions.hpp"
#include "runtime/script/runtime.hpp"
#include "runtime/sim/compile/compiled_kernel.hpp"
#include "runtime/sim/events/call_sites.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"

namespace polymote {

class CompiledEmitter;
class StateProgram;
struct KnownShapes;

/// The layouts of the buffers that an emitter of one Variant has.
struct RowLayouts {
  explicit RowLayouts(const KernelBuilder& builder);

  /// Gives live rows the columns of their parents, unless they have them.
  void add_parents_to(ParticleBuffer& particles) const {
    if (!particles.has(internal::from)) particles.set_layout(live_with(true, particles.has(internal::axes)));
  }
  /// The same for `axes`. The emitter must be one that `has_axes`.
  void add_axes_to(ParticleBuffer& particles) const {
    if (!particles.has(internal::axes)) particles.set_layout(live_with(particles.has(internal::from), true));
  }
  const ColumnLayout& live_with(bool parents, bool axes) const {
    if (axes && turned) return (*turned)[parents ? 1 : 0];
    return parents ? live_with_parents : live;
  }

  ColumnLayout fields;  // with no internal columns
  ColumnLayout parent;  // with what else a particle passes on to its children
  ColumnLayout live;
  ColumnLayout live_with_parents;  // once the emitter has had children
  ColumnLayout contacts;           // the two buffers of Collisions
  ColumnLayout hits;
  ColumnLayout dead;                                          // for `on_death`
  std::unique_ptr<const std::array<ColumnLayout, 2>> turned;  // the two live ones, once a particle has been born turned
};

/// The Builtin kernels of one Variant of an emitter. Any thread may use it.
class BuiltinKernels {
 public:
  BuiltinKernels(CompiledEmitter& compiled, Variant variant);

  const KernelBuilder& builder() const { return builder_; }
  const RowLayouts& layouts() const { return layouts_; }
  GpuLayout gpu_layout() const;

  /// Compiles the kernel on first use.
  const CompiledKernel& get(Builtin which, Phase phase = Phase::update) {
    return get(kernels_[static_cast<size_t>(which)][static_cast<size_t>(phase)],
               [=, this] { return builder_.builtin(which, phase); });
  }
  /// The same for any kernel of this variant, which is kept in `place`.
  template <class Build>
  const CompiledKernel& get(Once<CompiledKernel>& place, const Build& build) {
    return place.get(compiling, [&] { return compile(build()); });
  }
  /// During a step, only a holder of `compiling` or the calling thread may call it.
  CompiledKernel compile(compiler::Program program) const;

  std::mutex& compiling;
  const size_t index;  // of the variant

 private:
  CompiledEmitter& compiled_;
  KernelBuilder builder_;
  RowLayouts layouts_;
  std::array<std::array<Once<CompiledKernel>, phase_count>, builtin_count> kernels_;
};

/// Which of a callback's kernels is meant.
struct KernelChoice {
  BuiltinKernels& builtin;
  Phase phase;
  PositionView positions = PositionView::stored;
  bool may_expire = true;  // as in ScriptCode
};

/// A callback's kernels for one shape of the script's state, or the reason why it has none. Any thread may use it.
class Specialisation {
 public:
  Specialisation(compiler::SpecialisedFunction specialised, const SubEmitterTable& sub_emitters, compiler::Type real);

  const compiler::SpecialisedFunction& specialised() const { return specialised_; }
  const CallSites& calls() const { return calls_; }
  /// Whether the script has a loop that was not unrolled.
  bool loops() const { return loops_; }
  /// Whether it calls `fx.to_world` or `fx.from_world`.
  bool reads_frame() const { return reads_frame_; }

  const CompiledKernel& fused(const KernelChoice& choice) {
    Kernels& kernels = kernels_for(choice);
    return choice.builtin.get(choice.may_expire ? kernels.fused : kernels.fused_without_expiry, [&] {
      const ScriptCode script{specialised_, choice.positions, choice.may_expire};
      return choice.builtin.builder().fused(choice.phase, &script, &calls_);
    });
  }
  /// Raises a flag in the rows that will bail.
  const CompiledKernel& bail_probe(const KernelChoice& choice);
  /// Each probe covers up to eight of the function's scratch masks, and raises a flag bit for each.
  const std::vector<CompiledKernel>& scratch_probes(const KernelChoice& choice);

 private:
  struct Kernels {
    Once<CompiledKernel> fused;
    Once<CompiledKernel> fused_without_expiry;
    Once<CompiledKernel> bail_probe;
    Once<std::vector<CompiledKernel>> scratch_probes;
  };
  using OfVariant = std::array<std::array<Kernels, phase_count>, 3>;  // by PositionView

  Kernels& kernels_for(const KernelChoice& choice) {
    OfVariant& all = kernels_[choice.builtin.index].get(choice.builtin.compiling, [] { return OfVariant{}; });
    return all[static_cast<size_t>(choice.positions)][static_cast<size_t>(choice.phase)];
  }

  compiler::SpecialisedFunction specialised_;
  CallSites calls_;
  bool loops_ = false;
  bool reads_frame_ = false;
  std::array<Once<OfVariant>, Variant::count> kernels_;
};

/// The kernel of a particle's callback, as text. `uniforms` names the script's, by slot.
std::string dump_ir(Specialisation& kernels, BuiltinKernels& builtin, Hook hook, std::vector<std::string> uniforms);

class CompiledEmitter {
 public:
  /// Throws Error.
  CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files,
                  const EffectDescription& effect_description, const EmitterDescription& emitter, Tier requested_tier,
                  bool wide = false);
  CompiledEmitter(const CompiledEmitter&) = delete;
  CompiledEmitter& operator=(const CompiledEmitter&) = delete;
  ~CompiledEmitter();

  /// The same emitter with `wide_positions`, for instances that start far away, or this one if that would not help.
  /// It is made on first use.
  CompiledEmitter& for_far_away();
  /// Calls `visit` with this one, and then with the one for far away if that has been made.
  template <class Visit>
  void for_each_version(Visit visit) {
    visit(*this);
    if (wide_) visit(*wide_);
  }

  BuiltinKernels& builtin_kernels(Variant variant);
  /// Of the callbacks that are compiled.
  Tier compiled_tier() const;
  /// For the variants that do not store all fields.
  FieldUse fields_in_use() const;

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
  const std::shared_ptr<Gpu> gpu;   // null on the other tiers
  Plugin* const plugin;             // null without a script
  const std::string_view language;  // empty without one
  const bool wide_positions;        // the script sees positions as float64

  const SubEmitterTable sub_emitters;
  const CallScope scope{effect, description, first_data_slot(description), first_neighbour_slot(description),
                        wide_positions};
  const size_t host_slots = host_slot_count(effect, description);
  std::shared_ptr<const FunctionTable> functions = runtime.functions;  // it may be replaced until the first instance

  /// It keeps little spare, since a game has hundreds of emitters.
  BlockPool rows{{.reserve = size_t{32} << 10U, .most = size_t{256} << 10U}};
  std::vector<compiler::Bits> setup_scratch;  // for StateProgram::run

  compiler::Graphs graphs;
  compiler::TypeFeedback feedback;
  std::array<std::shared_ptr<KnownShapes>, hook_names.size()> shapes;  // the first Specialiser makes each

  // Only the first instance runs the linter.
  bool script_linted = false;
  bool moves_linted = false;
  mutable bool on_stop_linted = false;
  std::atomic<bool> warned_of_fraction = false;  // in a count of `fx.emit`

  /// Why the plugin does not take the script's `on_stop` for the callback. The first ScriptState finds that out.
  mutable std::optional<Diagnostic> on_stop_refusal;

  // The first instance's EmitterScript sets one of these: the script as a state block, or why it cannot be one.
  std::unique_ptr<StateProgram> state_program;
  std::optional<Reason> state_refusal;

 private:
  std::array<std::unique_ptr<BuiltinKernels>, Variant::count> variants_;
  std::shared_ptr<std::set<std::string>> notes_ = std::make_shared<std::set<std::string>>();  // with `wide_`
  std::unique_ptr<CompiledEmitter> wide_;
};

}  // namespace polymote

// What all instances of one emitter share: its plugin, and its kernels, which are compiled when first wanted.
#pragma once

#include <array>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "particles/call_sites.hpp"
#include "particles/environment.hpp"
#include "particles/pass.hpp"
#include "particles/runtime.hpp"
#include "particles/stages.hpp"
#include "particles/tier.hpp"

namespace polymote {

class EmitterPlan;

/// The host's stages for one variant.
class HostPasses {
 public:
  HostPasses(EmitterPlan& plan, Variant variant);

  const Stages& stages() const { return stages_; }
  GpuLayout gpu_layout() const;
  Pass compile(kernel::Program program) const;

  const Pass& start_values();
  const Pass& place_in_world();
  const Pass& place_at_parent();
  const Pass& remember();
  const Pass& wrap_angles();
  const Pass& contact(ContactPass pass);
  const Pass& alone(Phase phase);  // where the script has no callback
  const Pass& before(Phase phase, bool with_ages);
  const Pass& after(Phase phase);

 private:
  using ByPhase = std::array<std::optional<Pass>, phase_count>;

  template <class Write>
  const Pass& cached(std::optional<Pass>& pass, Write write) const;

  EmitterPlan& plan_;
  Stages stages_;
  std::optional<Pass> start_values_;
  std::optional<Pass> place_in_world_;
  std::optional<Pass> place_at_parent_;
  std::optional<Pass> remember_;
  std::optional<Pass> wrap_angles_;
  std::array<std::optional<Pass>, contact_pass_count> contact_;
  ByPhase alone_;
  std::array<ByPhase, 2> before_;
  ByPhase after_;
};

/// A callback compiled for one shape of the script's state, or the finding that it cannot be.
class Specialisation {
 public:
  Specialisation(HostPasses& host, kernel::Trace trace, const Routes& routes);

  const HostPasses& host() const { return host_; }
  const kernel::Trace& trace() const { return trace_; }
  CallSites& calls() { return calls_; }
  /// Whether the script has a loop that was not unrolled.
  bool loops() const { return loops_; }

  const Pass& fused(Phase phase);
  /// Raises a flag in the rows that will bail.
  const Pass& bail_probe(Phase phase);
  /// Each raises a flag bit for each of up to eight of the trace's scratch masks.
  const std::vector<Pass>& scratch_probes(Phase phase);

 private:
  struct Passes {
    std::optional<Pass> fused;
    std::optional<Pass> bail_probe;
    std::vector<Pass> scratch_probes;
  };

  HostPasses& host_;
  kernel::Trace trace_;
  CallSites calls_;
  bool loops_ = false;
  std::array<Passes, phase_count> passes_;
};

class EmitterPlan {
 public:
  /// Throws Error.
  EmitterPlan(Runtime& host, const EffectDescription& whole, const EmitterDescription& emitter, Tier asked);

  HostPasses& passes(Variant variant);

  /// Reports a note, unless an instance has given the same one already.
  void note(Location where, std::string message);

  Runtime& runtime;
  const EffectDescription& effect;
  const EmitterDescription& description;
  const Tier tier;  // as it was asked for
  const backends::Backend backend;
  const std::shared_ptr<Gpu> gpu;  // null on the other tiers
  Plugin* const plugin;            // null without a script

  const Routes routes;

  kernel::Graphs graphs;
  kernel::Volatility volatility;
  std::array<std::vector<std::shared_ptr<Specialisation>>, hook_names.size()> specialisations;  // newest first

  // Warnings are for the first instance to give.
  bool script_reviewed = false;
  bool moves_reviewed = false;

 private:
  std::list<HostPasses> passes_;
  std::set<std::string> notes_;
};

}  // namespace polymote

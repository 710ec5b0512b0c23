#include "particles/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "base/text.hpp"
#include "particles/script.hpp"

namespace polymote {
namespace {

using backends::Backend;

Backend backend_for(Tier tier, const EffectDescription& effect) {
  if (tier == Tier::vector) return Backend::vector;
  if (backends::jit_available()) return Backend::jit;
  if (tier != Tier::jit) return Backend::vector;
  throw Error({effect.file.string()},
              "the jit tier needs AVX2, FMA and executable memory, and this machine lacks one; use --tier vector");
}

std::shared_ptr<Gpu> gpu_for(Runtime& runtime, const EmitterDescription& emitter) {
  try {
    if (!runtime.options.open_gpu) throw Error({}, "nothing here has an OpenGL context for it");
    if (!runtime.gpu || !runtime.gpu->is_current()) runtime.gpu = runtime.options.open_gpu();
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
  return runtime.gpu;
}

}  // namespace

HostPasses::HostPasses(EmitterPlan& plan, Variant variant)
    : plan_(plan),
      stages_(plan.description, variant, plan.effect.precision, plan.gpu ? kernel::Target::gpu : kernel::Target::cpu) {}

GpuLayout HostPasses::gpu_layout() const {
  return {field::first_attribute + plan_.description.attributes.size(), stages_.variant().remembers};
}

Pass HostPasses::compile(kernel::Program program) const {
  if (!plan_.gpu) return {std::move(program), plan_.runtime.kernels, plan_.backend};
  auto shader = plan_.gpu->translate(program.kernel, gpu_layout(), stages_.column_names());
  return {std::move(program), std::move(shader)};
}

template <class Write>
const Pass& HostPasses::cached(std::optional<Pass>& pass, Write write) const {
  if (!pass) pass = compile(write());
  return *pass;
}

const Pass& HostPasses::start_values() {
  return cached(start_values_, [&] { return stages_.start_values(); });
}

const Pass& HostPasses::place_in_world() {
  return cached(place_in_world_, [&] { return stages_.place_in_world(); });
}

const Pass& HostPasses::place_at_parent() {
  return cached(place_at_parent_, [&] { return stages_.place_at_parent(); });
}

const Pass& HostPasses::remember() {
  return cached(remember_, [&] { return stages_.remember(); });
}

const Pass& HostPasses::wrap_angles() {
  return cached(wrap_angles_, [&] { return stages_.wrap_angles(); });
}

const Pass& HostPasses::contact(ContactPass pass) {
  return cached(contact_[static_cast<size_t>(pass)], [&] { return stages_.contact(pass); });
}

const Pass& HostPasses::alone(Phase phase) {
  return cached(alone_[static_cast<size_t>(phase)], [&] { return stages_.fused(phase, nullptr); });
}

const Pass& HostPasses::before(Phase phase, bool with_ages) {
  return cached(before_[with_ages ? 1 : 0][static_cast<size_t>(phase)],
                [&] { return stages_.before(phase, with_ages); });
}

const Pass& HostPasses::after(Phase phase) {
  return cached(after_[static_cast<size_t>(phase)], [&] { return stages_.after(phase); });
}

Specialisation::Specialisation(HostPasses& host, kernel::Trace trace, const Routes& routes)
    : host_(host), trace_(std::move(trace)), calls_(trace_, routes, host.stages().real()) {
  for (kernel::Id id = 0; id < trace_.code.size() && !loops_; ++id) loops_ = trace_.code[id].op == kernel::Op::loop;
}

const Pass& Specialisation::fused(Phase phase) {
  std::optional<Pass>& pass = passes_[static_cast<size_t>(phase)].fused;
  if (!pass) pass = host_.compile(host_.stages().fused(phase, &trace_, &calls_));
  return *pass;
}

const Pass& Specialisation::bail_probe(Phase phase) {
  std::optional<Pass>& pass = passes_[static_cast<size_t>(phase)].bail_probe;
  if (!pass) pass = host_.compile(host_.stages().probe(phase, trace_, std::array{trace_.bail}));
  return *pass;
}

const std::vector<Pass>& Specialisation::scratch_probes(Phase phase) {
  std::vector<Pass>& probes = passes_[static_cast<size_t>(phase)].scratch_probes;
  const std::span<const kernel::Id> masks = trace_.scratch;
  for (size_t first = probes.size() * CHAR_BIT; first < masks.size(); first += CHAR_BIT) {
    const auto some = masks.subspan(first, std::min<size_t>(CHAR_BIT, masks.size() - first));
    probes.push_back(host_.compile(host_.stages().probe(phase, trace_, some)));
  }
  return probes;
}

EmitterPlan::EmitterPlan(Runtime& host, const EffectDescription& whole, const EmitterDescription& emitter, Tier asked)
    : runtime(host),
      effect(whole),
      description(emitter),
      tier(asked),
      backend(backend_for(asked, whole)),
      gpu(asked == Tier::gpu ? gpu_for(host, emitter) : nullptr),
      plugin(emitter.script.empty() ? nullptr : &plugin_for(host, emitter.script, emitter.script_where)),
      routes(whole, emitter) {}

HostPasses& EmitterPlan::passes(Variant variant) {
  for (HostPasses& passes : passes_) {
    if (passes.stages().variant() == variant) return passes;
  }
  return passes_.emplace_back(*this, variant);
}

void EmitterPlan::note(Location where, std::string message) {
  if (notes_.size() < 100 && notes_.insert(to_string(where) + message).second) {
    runtime.options.report({Severity::note, std::move(where), std::move(message), {}});
  }
}

}  // namespace polymote

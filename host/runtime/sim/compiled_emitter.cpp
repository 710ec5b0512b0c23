#include "runtime/sim/compiled_emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/text/text.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sim/gpu/gpu_shader.hpp"

namespace polymote {
namespace {

using codegen::Backend;

Backend backend_for(Tier tier, const EffectDescription& effect) {
  if (tier == Tier::vector) return Backend::vector;
  if (codegen::jit_available()) return Backend::jit;
  if (tier != Tier::jit) return Backend::vector;
  throw Error({effect.file.string()},
              "the jit tier needs AVX2, FMA and executable memory, and this machine lacks one; use --tier vector");
}

std::shared_ptr<Gpu> gpu_for(Runtime& runtime, const EmitterDescription& emitter) {
  try {
    if (!runtime.options.open_gpu) throw Error({}, "nothing here has an OpenGL context for it");
    if (!runtime.gpu || !runtime.gpu->is_usable()) runtime.gpu = runtime.options.open_gpu();
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
  return runtime.gpu;
}

}  // namespace

BuiltinKernels::BuiltinKernels(CompiledEmitter& compiled, Variant variant)
    : compiled_(compiled),
      builder_(compiled.description, variant, compiled.effect.precision,
               compiled.gpu ? compiler::Target::gpu : compiler::Target::cpu) {}

GpuLayout BuiltinKernels::gpu_layout() const {
  return {field::first_attribute + compiled_.description.attributes.size(), builder_.variant().saves_previous};
}

CompiledKernel BuiltinKernels::compile(compiler::Program program) const {
  if (!compiled_.gpu) return {std::move(program), compiled_.runtime.kernels, compiled_.backend};
  auto shader = std::make_shared<GpuShader>(program.kernel, gpu_layout(), builder_.column_names());
  return {std::move(program), std::move(shader)};
}

template <class Write>
const CompiledKernel& BuiltinKernels::cached(std::optional<CompiledKernel>& pass, Write write) const {
  if (!pass) pass = compile(write());
  return *pass;
}

const CompiledKernel& BuiltinKernels::start_values() {
  return cached(start_values_, [&] { return builder_.start_values(); });
}

const CompiledKernel& BuiltinKernels::place_in_world() {
  return cached(place_in_world_, [&] { return builder_.place_in_world(); });
}

const CompiledKernel& BuiltinKernels::place_at_parent() {
  return cached(place_at_parent_, [&] { return builder_.place_at_parent(); });
}

const CompiledKernel& BuiltinKernels::save_previous() {
  return cached(save_previous_, [&] { return builder_.save_previous(); });
}

const CompiledKernel& BuiltinKernels::wrap_angles() {
  return cached(wrap_angles_, [&] { return builder_.wrap_angles(); });
}

const CompiledKernel& BuiltinKernels::contact(ContactPass pass) {
  return cached(contact_[static_cast<size_t>(pass)], [&] { return builder_.contact(pass); });
}

const CompiledKernel& BuiltinKernels::alone(Phase phase) {
  return cached(alone_[static_cast<size_t>(phase)], [&] { return builder_.fused(phase, nullptr); });
}

const CompiledKernel& BuiltinKernels::before(Phase phase, bool with_ages) {
  return cached(before_[with_ages ? 1 : 0][static_cast<size_t>(phase)],
                [&] { return builder_.before(phase, with_ages); });
}

const CompiledKernel& BuiltinKernels::after(Phase phase) {
  return cached(after_[static_cast<size_t>(phase)], [&] { return builder_.after(phase); });
}

Specialisation::Specialisation(BuiltinKernels& builtin, compiler::SpecialisedFunction specialised,
                               const SubEmitterTable& sub_emitters)
    : builtin_(builtin),
      specialised_(std::move(specialised)),
      calls_(specialised_, sub_emitters, builtin.builder().real()) {
  for (compiler::Id id = 0; id < specialised_.code.size() && !loops_; ++id)
    loops_ = specialised_.code[id].op == compiler::Op::loop;
}

const CompiledKernel& Specialisation::fused(Phase phase) {
  std::optional<CompiledKernel>& pass = passes_[static_cast<size_t>(phase)].fused;
  if (!pass) pass = builtin_.compile(builtin_.builder().fused(phase, &specialised_, &calls_));
  return *pass;
}

const CompiledKernel& Specialisation::bail_probe(Phase phase) {
  std::optional<CompiledKernel>& pass = passes_[static_cast<size_t>(phase)].bail_probe;
  if (!pass) pass = builtin_.compile(builtin_.builder().probe(phase, specialised_, std::array{specialised_.bail}));
  return *pass;
}

const std::vector<CompiledKernel>& Specialisation::scratch_probes(Phase phase) {
  std::vector<CompiledKernel>& probes = passes_[static_cast<size_t>(phase)].scratch_probes;
  const std::span<const compiler::Id> masks = specialised_.scratch;
  for (size_t first = probes.size() * CHAR_BIT; first < masks.size(); first += CHAR_BIT) {
    const auto some = masks.subspan(first, std::min<size_t>(CHAR_BIT, masks.size() - first));
    probes.push_back(builtin_.compile(builtin_.builder().probe(phase, specialised_, some)));
  }
  return probes;
}

CompiledEmitter::CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files,
                                 const EffectDescription& whole, const EmitterDescription& emitter, Tier asked)
    : runtime(shared),
      files(std::move(effect_files)),
      effect(whole),
      description(emitter),
      tier(asked),
      backend(backend_for(asked, whole)),
      gpu(asked == Tier::gpu ? gpu_for(shared, emitter) : nullptr),
      plugin(emitter.script.empty() ? nullptr : &plugin_for(shared, *files, emitter.script, emitter.script_where)),
      sub_emitters(whole, emitter) {}

BuiltinKernels& CompiledEmitter::passes(Variant variant) {
  for (BuiltinKernels& passes : passes_) {
    if (passes.builder().variant() == variant) return passes;
  }
  return passes_.emplace_back(*this, variant);
}

void CompiledEmitter::note(Location where, std::string message) {
  if (!runtime.options.mute_notes && notes_.size() < 100 && notes_.insert(to_string(where) + message).second) {
    report({Severity::note, std::move(where), std::move(message), {}});
  }
}

}  // namespace polymote

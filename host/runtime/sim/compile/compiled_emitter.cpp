#include "runtime/sim/compile/compiled_emitter.hpp"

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
    std::shared_ptr<Gpu> gpu = runtime.gpu.lock();
    if (!gpu || !gpu->is_usable()) runtime.gpu = gpu = runtime.options.open_gpu();
    return gpu;
  } catch (const Error& error) {
    throw Error(emitter.where, fmt::format("'{}' cannot run on the gpu tier: {}", printable(emitter.name),
                                           error.diagnostic().message));
  }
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

const CompiledKernel& BuiltinKernels::get(Builtin which, Phase phase) {
  std::unique_ptr<CompiledKernel>& kernel = kernels_[static_cast<size_t>(which)][static_cast<size_t>(phase)];
  if (!kernel) kernel = std::make_unique<CompiledKernel>(compile(builder_.builtin(which, phase)));
  return *kernel;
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
  std::optional<CompiledKernel>& kernel = kernels_[static_cast<size_t>(phase)].fused;
  if (!kernel) kernel = builtin_.compile(builtin_.builder().fused(phase, &specialised_, &calls_));
  return *kernel;
}

const CompiledKernel& Specialisation::bail_probe(Phase phase) {
  std::optional<CompiledKernel>& kernel = kernels_[static_cast<size_t>(phase)].bail_probe;
  if (!kernel) kernel = builtin_.compile(builtin_.builder().probe(phase, specialised_, std::array{specialised_.bail}));
  return *kernel;
}

const std::vector<CompiledKernel>& Specialisation::scratch_probes(Phase phase) {
  std::vector<CompiledKernel>& probes = kernels_[static_cast<size_t>(phase)].scratch_probes;
  const std::span<const compiler::Id> masks = specialised_.scratch;
  for (size_t first = probes.size() * CHAR_BIT; first < masks.size(); first += CHAR_BIT) {
    const auto some = masks.subspan(first, std::min<size_t>(CHAR_BIT, masks.size() - first));
    probes.push_back(builtin_.compile(builtin_.builder().probe(phase, specialised_, some)));
  }
  return probes;
}

CompiledEmitter::CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files,
                                 const EffectDescription& effect_description, const EmitterDescription& emitter,
                                 Tier requested_tier)
    : runtime(shared),
      files(std::move(effect_files)),
      effect(effect_description),
      description(emitter),
      tier(requested_tier),
      backend(backend_for(requested_tier, effect_description)),
      gpu(requested_tier == Tier::gpu ? gpu_for(shared, emitter) : nullptr),
      plugin(emitter.script.empty() ? nullptr : &plugin_for(shared, *files, emitter.script, emitter.script_where)),
      sub_emitters(effect_description, emitter) {}

BuiltinKernels& CompiledEmitter::builtin_kernels(Variant variant) {
  for (BuiltinKernels& kernels : variants_) {
    if (kernels.builder().variant() == variant) return kernels;
  }
  return variants_.emplace_back(*this, variant);
}

void CompiledEmitter::note(Location where, std::string message) {
  if (notes_.size() < 100 && notes_.insert(to_string(where) + message).second) {
    report({Severity::note, std::move(where), std::move(message), {}});
  }
}

}  // namespace polymote

#include "runtime/sim/compile/compiled_emitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "common/text/text.hpp"
#include "runtime/script/script.hpp"
#include "runtime/sim/gpu/gpu_shader.hpp"
#include "runtime/sim/state/state_program.hpp"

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

ColumnLayout with_neighbours(const ColumnLayout& layout, const EmitterDescription& emitter) {
  return emitter.neighbours ? layout.with({internal::neighbour_list, internal::neighbour_list + 1}) : layout;
}

constexpr ColumnLayout::Internals axes_columns{internal::axes, internal::axes + 4};
constexpr ColumnLayout::Internals parent_columns{internal::from, internal::time_left};

/// Any other emitter gets the columns only when it first needs them. On the GPU that takes a wait and new shaders,
/// which oriented particles would nearly always cost.
bool always_stores_axes(const KernelBuilder& builder) {
  const EmitterDescription& emitter = builder.emitter();
  if (emitter.look.align == Align::oriented && builder.target() == compiler::Target::gpu) return true;
  return emitter.has_axes() && emitter.passes_on_rotation;
}

ColumnLayout live_layout(ColumnLayout layout, const KernelBuilder& builder, bool with_axes) {
  const EmitterDescription& emitter = builder.emitter();
  for (size_t i = 0; i < interpolated_fields.size(); ++i) {
    if (builder.keeps_previous(interpolated_fields[i]))
      layout = layout.with({internal::previous + i, internal::previous + i + 1});
  }
  for (size_t axis = 0; layout.rotation() != 0 && axis < 3; ++axis) {
    if (builder.keeps_previous(layout.rotation() + axis))
      layout = layout.with({internal::previous_rotation + axis, internal::previous_rotation + axis + 1});
  }
  if (builder.keeps_heading()) layout = layout.with({internal::heading, internal::heading + 3});
  if (with_axes) layout = layout.with(axes_columns);
  if (emitter.look.trail) layout = layout.with({internal::trail, internal::trail + 1});
  layout = layout.with({internal::child_wait, internal::child_wait + emitter.children.size()});
  layout = with_neighbours(layout, emitter);
  if (builder.defers_contacts())
    return layout.with({internal::from, emitter.attractors.empty() ? internal::pull : internal::move});
  return builder.collides() && builder.variant().all_fields ? layout.with(parent_columns) : layout;
}

}  // namespace

RowLayouts::RowLayouts(const KernelBuilder& builder)
    : fields(builder.emitter(), builder.fields().stored, builder.may_wrap()),
      parent(always_stores_axes(builder) ? fields.with(axes_columns) : fields),
      live(live_layout(fields, builder, always_stores_axes(builder))),
      live_with_parents(live.with(parent_columns)),
      contacts(parent.with({internal::from, internal::count})),
      hits(with_neighbours(parent, builder.emitter()).with({internal::normal, internal::normal + 3})),
      dead(with_neighbours(parent, builder.emitter())) {
  if (!builder.emitter().has_axes() || always_stores_axes(builder)) return;
  const ColumnLayout with_axes = live_layout(fields, builder, true);
  turned = std::make_unique<std::array<ColumnLayout, 2>>(std::array{with_axes, with_axes.with(parent_columns)});
}

BuiltinKernels::BuiltinKernels(CompiledEmitter& compiled, Variant variant)
    : compiling(compiled.runtime.compiling),
      index(variant.index()),
      compiled_(compiled),
      builder_(compiled.effect, compiled.description, variant,
               variant.all_fields ? FieldUse::all() : compiled.fields_in_use(),
               compiled.gpu ? compiler::Target::gpu : compiler::Target::cpu),
      layouts_(builder_) {}

GpuLayout BuiltinKernels::gpu_layout() const {
  const ColumnLayout& live = layouts_.live;
  GpuLayout layout{live.float_count(), live.rotation()};
  for (size_t which = 0; which < internal::trail; ++which)
    layout.internals |= static_cast<uint32_t>(live.stores(live.internal_array(which))) << which;
  return layout;
}

CompiledKernel BuiltinKernels::compile(compiler::Program program) const {
  if (!compiled_.gpu) return {std::move(program), compiled_.runtime.kernels, compiled_.backend, layouts_.fields};
  auto shader = std::make_shared<GpuShader>(program.kernel, gpu_layout(), builder_.column_names());
  return {std::move(program), std::move(shader)};
}

Specialisation::Specialisation(compiler::SpecialisedFunction specialised, const SubEmitterTable& sub_emitters,
                               compiler::Type real)
    : specialised_(std::move(specialised)), calls_(specialised_, sub_emitters, real) {
  for (compiler::Id id = 0; id < specialised_.code.size(); ++id) {
    const compiler::Instruction made = specialised_.code[id];
    loops_ |= made.op == compiler::Op::loop;
    reads_frame_ |= made.op == compiler::Op::input && is_frame_input(made.immediate);
  }
}

const CompiledKernel& Specialisation::bail_probe(const KernelChoice& choice) {
  return choice.builtin.get(kernels_for(choice).bail_probe, [&] {
    return choice.builtin.builder().probe(choice.phase, {specialised_, choice.positions},
                                          std::array{specialised_.bail});
  });
}

const std::vector<CompiledKernel>& Specialisation::scratch_probes(const KernelChoice& choice) {
  BuiltinKernels& builtin = choice.builtin;
  return kernels_for(choice).scratch_probes.get(builtin.compiling, [&] {
    std::vector<CompiledKernel> probes;
    const std::span<const compiler::Id> masks = specialised_.scratch;
    for (size_t first = 0; first < masks.size(); first += CHAR_BIT) {
      const auto some = masks.subspan(first, std::min<size_t>(CHAR_BIT, masks.size() - first));
      probes.push_back(builtin.compile(builtin.builder().probe(choice.phase, {specialised_, choice.positions}, some)));
    }
    return probes;
  });
}

std::string dump_ir(Specialisation& kernels, BuiltinKernels& builtin, Hook hook, std::vector<std::string> uniforms) {
  std::ranges::copy(builtin.builder().slot_names(), uniforms.begin());
  constexpr std::array phases{Phase::init, Phase::update, Phase::hit, Phase::death};
  const Phase phase = phases.at(static_cast<size_t>(hook) - static_cast<size_t>(Hook::init));
  return fmt::format("{}:\n{}", name_of(hook),
                     to_string(kernels.fused({builtin, phase}).program(), builtin.builder().column_names(), uniforms));
}

CompiledEmitter::CompiledEmitter(Runtime& shared, std::shared_ptr<FileSystem> effect_files,
                                 const EffectDescription& effect_description, const EmitterDescription& emitter,
                                 Tier requested_tier, bool wide)
    : runtime(shared),
      files(std::move(effect_files)),
      effect(effect_description),
      description(emitter),
      tier(requested_tier),
      backend(backend_for(requested_tier, effect_description)),
      gpu(requested_tier == Tier::gpu ? gpu_for(shared, emitter) : nullptr),
      plugin(emitter.script.empty() ? nullptr : &plugin_for(shared, *files, emitter.script, emitter.script_where)),
      language(plugin != nullptr ? plugin->language() : ""),
      wide_positions(wide),
      sub_emitters(effect_description, emitter) {}

CompiledEmitter::~CompiledEmitter() = default;

// Native code has float32 columns, and kernels in float32 could not hold the sum of an origin and a position.
CompiledEmitter& CompiledEmitter::for_far_away() {
  const bool helps = plugin != nullptr && !plugin->native() && !gpu && effect.precision == Precision::exact &&
                     description.space == Space::world;
  if (!helps) return *this;
  if (!wide_) {
    wide_ = std::make_unique<CompiledEmitter>(runtime, files, effect, description, tier, true);
    wide_->functions = functions;
    wide_->script_linted = script_linted;
    wide_->moves_linted = moves_linted;
    wide_->notes_ = notes_;
  }
  return *wide_;
}

BuiltinKernels& CompiledEmitter::builtin_kernels(Variant variant) {
  std::unique_ptr<BuiltinKernels>& kernels = variants_[variant.index()];
  if (!kernels) kernels = std::make_unique<BuiltinKernels>(*this, variant);
  return *kernels;
}

Tier CompiledEmitter::compiled_tier() const {
  if (gpu) return Tier::gpu;
  return backend == Backend::jit ? Tier::jit : Tier::vector;
}

FieldUse CompiledEmitter::fields_in_use() const {
  FieldSet at_birth;
  FieldSet later;
  for (const Hook hook : {Hook::init, Hook::update, Hook::on_hit, Hook::on_death}) {
    if (!state_program || !state_program->defines(hook)) continue;
    const std::vector<compiler::Id>& written = state_program->callback(hook).specialised().fields;
    for (size_t field = 0; field < field::first_attribute + description.attributes.size(); ++field) {
      if (written[field] != compiler::no_id) (hook == Hook::init ? at_birth : later).set(field);
    }
  }
  return FieldUse::of(description, at_birth, later);
}

void CompiledEmitter::note(Location where, std::string message) {
  if (notes_->size() < 100 && notes_->insert(to_string(where) + message).second) {
    report({Severity::note, std::move(where), std::move(message), {}});
  }
}

}  // namespace polymote

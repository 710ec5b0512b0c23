#include "runtime/sim/effect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/text.hpp"
#include "runtime/script/lint/lint.hpp"
#include "runtime/sim/compile/compiled_emitter.hpp"
#include "runtime/sim/data/bind_shape.hpp"
#include "runtime/sim/state/state_program.hpp"

namespace polymote {
namespace {

void check_links_of_look(FileSystem& files, const EmitterDescription& emitter) {
  const auto check_texture = [&](const auto& look) {
    if (const auto* file = std::get_if<std::filesystem::path>(&look.texture))
      files.check_links(*file, look.texture_where);
  };
  files.check_links(emitter.look.shader, emitter.where);
  check_texture(emitter.look);
  for (const NamedTexture& texture : emitter.look.textures) {
    if (const auto* file = std::get_if<std::filesystem::path>(&texture.source)) files.check_links(*file, texture.where);
  }
  if (emitter.look.trail) check_texture(*emitter.look.trail);
}

Tier tier_of(const EmitterDescription& emitter, Tier asked) { return asked == Tier::automatic ? emitter.tier : asked; }

void refuse_neighbours_on_gpu(const EffectDescription& effect, const EmitterDescription& emitter, Tier asked) {
  for (const EmitterDescription* const one : {&emitter, &effect.emitters[emitter.neighbours->source]}) {
    if (tier_of(*one, asked) != Tier::gpu) continue;
    throw Error(
        emitter.neighbours->where,
        fmt::format("'{}' cannot run on the gpu tier: neighbours are found only on the CPU", printable(one->name)));
  }
}

}  // namespace

Effect::Effect(Runtime& runtime, EffectDescription description, Tier tier, std::shared_ptr<FileSystem> files,
               const std::shared_ptr<const FunctionTable>& functions)
    : runtime_(runtime), description_(std::move(description)) {
  if (!files) files = runtime.open_files();
  lint(description_, *files, runtime.options.report);
  for (const DataEntry& entry : description_.data)
    file_data_.push_back(bind_data(description_, file_data_.size(), entry.value, nullptr));
  give_data(nullptr);
  warn_of_empty_shapes(description_, file_data_, runtime.options.report);
  for (const EmitterDescription& emitter : description_.emitters) {
    check_links_of_look(*files, emitter);
    if (emitter.neighbours) refuse_neighbours_on_gpu(description_, emitter, tier);
    has_neighbours_ |= emitter.neighbours.has_value();
    emitters_.push_back(
        std::make_unique<CompiledEmitter>(runtime, files, description_, emitter, tier_of(emitter, tier)));
    if (functions) emitters_.back()->functions = functions;
  }
}

Effect::~Effect() = default;

void Effect::give_data(GivenData given) {
  if (file_data_.empty()) return;
  DataSet merged = file_data_;
  for (size_t entry = 0; given && entry < merged.size(); ++entry) {
    if ((*given)[entry]) merged[entry] = (*given)[entry];
  }
  data_ = std::make_shared<const DataSet>(std::move(merged));
  given_data_ = std::move(given);
}

template <class Visit>
void Effect::for_each_compiled(Visit visit) const {
  for (const auto& compiled : emitters_) compiled->for_each_version(visit);
}

bool Effect::has_stale_program() const {
  bool stale = false;
  for_each_compiled([&](CompiledEmitter& one) { stale |= one.state_program && one.state_program->is_stale(); });
  return stale;
}

void Effect::trim() {
  for_each_compiled([](CompiledEmitter& one) { one.rows.trim(); });
}

size_t Effect::row_bytes() const {
  size_t bytes = 0;
  for_each_compiled([&](CompiledEmitter& one) { bytes += one.rows.bytes(); });
  return bytes;
}

bool Effect::is_reachable() const {
  return std::all_of(emitters_.begin(), emitters_.end(),
                     [](const auto& compiled) { return !compiled->gpu || compiled->gpu->is_usable(); });
}

}  // namespace polymote

#include "runtime/api/effect_info.hpp"

namespace polymote::api {
namespace {

static_assert(PM_BLEND_DISTORT == static_cast<int>(Blend::distort) &&
              PM_ALIGN_ORIENTED == static_cast<int>(Align::oriented) &&
              PM_SORT_REVERSE_BIRTH == static_cast<int>(Sort::reverse_birth));
static_assert(PM_PARAM_VECTOR == static_cast<int>(ParamKind::vector) &&
              PM_PARAM_COLOR == static_cast<int>(ParamKind::color));

const char* texture_name(const TextureSource& texture) {
  if (const auto* file = std::get_if<std::filesystem::path>(&texture)) return file->c_str();
  return built_in_texture_names.at(static_cast<size_t>(std::get<BuiltInTexture>(texture))).data();
}

pm_look_info info_of(const Look& look) {
  return {.blend = static_cast<uint32_t>(look.blend),
          .align = static_cast<uint32_t>(look.align),
          .sort = static_cast<uint32_t>(look.sort),
          .sort_group = look.sort_group.c_str(),
          .texture = texture_name(look.texture),
          .trail_texture = look.trail ? texture_name(look.trail->texture) : "",
          .shader = look.shader.c_str()};
}

}  // namespace

EffectInfo::EffectInfo(const EffectDescription& effect, Plugins& plugins) {
  for (const Param& param : effect.params) {
    params_.items.push_back(
        {param.name.c_str(), param.value, param.min, param.max, PM_PARAM_NUMBER, 0, param.name.c_str()});
  }
  for (const TypedParam& whole : effect.typed_params) {
    for (uint32_t component = 0; component < whole.size(); ++component) {
      pm_param_info& info = params_.items[whole.first + component];
      info.srgb = whole.srgb;
      info.kind = static_cast<uint32_t>(whole.kind);
      info.component = component;
      info.whole_name = whole.name.c_str();
    }
  }
  for (const DataEntry& entry : effect.data) {
    data_.items.push_back({entry.name.c_str(), static_cast<uint32_t>(entry.value.kind), entry.value.item_count()});
  }
  looks_.reserve(effect.emitters.size());
  for (const EmitterDescription& emitter : effect.emitters) {
    const Plugin* const plugin = plugins.for_script(emitter.script);
    emitters_.items.push_back({.name = emitter.name.c_str(),
                               .line = emitter.where.line,
                               .script = emitter.script.c_str(),
                               .script_line = emitter.script_where.line,
                               .language = plugin != nullptr ? plugin->table().language : "",
                               .tier = to_public(emitter.tier),
                               .capacity = emitter.capacity,
                               .look = &looks_.emplace_back(info_of(emitter.look)),
                               .script_named_in = emitter.script_where.file.c_str()});
  }
  info_ = {.file = effect.file.c_str(),
           .steps_per_second = effect.steps_per_second,
           .precision = effect.precision == Precision::fast ? PM_PRECISION_FAST : PM_PRECISION_EXACT,
           .params = params_.point(),
           .param_count = effect.params.size(),
           .emitters = emitters_.point(),
           .emitter_count = effect.emitters.size(),
           .data = data_.point(),
           .data_count = effect.data.size(),
           .in_pixels = effect.in_pixels};
}

}  // namespace polymote::api

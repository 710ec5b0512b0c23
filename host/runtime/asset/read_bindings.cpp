#include "runtime/asset/read_bindings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/key_info.hpp"
#include "runtime/asset/read_physics.hpp"

namespace polymote {
namespace {

using Kind = Setting::Kind;

struct BindableKey {
  std::string_view name;
  BoundKey key;
  Form form;
  Limits limits{};
};

constexpr Limits births{0, max_rate};

constexpr std::array<BindableKey, 20> emitter_keys{{
    {"rate", BoundKey::rate, Form::number, births},
    {"per_metre", BoundKey::per_metre, Form::number, births},
    {"position", BoundKey::position, Form::vector},
    {"velocity", BoundKey::velocity, Form::vector},
    {"velocity_spread", BoundKey::velocity_spread, Form::vector, not_negative},
    {"speed", BoundKey::speed, Form::range},
    {"direction", BoundKey::direction, Form::vector, place_limits},
    {"cone", BoundKey::cone, Form::number, {0, std::numbers::pi}},
    {"lifetime", BoundKey::lifetime, Form::range, not_negative},
    {"size", BoundKey::size, Form::range},
    {"angle", BoundKey::angle, Form::range},
    {"spin", BoundKey::spin, Form::range},
    {"rotation", BoundKey::rotation, Form::vector_range},
    {"tumble", BoundKey::tumble, Form::vector_range},
    {"color", BoundKey::color, Form::color, not_negative},
    {"inherit_velocity", BoundKey::inherit_velocity, Form::number},
    {"gravity", BoundKey::gravity, Form::vector},
    {"wind", BoundKey::wind, Form::vector},
    {"drag", BoundKey::drag, Form::number, {0, max_drag}},
    {"collision_radius", BoundKey::collision_radius, Form::number, extent_limits},
}};

constexpr std::array<BindableKey, 5> shape_keys{{
    {"radius", BoundKey::shape_radius, Form::number, extent_limits},
    {"width", BoundKey::shape_width, Form::number, extent_limits},
    {"size", BoundKey::shape_size, Form::vector, extent_limits},
    {"from", BoundKey::shape_from, Form::vector, place_limits},
    {"to", BoundKey::shape_to, Form::vector, place_limits},
}};

constexpr std::array<BindableKey, 3> attractor_keys{{
    {"strength", BoundKey::attractor_strength, Form::number},
    {"position", BoundKey::attractor_position, Form::vector, place_limits},
    {"radius", BoundKey::attractor_radius, Form::number, length_limits},
}};

constexpr std::array<BindableKey, 1> burst_keys{{{"count", BoundKey::burst_count, Form::count, births}}};

constexpr std::array<BindableKey, 2> child_keys{{
    {"rate", BoundKey::child_rate, Form::number, births},
    {"per_metre", BoundKey::child_per_metre, Form::number, births},
}};

constexpr std::array<BindableKey, 1> neighbour_keys{
    {{"radius", BoundKey::neighbour_radius, Form::number, length_limits}}};

bool names_param(const Setting& setting) { return setting.kind == Kind::string && setting.text.starts_with('$'); }

class Binder {
 public:
  explicit Binder(const EffectDescription& effect) : effect_(effect) {}

  /// `item` is the table's place in a list.
  void bind_table(Setting& table, std::span<const BindableKey> keys, size_t item = 0) {
    if (table.kind != Kind::table) return;
    for (size_t index = 0; table.asked && index < keys.size(); ++index)
      table.asked->can_follow_param.emplace_back(keys[index].name);
    for (Setting& setting : table.items) {
      const auto key = std::ranges::find(keys, setting.key, &BindableKey::name);
      if (key != keys.end()) bind(setting, *key, item);
    }
  }

  void bind(Setting& setting, const BindableKey& key, size_t item) {
    if (key.form == Form::number || key.form == Form::count) return bind_number(setting, key, item);
    if (key.form == Form::vector_range) return bind_vector_range(setting, key);
    if (names_param(setting)) split(setting, key.form);
    if (setting.kind != Kind::list) return;
    const size_t earlier = bindings.all.size();
    for (size_t part = 0; part < setting.items.size(); ++part) bind_number(setting.items[part], key, 3 * item + part);

    // Params may put a range's ends in either order, which a file's own numbers may not.
    if (key.form != Form::range || setting.items.size() != 2 || bindings.all.size() == earlier) return;
    double& min = setting.items[0].value;
    double& max = setting.items[1].value;
    if (min > max) min = max = bindings.all.back().index == 0 ? max : min;
  }

  Bindings bindings;

 private:
  /// The numbers of its second corner count on from 3. A single vector is both corners.
  void bind_vector_range(Setting& setting, BindableKey key) {
    key.form = Form::vector;
    if (setting.kind == Kind::list && setting.items.size() == 2) {
      for (size_t corner = 0; corner < 2; ++corner) bind(setting.items[corner], key, corner);
      return;
    }
    Setting copy = setting;
    bind(setting, key, 0);
    bind(copy, key, 1);
  }

  /// Makes a list that names a param for each of the key's numbers.
  void split(Setting& setting, Form form) const {
    std::vector<Setting> parts(2, setting);
    if (form != Form::range) {
      const ParamKind kind = form == Form::vector ? ParamKind::vector : ParamKind::color;
      const auto index = index_named(effect_.typed_params, std::string_view(setting.text).substr(1));
      if (!index || effect_.typed_params[*index].kind != kind) refuse(setting, kind);
      const TypedParam& whole = effect_.typed_params[*index];
      parts.assign(whole.size(), setting);
      for (size_t part = 0; part < parts.size(); ++part) parts[part].text = '$' + whole.component(part);
    }
    setting.kind = Kind::list;
    setting.param = std::exchange(setting.text, {});
    setting.items = std::move(parts);
  }

  void bind_number(Setting& setting, const BindableKey& key, size_t index) {
    if (!names_param(setting)) return;
    const auto param = index_named(effect_.params, std::string_view(setting.text).substr(1));
    if (!param) refuse(setting, ParamKind::number);
    if (bindings.all.size() == max_bindings) {
      throw Error(setting.where, fmt::format("an emitter can have {} numbers that follow params", max_bindings));
    }
    const Limits limits = key.form == Form::color && index == 3 ? zero_to_one : key.limits;
    bindings.all.push_back(
        {key.key, static_cast<uint32_t>(index), static_cast<uint32_t>(*param), limits.min, limits.max});

    // A ring's radius limits its width, and a direction cannot be zero, so those get placeholders that always suit.
    const bool takes_most = key.key == BoundKey::shape_radius || key.key == BoundKey::direction;
    const double value = key.key == BoundKey::shape_width ? limits.min
                         : takes_most                     ? limits.max
                                                          : effect_.params[*param].value;
    setting.kind = Kind::number;
    setting.param = std::exchange(setting.text, {});
    setting.value = std::clamp(key.form == Form::count ? std::round(value) : value, limits.min, limits.max);
  }

  [[noreturn]] void refuse(const Setting& setting, ParamKind wanted) const {
    const std::string_view name = std::string_view(setting.text).substr(1);
    const auto typed = index_named(effect_.typed_params, name);
    if (typed || index_named(effect_.params, name)) {
      const ParamKind found = typed ? effect_.typed_params[*typed].kind : ParamKind::number;
      throw Error(setting.where, fmt::format("'{}' needs a {} here, and the param '{}' is a {}", printable(setting.key),
                                             name_of(wanted), name, name_of(found)));
    }
    std::vector<std::string_view> names;
    for (const TypedParam& param : effect_.typed_params) names.emplace_back(param.name);
    for (const Param& param : effect_.params) names.emplace_back(param.name);
    const std::string advice = did_you_mean(name, names);
    throw Error(setting.where, fmt::format("the effect has no param '{}'{}", printable(name),
                                           advice.empty() ? "; add it to [params]" : advice));
  }

  const EffectDescription& effect_;
};

}  // namespace

Bindings read_bindings(Setting& emitter, const EffectDescription& effect) {
  Binder binder(effect);
  binder.bind_table(emitter, emitter_keys);
  if (emitter.asked) emitter.asked->can_follow_param.emplace_back("attributes");
  for (Setting& setting : emitter.items) {
    if (setting.key == "shape") binder.bind_table(setting, shape_keys);
    if (setting.key == "neighbours") binder.bind_table(setting, neighbour_keys);
    for (size_t item = 0; item < setting.items.size(); ++item) {
      Setting& entry = setting.items[item];
      if (setting.key == "bursts") binder.bind_table(entry, burst_keys, item);
      if (setting.key == "children") binder.bind_table(entry, child_keys, item);
      if (setting.key == "attractors") binder.bind_table(entry, attractor_keys, item);
      if (setting.key == "attributes") binder.bind(entry, {"", BoundKey::attribute, Form::number}, item);
    }
  }
  return std::move(binder.bindings);
}

}  // namespace polymote

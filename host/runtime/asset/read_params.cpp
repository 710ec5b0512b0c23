#include "runtime/asset/read_params.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/toml/table_reader.hpp"

namespace polymote {
namespace {

constexpr size_t max_params = 256;
constexpr Limits any_float64{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

[[noreturn]] void refuse(const Setting& param, std::string_view why) {
  throw Error(param.where, fmt::format("the param '{}' {}", param.key, why));
}

Param within(const Setting& setting, double value, Limits limits) {
  if (limits.min > limits.max) refuse(setting, "has its 'min' above its 'max'");
  if (value < limits.min || value > limits.max) {
    refuse(setting, fmt::format("has a default of {}, outside {} to {}", value, limits.min, limits.max));
  }
  return {setting.key, value, limits.min, limits.max};
}

}  // namespace

void ParamReader::add_from(const Setting& document) {
  const KeyInfo entry{
      .form = Form::number,
      .limits = any_float64,
      .examples = {"{ default = 1, min = 0, max = 10 }", "{ vector = [0, 0, 0] }", R"({ color = "#ffffff" })"}};
  for (const Setting& setting : TableReader(document).table("params", max_params, entry)) {
    const auto is_same = [&](const Name& one) { return one.owner->key == setting.key; };
    if (std::ranges::none_of(names_, is_same)) add(setting);
  }
}

void ParamReader::add(const Setting& setting) {
  check_identifier(setting.key, setting.where, "param");
  if (++count_ > max_params) refuse(setting, fmt::format("takes the effect over its limit of {} params", max_params));
  claim(setting.key, setting);
  if (setting.kind == Setting::Kind::list || setting.text.starts_with('#')) {
    refuse(setting, R"(must be a number, { vector = [x, y, z] } or { color = "#rrggbb" })");
  }
  if (setting.kind != Setting::Kind::table) {
    effect_.params.push_back({setting.key, setting.number(any_float64)});
    return;
  }

  TableReader table(setting);
  const Setting* number = table.find("default", {.form = Form::number, .limits = any_float64});
  const Setting* vector = table.find("vector", {.form = Form::vector, .limits = any_float64});
  const Setting* color = table.find("color", {.form = Form::color});
  const Limits limits{table.number("min", -endless, {-endless, endless}),
                      table.number("max", endless, {-endless, endless})};
  table.finish();
  const auto given = 3 - std::ranges::count(std::array{number, vector, color}, nullptr);
  if (given == 0) refuse(setting, "needs a 'default', a 'vector' or a 'color'");
  if (given > 1) refuse(setting, "can have only one of 'default', 'vector' and 'color'");

  if (number != nullptr) {
    effect_.params.push_back(within(setting, number->number(any_float64), limits));
  } else if (vector != nullptr) {
    Setting written = *vector;
    written.planar = effect_.in_pixels;
    const Vector value = written.vector(any_float64);
    const auto component = [&](size_t axis) {
      return within(setting, value[axis], written.planar && axis == 2 ? Limits{-endless, endless} : limits);
    };
    add_typed(setting, ParamKind::vector, each_axis(component));
  } else {
    if (setting.items.size() > 1) refuse(setting, "is a colour, which has no 'min' or 'max'");
    Setting value = *color;
    value.srgb = effect_.color_space == ColorSpace::srgb;
    const auto [r, g, b, a] = value.color();
    add_typed(setting, ParamKind::color,
              std::array{within(setting, r, not_negative), within(setting, g, not_negative),
                         within(setting, b, not_negative), within(setting, a, zero_to_one)});
  }
}

void ParamReader::add_typed(const Setting& setting, ParamKind kind, std::span<const Param> components) {
  const TypedParam whole{setting.key, kind, effect_.params.size(),
                         kind == ParamKind::color && effect_.color_space == ColorSpace::srgb};
  for (size_t index = 0; index < components.size(); ++index) {
    Param& component = effect_.params.emplace_back(components[index]);
    component.name = whole.component(index);
    check_identifier(component.name, setting.where, "param");
    claim(component.name, setting);
  }
  effect_.typed_params.push_back(whole);
}

void ParamReader::claim(const std::string& name, const Setting& owner) {
  if (const auto index = index_named(names_, name)) {
    const Setting& other = *names_[*index].owner;
    const std::string place =
        other.where.file == owner.where.file ? fmt::format("line {}", other.where.line) : to_string(other.where);
    refuse(owner, fmt::format("clashes with '{}' ({}): scripts would read both as params.{}; rename one", other.key,
                              place, name));
  }
  names_.push_back({name, &owner});
}

}  // namespace polymote

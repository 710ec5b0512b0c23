#include "runtime/asset/read_effect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/table_reader.hpp"
#include "runtime/asset/read_look.hpp"
#include "runtime/asset/read_physics.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_emitters = 256;
constexpr size_t max_bursts = 1024;
constexpr size_t max_params = 256;
constexpr double max_prewarm_steps = 100'000;
constexpr double widest_cone = 3.2;  // pi, however it is rounded
constexpr double bare_script_rate = 100;
constexpr Limits seconds{0, endless};
constexpr Limits any_float64{std::numeric_limits<double>::lowest(), std::numeric_limits<double>::max()};

Param read_param(const Setting& setting) {
  check_identifier(setting.key, setting.where, "param");
  Param param{.name = setting.key};
  if (setting.kind != Setting::Kind::table) {
    param.value = setting.number(any_float64);
    return param;
  }
  TableReader table(setting);
  const Setting* value = table.find("default");
  param.min = table.number("min", param.min, {-endless, endless});
  param.max = table.number("max", param.max, {-endless, endless});
  table.finish();

  const auto refusal = [&](std::string_view why) {
    return Error(setting.where, fmt::format("the param '{}' {}", param.name, why));
  };
  if (value == nullptr) throw refusal("needs a 'default'");
  param.value = value->number(any_float64);
  if (param.min > param.max) throw refusal("has its 'min' above its 'max'");
  if (param.value < param.min || param.value > param.max) {
    throw refusal(fmt::format("has a default of {}, outside {} to {}", param.value, param.min, param.max));
  }
  return param;
}

Attribute read_attribute(const Setting& setting) {
  check_identifier(setting.key, setting.where, "attribute");
  const auto is_among = [&](const auto& fields) {
    return std::find(fields.begin(), fields.end(), setting.key) != fields.end();
  };
  if (is_among(stored_fields) || is_among(derived_fields)) {
    throw Error(setting.where, fmt::format("'{}' is a built-in field; give the attribute another name", setting.key));
  }
  return {setting.key, setting.number()};
}

Burst read_burst(const Setting& setting) {
  if (setting.kind != Setting::Kind::table) setting.refuse("a list of tables, [{ at = 0, count = 100 }]");
  TableReader table(setting);
  Burst burst;
  burst.at = table.number("at", burst.at, not_negative);
  burst.every = table.number("every", burst.every, {1e-4, endless});
  const Setting* count = table.find("count");
  table.finish();
  if (count == nullptr) throw Error(setting.where, "a burst needs a 'count', as in { at = 0, count = 100 }");
  burst.count = count->count({0, max_rate});
  return burst;
}

void read_name_and_script(FileSystem& files, TableReader& table, EmitterDescription& emitter) {
  const Setting* name = table.find("name");
  if (const Setting* script = table.find("script")) {
    emitter.script = script->path(files);
    emitter.script_where = script->where;
  }
  if (name == nullptr) {
    emitter.name = emitter.script.empty() ? "emitter" : emitter.script.stem().string();
    return;
  }
  emitter.name = name->string();
  if (emitter.name.empty()) name->refuse("at least one character");
}

void read_emission(TableReader& table, EmitterDescription& emitter) {
  emitter.capacity = table.count("capacity", emitter.capacity, {1, max_capacity});
  emitter.rate = table.number("rate", emitter.rate, {0, max_rate});
  emitter.per_metre = table.number("per_metre", emitter.per_metre, {0, max_rate});
  for (const Setting& burst : table.list("bursts", max_bursts)) emitter.bursts.push_back(read_burst(burst));
  emitter.duration = table.number("duration", emitter.duration, seconds);
}

void read_start_values(TableReader& table, EmitterDescription& emitter) {
  emitter.position = table.vector("position", emitter.position);
  emitter.space = table.word("space", emitter.space, {"world", "local"});
  if (const Setting* shape = table.find("shape")) emitter.shape = read_shape(*shape);
  emitter.velocity = table.vector("velocity", emitter.velocity);
  emitter.velocity_spread = table.vector("velocity_spread", emitter.velocity_spread, not_negative);
  emitter.speed = table.range("speed", emitter.speed);
  emitter.cone = table.number("cone", emitter.cone, not_negative);
  if (emitter.cone > widest_cone) table.find("cone")->refuse("in radians, from 0 to pi (3.1416)");
  emitter.lifetime = table.range("lifetime", emitter.lifetime, seconds);
  emitter.size = table.range("size", emitter.size, not_negative);
  emitter.angle = table.range("angle", emitter.angle);
  emitter.spin = table.range("spin", emitter.spin);
  emitter.color = table.color("color", emitter.color);
  for (const Setting& attribute : table.table("attributes", max_attributes)) {
    emitter.attributes.push_back(read_attribute(attribute));
  }
}

void read_inheritance(TableReader& table, EmitterDescription& emitter) {
  std::vector<std::string_view> fields(stored_fields.begin() + 3, stored_fields.end());
  for (const Attribute& attribute : emitter.attributes) fields.push_back(attribute.name);
  for (const Setting& field : table.list("inherit", fields.size())) {
    const std::string& name = field.string();
    if (std::find(fields.begin(), fields.end(), name) != fields.end()) {
      emitter.inherit.push_back(name);
    } else if (name == "color") {
      emitter.inherit.insert(emitter.inherit.end(), {"r", "g", "b", "a"});
    } else if (name == "x" || name == "y" || name == "z") {
      throw Error(field.where, fmt::format("a child starts at its parent already; remove '{}' from 'inherit'", name));
    } else {
      fields.emplace_back("color");
      const std::string advice = did_you_mean(name, fields);
      throw Error(field.where, fmt::format("this emitter has no field '{}' to inherit{}", printable(name),
                                           advice.empty() ? "; it has " + list_of(fields) : advice));
    }
  }
  emitter.inherit_velocity = table.number("inherit_velocity", emitter.inherit_velocity);
}

EmitterDescription read_emitter(FileSystem& files, const Setting& setting) {
  TableReader table(setting);
  EmitterDescription emitter{.where = setting.where};
  read_name_and_script(files, table, emitter);
  emitter.tier = table.word("tier", emitter.tier, {"auto", "interpreted", "vector", "jit", "gpu"});
  read_emission(table, emitter);
  read_start_values(table, emitter);
  read_inheritance(table, emitter);
  emitter.integrate = table.boolean("integrate", emitter.integrate);
  read_forces_and_colliders(table, emitter);
  emitter.look = read_look(files, table);
  table.finish();
  return emitter;
}

std::vector<EmitterDescription> read_emitters(FileSystem& files, const Setting& list) {
  if (list.kind != Setting::Kind::list)
    throw Error(list.where, "an emitter starts with [[emitter]], in double brackets");
  std::vector<EmitterDescription> emitters;
  for (const Setting& setting : list.list(max_emitters)) {
    EmitterDescription emitter = read_emitter(files, setting);
    for (const EmitterDescription& earlier : emitters) {
      if (earlier.name != emitter.name) continue;
      throw Error(emitter.where, fmt::format("the emitter on line {} is also called '{}'; give each its own 'name'",
                                             earlier.where.line, printable(emitter.name)));
    }
    emitters.push_back(std::move(emitter));
  }
  return emitters;
}

EffectDescription read_effect_file(FileSystem& files, const fs::path& file) {
  const Setting document = read_toml(files, file);
  TableReader table(document);
  table.require_format(1);

  EffectDescription effect{.file = file};
  effect.steps_per_second = table.number("steps_per_second", effect.steps_per_second, {1, 10'000});
  effect.prewarm = table.number("prewarm", effect.prewarm, {0, max_prewarm_steps / effect.steps_per_second});
  effect.precision = table.word("precision", effect.precision, {"exact", "fast"});
  for (const Setting& param : table.table("params", max_params)) effect.params.push_back(read_param(param));
  if (const Setting* emitters = table.find("emitter")) effect.emitters = read_emitters(files, *emitters);
  table.find("view");  // only the tools read it
  table.finish();
  if (effect.emitters.empty()) throw Error({file.string(), 1}, "the effect has no emitter; add an [[emitter]] table");
  return effect;
}

EffectDescription describe_bare_script(const fs::path& file) {
  const Location where{file.string()};
  EffectDescription effect{.file = file};
  effect.emitters.push_back(
      {.name = file.stem().string(), .where = where, .script = file, .script_where = where, .rate = bare_script_rate});
  return effect;
}

}  // namespace

EffectDescription read_description(FileSystem& files, const fs::path& file) {
  return lower_case(file.extension().string()) == ".toml" ? read_effect_file(files, file) : describe_bare_script(file);
}

void require_scripts(FileSystem& files, const EffectDescription& effect) {
  for (const EmitterDescription& emitter : effect.emitters) {
    if (!emitter.script.empty()) files.require(emitter.script, "script", emitter.script_where);
  }
}

}  // namespace polymote

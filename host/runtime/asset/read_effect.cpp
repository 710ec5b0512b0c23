#include "runtime/asset/read_effect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/table_reader.hpp"
#include "runtime/asset/data/read_data.hpp"
#include "runtime/asset/libraries.hpp"
#include "runtime/asset/pixel_units.hpp"
#include "runtime/asset/read_bindings.hpp"
#include "runtime/asset/read_look.hpp"
#include "runtime/asset/read_neighbours.hpp"
#include "runtime/asset/read_params.hpp"
#include "runtime/asset/read_physics.hpp"
#include "runtime/asset/rotation.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_bursts = 1024;
constexpr size_t max_paths = 16;
constexpr double max_prewarm_steps = 100'000;
constexpr double widest_cone = 3.2;  // pi, however it is rounded
constexpr double bare_script_rate = 100;
constexpr Limits seconds{0, endless};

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
  const Setting* count = table.find("count", {.form = Form::count, .limits = {0, max_rate}});
  table.finish();
  if (count == nullptr) throw Error(setting.where, "a burst needs a 'count', as in { at = 0, count = 100 }");
  burst.count = count->count({0, max_rate});
  return burst;
}

ChildStream read_child_stream(const Setting& setting) {
  constexpr std::string_view example = R"({ emitter = "smoke", per_metre = 8 })";
  if (setting.kind != Setting::Kind::table) setting.refuse(fmt::format("a list of tables, [{}]", example));
  TableReader table(setting);
  const Setting* emitter = table.find("emitter", {.form = Form::emitter});
  const bool has_amount = table.find("per_metre") != nullptr || table.find("rate") != nullptr;
  const double per_metre = table.number("per_metre", 0, {0, max_rate});
  const double rate = table.number("rate", 0, {0, max_rate});
  table.finish();
  if (emitter == nullptr || !has_amount) {
    throw Error(
        setting.where,
        fmt::format("an entry of 'children' needs an 'emitter', and a 'per_metre' or a 'rate', as in {}", example));
  }
  return {.emitter = emitter->string(), .where = emitter->where, .per_metre = per_metre, .rate = rate};
}

void find_child_emitters(std::vector<EmitterDescription>& emitters) {
  for (EmitterDescription& parent : emitters) {
    for (ChildStream& stream : parent.children) {
      const auto target = index_named(emitters, stream.emitter);
      if (!target) throw Error(stream.where, "this effect has " + none_named(emitters, stream.emitter, "emitter"));
      stream.target = *target;
    }
  }
}

void read_name_and_script(FileSystem& files, const Setting& setting, TableReader& table, EmitterDescription& emitter) {
  table.find("name", {.form = Form::text});
  table.find("from", {.form = Form::text});  // it has been merged already
  if (const Setting* script = table.find("script", {.form = Form::file, .extensions = ".lua .as .py"})) {
    emitter.script = script->path(files);
    emitter.script_where = script->where;
  }
  emitter.name = emitter_name(setting);
}

void refuse_misplaced_paths(const Setting& setting) {
  if (setting.key == "paths")
    throw Error(setting.where, "'paths' belongs at the top of the file, above every [header]");
}

void add_paths(FileSystem& files, const Setting& document, SearchPath& paths) {
  TableReader table(document);
  for (const Setting& param : table.table("params", SIZE_MAX)) {
    if (param.kind == Setting::Kind::list) refuse_misplaced_paths(param);
  }
  for (const Setting& emitter : emitters_of(document)) std::ranges::for_each(emitter.items, refuse_misplaced_paths);
  if (const Setting* list = table.find("paths"); list != nullptr && list->kind != Setting::Kind::list)
    list->refuse(R"(a list of folders, ["../lib"])");
  for (const Setting& setting : table.list("paths", max_paths, {.form = Form::text, .examples = {R"(".")"}})) {
    if (setting.string().empty()) setting.refuse("a folder's name");
    const SearchFolder folder{(setting.path(files) / ".").lexically_normal(), setting.where};
    files.require_folder(folder);
    if (std::ranges::count(paths, folder) == 0) paths.push_back(folder);
  }
}

void read_emission(TableReader& table, EmitterDescription& emitter) {
  table.section("emission");
  emitter.capacity = table.count("capacity", emitter.capacity, {1, max_capacity});
  emitter.rate = table.number("rate", emitter.rate, {0, max_rate});
  emitter.per_metre = table.number("per_metre", emitter.per_metre, {0, max_rate});
  for (const Setting& burst : table.tables("bursts", max_bursts, "{ at = 0, count = 100 }"))
    emitter.bursts.push_back(read_burst(burst));
  emitter.duration = table.number("duration", emitter.duration, seconds);
  emitter.delay = table.number("delay", emitter.delay, not_negative);
  for (const Setting& child : table.tables("children", max_children, R"({ emitter = "", rate = 10 })"))
    emitter.children.push_back(read_child_stream(child));
}

void read_start_values(TableReader& table, const EffectDescription& effect, EmitterDescription& emitter) {
  table.section("start");
  emitter.position = table.vector("position", emitter.position);
  emitter.space = table.word("space", emitter.space, {"world", "local"});
  if (const Setting* shape = table.find_table("shape", R"({ type = "sphere" })"))
    emitter.shape = read_shape(*shape, effect.data, emitter);
  emitter.velocity = table.vector("velocity", emitter.velocity);
  emitter.velocity_spread = table.vector("velocity_spread", emitter.velocity_spread, not_negative);
  emitter.speed = table.range("speed", emitter.speed);
  read_speed_direction(table, emitter);
  if (const Setting* cone = table.find("cone"); cone != nullptr && cone->number(not_negative) > widest_cone)
    cone->refuse("in radians, from 0 to pi (3.1416)");
  emitter.cone = table.number("cone", emitter.cone, {0, widest_cone});
  emitter.lifetime = table.range("lifetime", emitter.lifetime, seconds);
  emitter.size = table.range("size", emitter.size);
  emitter.angle = table.range("angle", emitter.angle);
  emitter.spin = table.range("spin", emitter.spin);
  emitter.rotation = table.vector_range("rotation", emitter.rotation);
  emitter.tumble = table.vector_range("tumble", emitter.tumble);
  emitter.color = table.color("color", emitter.color);
  for (const Setting& attribute :
       table.table("attributes", max_attributes, {.form = Form::number, .examples = {"0"}})) {
    emitter.attributes.push_back(read_attribute(attribute));
  }
}

void read_inheritance(TableReader& table, EmitterDescription& emitter) {
  std::vector<std::string_view> fields(stored_fields.begin() + 3, stored_fields.end());
  const std::vector<Attribute> own = emitter.attributes;  // inheriting a rotation adds more
  for (const Attribute& attribute : own) fields.push_back(attribute.name);
  const std::vector<std::string_view> rotations = inheritable_rotations();
  KeyInfo entry{.form = Form::word, .words = {"color"}, .examples = {R"("color")"}};
  entry.words.insert(entry.words.end(), fields.begin(), fields.end());
  entry.words.insert(entry.words.end(), rotations.begin(), rotations.end());
  for (const Setting& field : table.list("inherit", fields.size() + rotations.size(), entry)) {
    const std::string& name = field.string();
    if (std::find(fields.begin(), fields.end(), name) != fields.end()) {
      emitter.inherit.push_back(name);
    } else if (name == "color") {
      emitter.inherit.insert(emitter.inherit.end(), {"r", "g", "b", "a"});
    } else if (std::ranges::count(rotations, name) > 0) {
      inherit_rotation(emitter, name);
    } else if (name == "x" || name == "y" || name == "z") {
      throw Error(field.where, fmt::format("a child starts at its parent already; remove '{}' from 'inherit'", name));
    } else {
      fields.insert(fields.end(), {"color", "rotation", "tumble"});
      const std::string advice = did_you_mean(name, fields);
      throw Error(field.where, fmt::format("this emitter has no field '{}' to inherit{}", printable(name),
                                           advice.empty() ? "; it has " + list_of(fields) : advice));
    }
  }
  emitter.inherit_velocity = table.number("inherit_velocity", emitter.inherit_velocity);
}

EmitterDescription read_emitter(FileSystem& files, Setting setting, const EffectDescription& effect) {
  if (effect.in_pixels) make_planar(setting);
  if (effect.color_space == ColorSpace::srgb) setting.keep_colors_in_srgb();
  EmitterDescription emitter{
      .where = setting.where, .in_pixels = effect.in_pixels, .bindings = read_bindings(setting, effect)};
  TableReader table(setting);
  read_name_and_script(files, setting, table, emitter);
  emitter.tier = table.word("tier", emitter.tier, {"auto", "interpreted", "vector", "jit", "gpu"});
  read_emission(table, emitter);
  if (effect.in_pixels) set_pixel_defaults(files, table, emitter);
  read_start_values(table, effect, emitter);
  read_inheritance(table, emitter);
  table.section("motion");
  read_forces_and_colliders(table, effect.data, emitter);
  read_neighbours(table, emitter);
  emitter.integrate = table.boolean("integrate", emitter.integrate);
  table.section("look");
  emitter.look = read_look(files, table, emitter.attributes);
  if (emitter.look.mesh || emitter.look.align == Align::oriented || table.find("rotation") != nullptr ||
      table.find("tumble") != nullptr) {
    add_rotation_fields(emitter);
  }
  if (effect.in_pixels) align_in_plane(emitter.look);
  emitter.look.color_space = effect.color_space;
  table.finish();
  return emitter;
}

void add_emitter(EmitterDescription emitter, EffectDescription& effect) {
  if (const auto earlier = index_named(effect.emitters, emitter.name)) {
    throw Error(emitter.where, fmt::format("the emitter on line {} is also called '{}'; give each its own 'name'",
                                           effect.emitters[*earlier].where.line, printable(emitter.name)));
  }
  effect.emitters.push_back(std::move(emitter));
}

void read_params_and_emitters(FileSystem& files, Libraries& libraries, const Setting& document,
                              EffectDescription& effect) {
  ParamReader params(effect);
  SearchPath paths;
  add_paths(files, document, paths);
  params.add_from(document);
  DataReader data(files, effect.data);
  data.add_own(document);
  for (const Setting& setting : emitters_of(document)) {
    for (const Setting* library : libraries.merge(setting).libraries) {
      require_same_units(*library, effect, setting.where);
      params.add_from(*library);
    }
    data.add_from(libraries.merge(setting).libraries);
  }
  for (const Setting& setting : emitters_of(document)) {
    const MergedEmitter& merged = libraries.merge(setting);
    EmitterDescription emitter = read_emitter(files, merged.table, effect);
    emitter.paths = paths;
    for (const Setting* library : merged.libraries) add_paths(files, *library, emitter.paths);
    add_emitter(std::move(emitter), effect);
  }
  find_child_emitters(effect.emitters);
  find_searched_emitters(effect.emitters);
  add_rotation_to_parents(effect.emitters);
}

EffectDescription read_effect_file(FileSystem& files, Libraries& libraries, const fs::path& file) {
  const Setting& document = libraries.document(file);
  TableReader table(document);
  table.find("format", {.form = Form::none});

  EffectDescription effect{.file = file};
  effect.in_pixels = read_in_pixels(table);
  effect.steps_per_second = table.number("steps_per_second", effect.steps_per_second, {1, 10'000});
  effect.prewarm = table.number("prewarm", effect.prewarm, {0, max_prewarm_steps / effect.steps_per_second});
  effect.precision = table.word("precision", effect.precision, {"exact", "fast"});
  effect.color_space = table.word("color_space", effect.color_space, {"linear", "srgb"});
  for (const char* key : {"paths", "params", "data"}) table.find(key);
  table.find("emitter", {.form = Form::table, .holds = Holds::list});
  table.find("view", {.form = Form::none});  // only the tools read it
  table.finish();
  read_params_and_emitters(files, libraries, document, effect);
  if (effect.emitters.empty()) throw Error({file.string(), 1}, "the effect has no emitter; add an [[emitter]] table");
  return effect;
}

/// With the params and the data that the effect takes from its libraries.
std::string keys_asked_of(const Libraries& libraries, const fs::path& file) {
  const auto own = libraries.documents().find(normal_path(file));
  KeyInfo effect = asked_keys(own != libraries.documents().end() ? own->second : Setting{}, file);
  for (const auto& [name, document] : libraries.documents()) {
    if (name == normal_path(file)) continue;
    const KeyInfo library = asked_keys(document, file);
    for (KeyInfo& map : effect.keys) {
      const KeyInfo* const theirs = library.find(map.name);
      if (map.holds != Holds::map || theirs == nullptr) continue;
      for (const KeyInfo& entry : theirs->keys) {
        if (map.find(entry.name) == nullptr) map.keys.emplace_back(entry).inherited = true;
      }
    }
  }
  return keys_as_text(effect);
}

EffectDescription describe_bare_script(const fs::path& file) {
  const Location where{file.string()};
  EffectDescription effect{.file = file};
  effect.emitters.push_back(
      {.name = file.stem().string(), .where = where, .script = file, .script_where = where, .rate = bare_script_rate});
  return effect;
}

}  // namespace

EffectDescription read_description(FileSystem& files, const fs::path& file, std::string* keys) {
  if (lower_case(file.extension().string()) != ".toml") return describe_bare_script(file);
  Libraries libraries(files, keys != nullptr);
  try {
    EffectDescription effect = read_effect_file(files, libraries, file);
    if (keys != nullptr) *keys = keys_asked_of(libraries, file);
    return effect;
  } catch (const Error&) {
    if (keys != nullptr) *keys = keys_asked_of(libraries, file);
    throw;
  }
}

void require_scripts(FileSystem& files, const EffectDescription& effect) {
  for (const EmitterDescription& emitter : effect.emitters) {
    if (!emitter.script.empty()) files.require(emitter.script, "script", emitter.script_where);
  }
}

}  // namespace polymote

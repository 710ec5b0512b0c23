#include "tools/scene/read_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "common/files/files.hpp"
#include "common/maths/vector.hpp"
#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "common/toml/table_reader.hpp"
#include "tools/scene/rotation.hpp"

namespace polymote {
namespace {

namespace fs = std::filesystem;

constexpr Limits place{-world_extent, world_extent};
constexpr Limits length{1e-3, world_extent};
constexpr Rgb grey{0.3, 0.3, 0.3};

/// An empty table for a bare script.
Setting document_of(const fs::path& file) {
  FileSystem files;
  return lower_case(file.extension().string()) == ".toml" ? read_toml(files, file) : Setting{};
}

bool is_scene(const Setting& document) { return TableReader(document).find("object") != nullptr; }

Pose read_pose(TableReader& table, std::string_view position_key) {
  return {table.vector(position_key, {}, place), from_euler(table.vector("rotation", {}, {-max_angle, max_angle}))};
}

std::string read_name(TableReader& table, std::string fallback) {
  const Setting* name = table.find("name");
  if (name == nullptr) return fallback;
  if (name->string().empty()) name->refuse("at least one character");
  return name->string();
}

std::vector<Part> read_parts(TableReader& object, const Vector& size) {
  const Rgb color = read_rgb(object, "color", grey);
  const Setting* list = object.find("parts");
  if (list == nullptr) return {{.size = size, .color = color}};
  std::vector<Part> parts;
  for (const Setting& setting : list->list(max_parts)) {
    TableReader table(setting);
    parts.push_back(
        {read_pose(table, "offset"), table.vector("size", {1, 1, 1}, length), read_rgb(table, "color", color)});
    table.finish();
  }
  return parts;
}

PlaySettings read_play_settings(TableReader& table) {
  const auto number = [&](const SettingRange& range) { return table.number(range.name, 1, {range.min, range.max}); };
  const PlaySettings settings{.speed = number(speed_range),
                              .scale = number(scale_range),
                              .mirror = table.boolean("mirror", false),
                              .tint = table.color("tint", {1, 1, 1, 1}),
                              .density = number(density_range)};
  if (!std::ranges::all_of(settings.tint, [](double value) { return tint_color_range.holds(value); })) {
    throw Error(table.find("tint")->where, tint_color_range.refusal(std::ranges::max(settings.tint)));
  }
  return settings;
}

/// The value may also be written as in the effect's [params]: { vector = ... } or { color = ... }.
Numbers components_of(Setting setting, const TypedParam& whole, bool in_pixels) {
  if (in_pixels) make_planar(setting);
  const ParamKind kind = whole.kind;
  const bool is_wrapped = setting.kind == Setting::Kind::table && setting.items.size() == 1 &&
                          setting.items.front().key == (kind == ParamKind::vector ? "vector" : "color");
  Setting value = is_wrapped ? setting.items.front() : setting;
  value.srgb = whole.srgb;
  const auto listed = [](const auto& parts) { return Numbers(parts.begin(), parts.end()); };
  return kind == ParamKind::vector ? listed(value.vector()) : listed(value.color());
}

std::map<std::string, double> read_params(TableReader::Items given, const SceneEffect& effect) {
  std::map<std::string, double> params;
  const auto set = [&](size_t index, const Setting& number) {
    const SceneParam& param = effect.params[index];
    params[param.name] = number.number({std::max(param.min, Limits().min), std::min(param.max, Limits().max)});
  };
  for (const Setting& setting : given) {
    if (const auto index = index_named(effect.params, setting.key)) {
      set(*index, setting);
    } else if (const auto typed = index_named(effect.typed_params, setting.key)) {
      const TypedParam& whole = effect.typed_params[*typed];
      const Numbers numbers = components_of(setting, whole, effect.in_pixels);
      for (size_t i = 0; i < numbers.size(); ++i)
        set(whole.first + i, {Setting::Kind::number, whole.component(i), setting.where, numbers[i]});
    } else {
      std::vector<std::string_view> names;
      for (const TypedParam& whole : effect.typed_params) names.emplace_back(whole.name);
      for (const SceneParam& param : effect.params) names.emplace_back(param.name);
      throw Error(setting.where,
                  fmt::format("'{}' has {}", effect.file.filename().string(), none_among(names, setting.key, "param")));
    }
  }
  return params;
}

/// The names of one kind that the file has given so far.
class UniqueNames {
 public:
  explicit UniqueNames(std::string_view role) : role_(role) {}

  void add(const std::string& name, const Location& where) {
    const auto [earlier, added] = lines_.emplace(name, where.line);
    if (added) return;
    throw Error(where, fmt::format("the {} on line {} is also called '{}'; give each its own 'name'", role_,
                                   earlier->second, printable(name)));
  }

 private:
  std::string_view role_;
  std::map<std::string, uint32_t> lines_;
};

/// From behind, so that forward is away from the viewer: close to the object that it follows, or else far enough off
/// to see them all.
Camera default_camera(const SceneDescription& scene) {
  Camera camera{.yaw = std::numbers::pi, .pitch = 0.5, .orbit = 0};
  double reach = 1;
  for (size_t i = 0; i < scene.objects.size(); ++i) {
    const ObjectDescription& object = scene.objects[i];
    if (scene.follow && scene.follow != i) continue;
    const Vector corner = scene.follow ? object.size * 2.0 : object.size * 0.5;
    for (size_t axis = 0; axis < 3; ++axis) {
      reach = std::max(reach, corner[axis] + (scene.follow ? 0 : std::abs(object.pose.position[axis])));
    }
  }
  camera.distance = std::clamp(3 * reach, camera.distance, max_stage_extent);
  return camera;
}

class SceneReader {
 public:
  SceneReader(Client& client, Links links) : client_(client), links_(links) {}

  SceneDescription read(const fs::path& file, const Setting& document) && {
    scene_.file = file;
    TableReader table(document);
    table.require_format(1);
    if (const Setting* emitter = TableReader(document).find("emitter")) {
      throw Error(
          emitter->where,
          "a scene has no emitters of its own; move them to an effect file, and name it in an object's 'effects'");
    }
    scene_.steps_per_second = table.number("steps_per_second", scene_.steps_per_second, {1, 10'000});
    scene_.gravity = table.number("gravity", scene_.gravity, {0, 10'000});
    read_objects(*table.find("object"));
    const Setting* view = table.find("view");
    table.finish();
    read_scene_view(view != nullptr ? *view : Setting{});
    return std::move(scene_);
  }

 private:
  void read_objects(const Setting& list) {
    if (list.kind != Setting::Kind::list)
      throw Error(list.where, "an object starts with [[object]], in double brackets");
    UniqueNames names("object");
    for (const Setting& setting : list.list(max_objects)) {
      scene_.objects.push_back(read_object(setting));
      names.add(scene_.objects.back().name, setting.where);
    }
  }

  ObjectDescription read_object(const Setting& setting) {
    TableReader table(setting);
    ObjectDescription object{.name = read_name(table, fmt::format("object{}", scene_.objects.size() + 1)),
                             .pose = read_pose(table, "position")};
    object.size = table.vector("size", object.size, length);
    if (const Setting* behaviour = table.find("behaviour")) {
      object.behaviour = behaviour->path(files_);
      object.behaviour_where = behaviour->where;
    }
    object.controller = table.boolean("controller", object.controller);
    object.step_height = table.number("step_height", object.step_height, {0, world_extent});
    object.solid = table.boolean("solid", object.solid);
    object.bounce = table.number("bounce", object.bounce, zero_to_one);
    object.friction = table.number("friction", object.friction, zero_to_one);
    object.parts = read_parts(table, object.size);
    UniqueNames names("effect");
    for (const Setting& effect : table.list("effects", max_attachments)) {
      object.effects.push_back(read_attachment(effect));
      names.add(object.effects.back().name, effect.where);
    }
    table.finish();
    return object;
  }

  Attachment read_attachment(const Setting& setting) {
    if (setting.kind != Setting::Kind::table) setting.refuse(R"(a list of tables, [{ file = "smoke.toml" }])");
    if (++attached_ > max_effects) {
      throw Error(setting.where, fmt::format("a scene may attach {} effects at most", max_effects));
    }
    TableReader table(setting);
    const Setting* file = table.find("file");
    Attachment attachment{.name = read_name(table, file != nullptr ? file->path(files_).stem().string() : ""),
                          .pose = read_pose(table, "offset"),
                          .playing = table.boolean("playing", true),
                          .settings = read_play_settings(table)};
    const TableReader::Items params = table.table("params", SIZE_MAX);
    table.finish();
    if (file == nullptr) throw Error(setting.where, R"(an effect needs a 'file', as in { file = "smoke.toml" })");
    attachment.effect = effect_in(*file);
    attachment.params = read_params(params, scene_.effects[attachment.effect]);
    return attachment;
  }

  size_t effect_in(const Setting& setting) {
    const fs::path file = setting.path(files_);
    const auto [known, added] = effect_indices_.emplace(file, scene_.effects.size());
    if (!added) return known->second;
    check_links(links_, file, setting.where);
    require_file(file, "effect", setting.where);
    const Setting document = document_of(file);
    if (is_scene(document)) {
      throw Error(setting.where, fmt::format("'{}' is a scene, and only effects can be attached", file.string()));
    }
    scene_.effects.push_back(describe_effect(client_, file));
    view_of_effect(client_, file, document);  // for its errors
    return known->second;
  }

  void read_scene_view(const Setting& setting) {
    TableReader table(setting);
    const bool in_pixels = !scene_.effects.empty() && std::ranges::all_of(scene_.effects, &SceneEffect::in_pixels);
    scene_.view = read_view(table, {client_, scene_.file}, in_pixels);
    const Setting* follow = table.find("follow");
    table.finish();
    if (follow != nullptr) {
      scene_.follow = index_named(scene_.objects, follow->string());
      if (!scene_.follow)
        throw Error(follow->where, "the scene has " + none_named(scene_.objects, follow->text, "object"));
    }
    if (table.find("camera") == nullptr && !in_pixels) scene_.view.camera = default_camera(scene_);
  }

  Client& client_;
  Links links_;
  FileSystem files_;
  SceneDescription scene_;
  std::map<fs::path, size_t> effect_indices_;
  size_t attached_ = 0;
};

}  // namespace

View view_of_effect(Client& client, const fs::path& file, const Setting& document, std::string_view text) {
  const Setting* const setting = TableReader(document).find("view");
  const Setting* const units = member_of(document, "units");
  const Setting none;
  TableReader table(setting != nullptr ? *setting : none);
  View view = read_view(table, {client, file, true, text}, units != nullptr && lower_case(units->text) == "pixels");
  table.finish();
  return view;
}

SceneEffect describe_effect(Client& client, const fs::path& file, pm_tool_load_desc tool) {
  tool.describe_only = true;
  const pm_effect_id id = client.call(pm_tool_load, file.c_str(), nullptr, &tool);
  const pm_effect_info& info = *client.call(pm_describe, id);
  SceneEffect effect{.file = file,
                     .precision = info.precision == PM_PRECISION_FAST ? Precision::fast : Precision::exact,
                     .steps_per_second = info.steps_per_second,
                     .in_pixels = info.in_pixels};
  for (const pm_param_info* param : std::span(info.params, info.param_count)) {
    if (param->kind != PM_PARAM_NUMBER && param->component == 0)
      effect.typed_params.push_back(
          {param->whole_name, static_cast<ParamKind>(param->kind), effect.params.size(), param->srgb});
    effect.params.push_back({param->name, param->min, param->max, param->value});
  }
  for (const pm_emitter_info* emitter : std::span(info.emitters, info.emitter_count)) {
    effect.emitters.push_back({.name = emitter->name,
                               .where = {info.file, emitter->line},
                               .script = emitter->script,
                               .script_where = {emitter->script_named_in, emitter->script_line},
                               .tier = to_tier(emitter->tier),
                               .capacity = emitter->capacity,
                               .has_shader = *emitter->look->shader != '\0'});
  }
  size_t count = 0;
  const char* const* const files = client.call(pm_files, id, &count);
  effect.files.assign(files, files + count);
  client.call(pm_tool_read_schedule, id, &effect.schedule);
  client.call(pm_unload, id);
  return effect;
}

SceneDescription read_scene(const fs::path& file, Links links) {
  check_links(links, file, {file.string()});
  Client client({.threads = 1, .allow_trusted = links == Links::anywhere});
  const Setting document = document_of(file);
  if (is_scene(document)) return SceneReader(client, links).read(file, document);
  const SceneEffect effect = describe_effect(client, file);
  return {.file = file,
          .steps_per_second = effect.steps_per_second,
          .effects = {effect},
          .lone_effect = true,
          .view = view_of_effect(client, file, document)};
}

}  // namespace polymote

#include "tools/session/effect_edits.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "common/text/names.hpp"
#include "common/text/text.hpp"
#include "tools/platform/write_file.hpp"

namespace polymote {
namespace {

/// `name`, or else the first of "name_2", "name_3" and so on that no emitter has.
std::string unused_name(const SceneEffect& effect, const std::string& name) {
  std::string free = name;
  for (int number = 2; index_named(effect.emitters, free); ++number) free = fmt::format("{}_{}", name, number);
  return free;
}

void put_name_first(Setting& emitter, const std::string& name) {
  remove_member(emitter, "name");
  emitter.items.insert(emitter.items.begin(), string_value(name))->key = "name";
}

/// The file's own keys that name this emitter, in the order of the file.
void find_mentions(const KeyInfo& key, const KeyPath& path, const std::string& name, std::vector<KeyPath>& found) {
  if (key.inherited || !key.value) return;
  if (key.form == Form::emitter && key.value->text == name) found.push_back(path);
  for (size_t index = 0; index < key.keys.size(); ++index) {
    const KeyInfo& inner = key.keys[index];
    find_mentions(inner, key.holds == Holds::list ? path / index : path / inner.name, name, found);
  }
}

std::vector<KeyPath> mentions_of(const Draft& draft, size_t index) {
  std::vector<KeyPath> found;
  find_mentions(draft.keys, {}, draft.effect.emitters.at(index).name, found);
  return found;
}

}  // namespace

void create_effect_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (lower_case(file.extension().string()) != ".toml")
    throw Error({file.string()}, "an effect file's name ends with .toml");
  if (exists(file, ignored) && !is_empty(file, ignored))
    throw Error({file.string()}, "this file exists already; open it, or choose another name");
  write_file(file, R"([view]
camera = { target = [0, 1.5, 0], distance = 7, orbit = 0 }
ground = {}
bloom = 0.1

[[emitter]]
name = "particles"
rate = 120
speed = [3, 5]
cone = 0.35
lifetime = [1, 1.6]
size = [0.1, 0.2]
color = "#ffb060"
gravity = [0, -4, 0]
blend = "additive"
alpha_over_life = [1, 1, 0]
)");
}

bool add_emitter(Document& document, const Document::Path& file) {
  Setting emitter = parse_value("{ rate = 50, speed = [1, 2], cone = 0.5, alpha_over_life = [1, 1, 0] }");
  if (document.draft(file)->effect.in_pixels) set_member(emitter, "speed", parse_value("[100, 200]"));
  put_name_first(emitter, unused_name(document.draft(file)->effect, "emitter"));
  emitter.where = {};
  return document.edit(file, [&](Setting& values) { member_of(values, "emitter")->items.push_back(emitter); });
}

bool copy_emitter(Document& document, const Document::Path& file, size_t index) {
  const auto draft = document.draft(file);
  return document.edit(file, [&](Setting& values) {
    std::vector<Setting>& emitters = member_of(values, "emitter")->items;
    Setting copy = emitters.at(index);
    put_name_first(copy, unused_name(draft->effect, draft->effect.emitters[index].name));
    emitters.insert(emitters.begin() + static_cast<std::ptrdiff_t>(index) + 1, std::move(copy));
  });
}

bool rename_emitter(Document& document, const Document::Path& file, size_t index, const std::string& name) {
  const auto draft = document.draft(file);
  const std::string& old = draft->effect.emitters.at(index).name;
  return name == old || document.edit(file, [&](Setting& values) {
    for (const KeyPath& path : mentions_of(*draft, index)) value_at(values, path)->text = name;
    for (Setting& emitter : member_of(values, "emitter")->items) {
      Setting* const from = member_of(emitter, "from");
      for (const std::string& prefix : {std::string("#"), file.filename().string() + '#'}) {
        if (from != nullptr && from->text == prefix + old) from->text = prefix + name;
      }
    }
    set_member(*value_at(values, {"emitter", index}), "name", string_value(name));
  });
}

bool remove_emitter(Document& document, const Document::Path& file, size_t index) {
  const auto draft = document.draft(file);
  return document.edit(file, [&](Setting& values) {
    // The table that names it goes, and so does a list that is left empty.
    const std::vector<KeyPath> mentions = mentions_of(*draft, index);
    for (auto mention = mentions.rbegin(); mention != mentions.rend(); ++mention) {
      KeyPath path = parent_of(*mention);
      if (path.back().is_index()) {
        std::vector<Setting>& entries = value_at(values, parent_of(path))->items;
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(path.back().index));
        if (!entries.empty()) continue;
        path.pop_back();
      }
      remove_member(*value_at(values, parent_of(path)), path.back().key);
    }
    std::vector<Setting>& emitters = member_of(values, "emitter")->items;
    if (emitters.size() == 1) throw Error({}, "an effect needs an emitter; add another before you remove this one");
    emitters.erase(emitters.begin() + static_cast<std::ptrdiff_t>(index));
  });
}

bool set_units(Document& document, const Document::Path& file, const std::string& units) {
  if (lower_case(document.get(file, {"units"}).value().text) == lower_case(units)) return true;
  return document.edit(file, [&](Setting& values) {
    set_member(values, "units", string_value(units));
    if (Setting* const view = member_of(values, "view")) remove_member(*view, "camera");
  });
}

bool set_camera(Document& document, const Document::Path& file, const Camera& camera) {
  // Digits are counted from the distance, so that a target near 0 is not written with an exponent.
  const double unit = std::pow(10, std::floor(std::log10(camera.distance)) - 3);
  const auto length = [&](double metres) { return rounded(std::round(metres / unit) * unit, 12); };
  const auto angle = [](double radians) { return number_value(rounded(std::round(radians * 1e4) / 1e4, 12)); };
  return document.edit(file, [&](Setting& values) {
    const auto table_in = [](Setting& table, const char* key) -> Setting& {
      return member_of(table, key) != nullptr ? *member_of(table, key) : set_member(table, key, {});
    };
    // A scene that has no camera gets one that stands still, and a written one circles unless it says otherwise.
    const bool is_new = member_of(table_in(values, "view"), "camera") == nullptr;
    Setting& table = table_in(table_in(values, "view"), "camera");
    if (camera.pixels) {
      set_member(table, "target",
                 numbers_value(std::array{std::round(camera.target[0]), std::round(camera.target[1])}));
      if (camera.pixels->height != 0) return;
      remove_member(table, "height");
      set_member(table, "zoom", number_value(camera.pixels->zoom));
      return;
    }
    set_member(table, "target", numbers_value(each_axis([&](size_t axis) { return length(camera.target[axis]); })));
    set_member(table, "distance", number_value(length(camera.distance)));
    set_member(table, "yaw", angle(std::remainder(camera.yaw, 2 * std::numbers::pi)));
    set_member(table, "pitch", angle(camera.pitch));
    if (camera.orbit != Camera().orbit && (is_new || camera.orbit == 0))
      set_member(table, "orbit", number_value(camera.orbit));
    if (member_of(table, "height") != nullptr)
      set_member(table, "height", number_value(length(2 * camera.distance * std::tan(camera.fov / 2))));
  });
}

double rounded(double number, int digits) { return parse_value(fmt::format("{:.{}g}", number, digits)).value; }

}  // namespace polymote

#include "tools/viewer/gizmos/write_gizmo.hpp"

#include <algorithm>
#include <set>

#include "common/text/names.hpp"

namespace polymote::viewer {
namespace {

/// Those of a vector are written together, so that each is one edit of one key.
void write_params(Document& document, const SceneEffect& effect, const std::set<size_t>& changed) {
  const auto holds_a_change = [&](const TypedParam& whole) {
    return std::ranges::any_of(changed, [&](size_t param) { return whole.holds(param); });
  };
  for (const TypedParam& whole : effect.typed_params) {
    if (!holds_a_change(whole)) continue;
    Numbers numbers;
    for (size_t part = 0; part < whole.size(); ++part) numbers.push_back(effect.params[whole.first + part].value);
    document.set(effect.file, {"params", whole.name, whole.kind == ParamKind::vector ? "vector" : "color"},
                 numbers_value(numbers));
  }
  for (const size_t param : changed) {
    if (std::ranges::any_of(effect.typed_params, [&](const TypedParam& whole) { return whole.holds(param); })) continue;
    const KeyPath path{"params", effect.params[param].name};
    const bool is_table = document.key(effect.file, path / "default") != nullptr;
    document.set(effect.file, is_table ? path / "default" : path, number_value(effect.params[param].value));
  }
}

KeyPath path_of_key(const Gizmo& gizmo, size_t emitter, size_t key) {
  const KeyPath table{"emitter", emitter};
  const char* const name = gizmo.key(key).name;
  if (gizmo.kind() == PM_GIZMO_EMITTER) return key == 0 ? table / name : table / "shape" / name;
  return table / (gizmo.kind() == PM_GIZMO_ATTRACTOR ? "attractors" : "colliders") / gizmo.index() / name;
}

}  // namespace

void write_gizmo_key(Session& session, const Gizmo& gizmo, size_t key, const Vector& before, const Vector& after) {
  const std::vector<SceneEffect>& effects = session.scene().description().effects;
  if (gizmo.effect() >= effects.size()) return;  // A file may be saved during a drag, and lose anything.
  SceneEffect effect = session.edited(effects[gizmo.effect()].file);
  Document& document = session.document();

  const pm_gizmo_key& read = gizmo.key(key);
  std::vector<Setting> items;
  std::set<size_t> changed_params;
  bool own_changed = false;
  for (size_t part = 0; part < read.count; ++part) {
    if (read.params[part] < 0) {
      items.push_back(number_value(after[part]));
      own_changed |= after[part] != before[part];
      continue;
    }
    const auto index = static_cast<size_t>(read.params[part]);
    if (index >= effect.params.size()) return;
    SceneParam& param = effect.params[index];
    items.push_back(string_value('$' + param.name));
    if (after[part] == before[part]) continue;
    param.value = std::clamp(after[part], param.min, param.max);
    changed_params.insert(index);
  }
  write_params(document, effect, changed_params);

  const auto emitter = index_named(effect.emitters, gizmo.name());
  if (!own_changed || !emitter) return;
  const KeyPath path = path_of_key(gizmo, *emitter, key);
  if (document.key(effect.file, path) == nullptr) return;
  if (gizmo.is_flat() && items.size() == 3 && (after[2] == 0 || path.back().key == "size")) items.pop_back();
  document.set(effect.file, path, items.size() == 1 ? items.front() : list_value(items));
}

}  // namespace polymote::viewer

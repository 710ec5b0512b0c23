#include "runtime/compiler/guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "runtime/compiler/ir/scalar.hpp"

namespace polymote::compiler {
namespace {

using Match = Guards::Match;

bool is_number(const pm_term& term) { return term.kind == PM_TERM_INTEGER || term.kind == PM_TERM_FLOAT; }

bool is_ordinary(const pm_term& term) {
  return term.kind != PM_TERM_INTEGER || ordinary_integers.contains(term.as.integer);
}

bool same_value(const pm_term& was, const pm_term& now) {
  if (was.kind != now.kind) return false;
  switch (was.kind) {
    case PM_TERM_NIL:
    case PM_TERM_OPAQUE: return true;
    case PM_TERM_OBJECT: return now.as.handle != 0;
    case PM_TERM_FUNCTION: return was.code == now.code && (was.as.handle == 0) == (now.as.handle == 0);
    case PM_TERM_STRING:
    case PM_TERM_HOST_FUNCTION: return now.as.string != nullptr && std::strcmp(was.as.string, now.as.string) == 0;
    default: return was.as.integer == now.as.integer;
  }
}

bool matches(const Guards::LookUp& look_up, const pm_term& now) {
  switch (look_up.match) {
    case Match::value: return same_value(look_up.found, now);
    case Match::kind: return now.kind == look_up.found.kind && is_ordinary(now);
    case Match::as_float: return is_number(now) && is_ordinary(now);
    case Match::number: return is_number(now);
    case Match::present: return now.kind != PM_TERM_NIL;
    case Match::any: break;
  }
  return true;
}

void note_change(const Guards::LookUp& look_up, const pm_term& now, TypeFeedback& changes) {
  const bool same_kind = look_up.found.kind == now.kind;
  if (!(is_number(look_up.found) && is_number(now)) && !(same_kind && now.kind == PM_TERM_BOOLEAN)) return;
  Change& change = changes[look_up.path];
  change = std::max(change, same_kind && is_ordinary(now) ? Change::value : Change::kind);
}

Bits feed_bits(Guards::Form form, const pm_term& term) {
  const bool integer = term.kind == PM_TERM_INTEGER;
  switch (form) {
    case Guards::Form::as_float: return bits_of(integer ? static_cast<double>(term.as.integer) : term.as.number);
    case Guards::Form::as_integer: return integer ? bits_of(term.as.integer) : 0;
    case Guards::Form::as_mask: return bits_of(term.as.integer != 0);
    case Guards::Form::is_integer: break;
  }
  return bits_of(integer);
}

bool same_keys(const Guards::Keys& list, const pm_compile& script, uint64_t handle) {
  const pm_term* keys = nullptr;
  size_t count = 0;
  if (!script.keys(script.self, handle, Guards::max_keys, &keys, &count)) return list.unlistable;
  return !list.unlistable && std::equal(list.keys.begin(), list.keys.end(), keys, keys + count, same_value);
}

}  // namespace

bool has_handle(const pm_term& term) {
  return term.kind == PM_TERM_OBJECT || (term.kind == PM_TERM_FUNCTION && term.as.handle != 0);
}

bool Guards::fits(const pm_compile& script, std::span<Bits> uniforms, Scratch& scratch, TypeFeedback& changes) const {
  const HandleScope handles(script);
  std::vector<pm_term>& found = scratch.found;
  found.resize(look_ups.size());
  scratch.handles.clear();

  // The check goes on after a number fails to match, so that one recompilation allows for all the numbers that changed.
  bool numbers_match = true;
  for (size_t i = 0; i < look_ups.size(); ++i) {
    const LookUp& look_up = look_ups[i];
    found[i] = look_up.object == entry ? script.entry(script.self, callback)
                                       : script.get(script.self, found[look_up.object].as.handle, &look_up.key);
    if (!matches(look_up, found[i])) {
      if (has_handle(look_up.found)) return false;
      note_change(look_up, found[i], changes);
      numbers_match = false;
    } else if (look_up.match == Match::value && has_handle(found[i])) {
      if (found[i].as.handle != found[look_up.alias].as.handle) return false;
      if (needs_distinct && look_up.alias == i) scratch.handles.push_back(found[i].as.handle);
    }
  }
  if (!numbers_match) return false;

  std::sort(scratch.handles.begin(), scratch.handles.end());
  if (std::adjacent_find(scratch.handles.begin(), scratch.handles.end()) != scratch.handles.end()) return false;
  for (const Keys& list : key_lists) {
    if (!same_keys(list, script, found[list.object].as.handle)) return false;
  }
  for (const Feed& feed : feeds) uniforms[feed.slot] = feed_bits(feed.form, found[feed.look_up]);
  return true;
}

bool Guards::overwrites_only_scalars(const Scratch& scratch) const {
  return std::ranges::all_of(overwritten, [&](uint32_t look_up) {
    const pm_term& held = scratch.found[look_up];
    return is_number(held) || held.kind == PM_TERM_BOOLEAN || held.kind == PM_TERM_STRING;
  });
}

void Guards::read_globals(const pm_environment& environment, std::span<Bits> uniforms) const {
  for (const auto& [global, field, slot] : global_fields) {
    const void* const data = environment.globals[global].columns[field].data;
    switch (environment.records[environment.globals[global].record].fields[field].type) {
      case PM_FLOAT32: uniforms[slot] = bits_of(double{*static_cast<const float*>(data)}); break;
      case PM_BOOL: uniforms[slot] = bits_of(*static_cast<const uint8_t*>(data) != 0); break;
      default: std::memcpy(&uniforms[slot], data, sizeof(Bits));
    }
  }
}

std::vector<std::string> Guards::uniform_names(const pm_environment& environment) const {
  std::vector<std::string> names(uniform_count);
  for (const Feed& feed : feeds) {
    names[feed.slot] = name_of(feed.look_up) + (feed.form == Form::is_integer ? "?integer" : "");
  }
  for (const auto& [global, field, slot] : global_fields) {
    const pm_global& record = environment.globals[global];
    names[slot] = fmt::format("{}.{}", record.name, environment.records[record.record].fields[field].name);
  }
  return names;
}

std::string Guards::name_of(uint32_t look_up) const {
  std::string indices;
  for (; look_up != entry; look_up = look_ups[look_up].object) {
    const pm_term& key = look_ups[look_up].key;
    if (key.kind == PM_TERM_STRING) return key.as.string + indices;
    if (key.kind == PM_TERM_INTEGER) indices.insert(0, fmt::format("[{}]", key.as.integer));
  }
  return "value" + indices;
}

}  // namespace polymote::compiler

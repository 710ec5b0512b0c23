#include "tools/session/merge.hpp"

#include <algorithm>

#include "common/toml/values.hpp"

namespace polymote {
namespace {

constexpr size_t unmatched = SIZE_MAX;

bool is_list_of_tables(const Setting& value) {
  return value.kind == Setting::Kind::list && !value.items.empty() && value.items[0].kind == Setting::Kind::table &&
         member_of(value.items[0], "value") == nullptr;  // a curve is one value
}

/// What tells an emitter from the others, as far as its own keys say.
std::string identity_of(const Setting& table) {
  for (const char* key : {"name", "script", "from"}) {
    if (const Setting* const value = member_of(table, key)) return value->text;
  }
  return {};
}

/// Where each table of `base` is in `later`: by its name, or else by its value, or else by its place.
std::vector<size_t> places_in(const Setting& later, const Setting& base) {
  std::vector<size_t> places(base.items.size(), unmatched);
  const auto match = [&](auto is_same) {
    for (size_t from = 0; from < places.size(); ++from) {
      for (size_t to = 0; to < later.items.size() && places[from] == unmatched; ++to) {
        if (std::ranges::count(places, to) == 0 && is_same(from, to)) places[from] = to;
      }
    }
  };
  match([&](size_t from, size_t to) {
    return !identity_of(base.items[from]).empty() && identity_of(base.items[from]) == identity_of(later.items[to]);
  });
  match([&](size_t from, size_t to) { return same_value(base.items[from], later.items[to]); });
  match([](size_t from, size_t to) { return from == to; });
  return places;
}

void merge_list(const Setting& base, const Setting& ours, Setting& theirs) {
  const std::vector<size_t> in_ours = places_in(ours, base);
  const std::vector<size_t> in_theirs = places_in(theirs, base);
  std::vector<Setting> items;
  for (size_t place = 0; place < theirs.items.size(); ++place) {
    const Setting& item = theirs.items[place];
    const auto index = static_cast<size_t>(std::ranges::find(in_theirs, place) - in_theirs.begin());
    if (index < in_ours.size() && in_ours[index] != unmatched) {
      items.push_back(merged(base.items[index], ours.items[in_ours[index]], item));
    } else if (index == in_ours.size() || !same_value(base.items[index], item)) {
      items.push_back(item);
    }
  }
  for (size_t place = 0; place < ours.items.size(); ++place) {
    const auto is_same = [&](const Setting& item) { return same_value(item, ours.items[place]); };
    if (std::ranges::count(in_ours, place) > 0 || std::ranges::any_of(theirs.items, is_same)) continue;
    const auto at = items.begin() + static_cast<std::ptrdiff_t>(std::min(place, items.size()));
    items.insert(at, ours.items[place])->where = {};
  }
  theirs.items = std::move(items);
}

void merge_table(const Setting& base, const Setting& ours, Setting& theirs) {
  for (const Setting& item : ours.items) {
    const Setting* const before = member_of(base, item.key);
    if (const Setting* const other = member_of(theirs, item.key)) {
      set_member(theirs, item.key, merged(before != nullptr ? *before : Setting{}, item, *other));
    } else if (before == nullptr) {
      set_member(theirs, item.key, item);
    }
  }
  for (const Setting& before : base.items) {
    const Setting* const other = member_of(theirs, before.key);
    if (member_of(ours, before.key) == nullptr && other != nullptr && same_value(before, *other))
      remove_member(theirs, before.key);
  }
}

}  // namespace

Setting merged(const Setting& base, const Setting& ours, Setting theirs) {
  if (same_value(base, ours)) return theirs;
  const bool same_kinds = base.kind == ours.kind && base.kind == theirs.kind;
  if (same_kinds && base.kind == Setting::Kind::table) {
    merge_table(base, ours, theirs);
  } else if (is_list_of_tables(base) && is_list_of_tables(ours) && is_list_of_tables(theirs)) {
    merge_list(base, ours, theirs);
  } else if (same_value(base, theirs)) {
    return ours;
  }
  return theirs;
}

}  // namespace polymote

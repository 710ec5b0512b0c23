#include "runtime/asset/read_neighbours.hpp"

#include "common/text/names.hpp"
#include "runtime/asset/read_physics.hpp"

namespace polymote {

void read_neighbours(TableReader& table, EmitterDescription& emitter) {
  const Setting* const setting = table.find_table("neighbours", "{ radius = 1 }");
  if (setting == nullptr) return;
  if (setting->kind != Setting::Kind::table) setting->refuse("a table, { radius = 1, max = 16 }");
  TableReader keys(*setting);
  NeighbourSearch search{.of = emitter.name, .where = setting->where};
  search.radius = keys.number("radius", search.radius * emitter.metre(), length_limits);
  search.max = keys.count("max", search.max, {1, max_neighbours});
  if (const Setting* const of = keys.find("of", {.form = Form::emitter, .fallback = string_value(emitter.name)}))
    search.of = of->string();
  keys.finish();
  emitter.neighbours = std::move(search);
}

void find_searched_emitters(std::vector<EmitterDescription>& emitters) {
  for (EmitterDescription& emitter : emitters) {
    if (!emitter.neighbours) continue;
    NeighbourSearch& search = *emitter.neighbours;
    const auto source = index_named(emitters, search.of);
    if (!source) throw Error(search.where, "this effect has " + none_named(emitters, search.of, "emitter"));
    search.source = *source;
  }
}

}  // namespace polymote

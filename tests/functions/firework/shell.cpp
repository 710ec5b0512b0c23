// The scripts beside this file, as a native effect.
#include <polymote/native_effect.h>

#include <array>

namespace {

struct Shell {
  explicit Shell(pm_native_lookup* names) : lookup(names) {}

  size_t field(const char* name) const { return pm_particle_field(lookup, name); }
  size_t emitter_field(const char* name, uint32_t type = PM_FLOAT64) const {
    return lookup->field(lookup, "Emitter", name, type);
  }
  const pm_function* fx(const char* name, size_t count) const { return lookup->function(lookup, "fx", name, count); }

  pm_native_lookup* lookup;  // for the members below only
  size_t x = field("x"), y = field("y"), vx = field("vx"), vy = field("vy"), vz = field("vz");
  size_t r = field("r"), g = field("g"), age = field("age"), lifetime = field("lifetime");
  size_t id = lookup->field(lookup, "Particle", "id", PM_INT64);
  size_t emitter_x = emitter_field("x"), time = emitter_field("time"), per_metre = emitter_field("per_metre");
  size_t alive = emitter_field("alive", PM_INT64);
  const pm_function* rand = fx("rand", 2);
  const pm_function* noise = fx("noise", 3);
  const pm_function* curl = fx("curl", 3);
  const pm_function* emit = fx("emit", 2);
  const pm_function* event = fx("event", 1);
};

struct Row {
  const pm_native_batch* batch;
  size_t index;

  template <class Stored = float>
  Stored& at(size_t field) const {
    return static_cast<Stored*>(batch->fields[field])[index];
  }
  void set(size_t field, double value) const { at(field) = static_cast<float>(value); }
  double number(size_t which) const { return pm_number(batch, index, which); }
};

const char* tick(const Shell& self, Row e) {
  e.at<double>(self.emitter_x) = e.at<double>(self.time);
  e.at<double>(self.per_metre) = 3;
  return e.at<int64_t>(self.alive) == 20 ? pm_emit(e.batch, e.index, self.emit, "stars", 2) : nullptr;
}

const char* init(const Shell& self, Row p) {
  p.set(self.y, 0.1);
  p.set(self.vy, pm_call2(p.batch, p.index, self.rand, -3, 1));
  p.set(self.lifetime, pm_call2(p.batch, p.index, self.rand, 0.2, 0.5));
  return p.at<int64_t>(self.id) % 7 == 0 ? pm_event(p.batch, p.index, self.event, "launch") : nullptr;
}

const char* update(const Shell& self, Row p) {
  const double age = p.at(self.age);
  const std::array<pm_value, 3> place{{{p.at(self.x)}, {p.at(self.y)}, {age}}};
  std::array<pm_value, 3> flow{};
  pm_call(p.batch, p.index, self.curl, place.data(), flow.data());
  p.set(self.vx, p.at(self.vx) + flow[0].number * p.number(0));
  p.set(self.vz, p.at(self.vz) + flow[2].number * p.number(0));
  const double red = p.at(self.r) * 0.99;
  p.set(self.r, red);
  if (pm_call3(p.batch, p.index, self.noise, static_cast<double>(p.at<int64_t>(self.id)), age * 9, 0) > 0.4) {
    if (const char* error = pm_emit(p.batch, p.index, self.emit, "stars", 1.5)) return error;
  }
  p.set(self.r, red + 0.001);
  return nullptr;
}

const char* on_hit(const Shell& self, Row p) {
  p.set(self.g, p.number(1) + p.number(0) - p.number(2));
  return pm_event(p.batch, p.index, self.event, p.at(self.vy) > 1 ? "bang" : "tap");
}

const char* on_death(const Shell& self, Row p) {
  p.set(self.y, p.at(self.y) + 1.0);
  const char* error = pm_emit(p.batch, p.index, self.emit, "stars", pm_call2(p.batch, p.index, self.rand, 0, 4));
  return error != nullptr ? error : pm_event(p.batch, p.index, self.event, "boom");
}

template <auto callback>
const char* each_row(void* instance, const pm_native_batch* batch) {
  for (size_t row = 0; row < batch->count; ++row) {
    if (const char* error = callback(*static_cast<const Shell*>(instance), {batch, row})) return error;
  }
  return nullptr;
}

void* create(pm_native_lookup* lookup) { return new Shell(lookup); }
void destroy(void* instance) { delete static_cast<Shell*>(instance); }

constexpr std::array<pm_native_callback, 5> callbacks{{{"tick", each_row<tick>},
                                                       {"init", each_row<init>},
                                                       {"update", each_row<update>},
                                                       {"on_hit", each_row<on_hit>},
                                                       {"on_death", each_row<on_death>}}};
constexpr pm_native_effect effect{sizeof(pm_native_effect), PM_ABI_MAJOR,    PM_ABI_MINOR, create, destroy,
                                  callbacks.data(),         callbacks.size()};

}  // namespace

const pm_native_effect* pm_native_effect_entry() { return &effect; }

// The fountain as a native effect. Like a script, it computes in double and rounds a field only when it is done with
// it, so it gives the same bits as fountain.lua.
#include <polymote/native_effect.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <numbers>

namespace {

constexpr double radius = 1.4, top = 0.8;  // the pedestal, as fountain.toml draws it
constexpr int jets = 10, nozzles = 18;     // the nozzles that are not jets feed the plume
constexpr double turn = 2 * std::numbers::pi;

// One playing fountain: all that it has looked up by name.
struct Fountain {
  explicit Fountain(pm_native_lookup* host)
      : x(pm_particle_field(host, "x")),
        y(pm_particle_field(host, "y")),
        z(pm_particle_field(host, "z")),
        vx(pm_particle_field(host, "vx")),
        vy(pm_particle_field(host, "vy")),
        vz(pm_particle_field(host, "vz")),
        r(pm_particle_field(host, "r")),
        g(pm_particle_field(host, "g")),
        b(pm_particle_field(host, "b")),
        a(pm_particle_field(host, "a")),
        size(pm_particle_field(host, "size")),
        aspect(pm_particle_field(host, "aspect")),
        spring(pm_particle_field(host, "spring")),
        lifetime(pm_particle_field(host, "lifetime")),
        age(pm_particle_field(host, "age")),
        id(host->field(host, "Particle", "id", PM_INT64)),
        gravity(host->param(host, "gravity")),
        pressure(host->param(host, "pressure")),
        bounce(host->param(host, "bounce")),
        drift(host->param(host, "drift")),
        rand(host->function(host, "fx", "rand", 2)),
        sin(host->function(host, "math", "sin", 1)),
        cos(host->function(host, "math", "cos", 1)) {}

  size_t x, y, z, vx, vy, vz, r, g, b, a, size, aspect, spring, lifetime, age, id;
  const double *gravity, *pressure, *bounce, *drift;
  const pm_function *rand, *sin, *cos;
};

// One row of a batch.
struct Drop {
  double get(size_t field) const { return pm_floats(batch, field)[row]; }
  void set(size_t field, double value) const { pm_floats(batch, field)[row] = static_cast<float>(value); }
  double rand(double low = 0, double high = 1) const { return pm_call2(batch, row, f.rand, low, high); }

  // Throws it up and out, from `offset` metres off the pedestal's middle. Returns its x before rounding.
  double launch(double heading, double offset, double outward, double upward) const {
    const double dx = pm_call1(batch, row, f.cos, heading);
    const double dz = pm_call1(batch, row, f.sin, heading);
    set(f.x, dx * offset);
    set(f.y, top);
    set(f.z, dz * offset);
    set(f.vx, dx * outward * *f.pressure);
    set(f.vy, upward * *f.pressure);
    set(f.vz, dz * outward * *f.pressure);
    return dx * offset;
  }

  // Swings from blue through violet to gold, and back, as `phase` grows. Colours above 1 glow.
  void paint(double phase, double shine) const {
    const double warmth = 0.5 + 0.5 * pm_call1(batch, row, f.sin, phase);
    set(f.r, shine * (0.15 + 6 * warmth * warmth));
    set(f.g, shine * (0.7 + 6 * (warmth - 0.5) * (warmth - 0.5)));
    set(f.b, shine * (6.5 - 6 * warmth * warmth));
  }

  void init(double t) const {
    const int64_t nozzle = static_cast<const int64_t*>(batch->fields[f.id])[row] % nozzles;
    const double stray = rand();
    const double lift = rand();
    double phase = t * *f.drift;
    if (nozzle < jets) {
      const double heading = static_cast<double>(nozzle) * (turn / jets) + 0.15 * t + rand(0, 0.025);
      const double x = launch(heading, 1.1, 2.3 + 0.06 * stray, 6.7 + 0.08 * lift);
      phase += 3.4 + 0.6 * x;
    } else {
      launch(rand(0, turn), 0.05, 0.05 + 1.3 * stray * stray, 9.3 + 0.9 * (lift - stray));
    }
    set(f.spring, *f.bounce * rand(0.8, 1.15));

    const double grain = rand();
    if (grain < 0.06) {  // a few are wisps of mist
      set(f.size, 0.7);
      paint(phase, 0.008);
    } else {
      set(f.size, 0.035 + 0.05 * grain * grain * grain);
      paint(phase, rand(0.5, 2.2));
    }
  }

  void update(double dt) const {
    double vy = get(f.vy) - *f.gravity * dt;
    const double x = get(f.x) + get(f.vx) * dt;
    double y = get(f.y) + vy * dt;
    const double z = get(f.z) + get(f.vz) * dt;

    const double surface = x * x + z * z < radius * radius ? top : 0;
    if (y < surface) {
      y = surface;
      vy = -get(f.spring) * vy;
    }

    set(f.x, x);
    set(f.y, y);
    set(f.z, z);
    set(f.vy, vy);
    set(f.aspect, 1 + 0.45 * std::abs(vy));                 // a fast drop is a streak
    set(f.a, std::min(get(f.lifetime) - get(f.age), 1.0));  // it fades in its last second
  }

  const Fountain& f;
  const pm_native_batch* batch;
  size_t row;
};

template <void (Drop::*callback)(double) const>
const char* for_each_drop(void* instance, const pm_native_batch* batch) {
  for (size_t row = 0; row < batch->count; ++row) {
    const Drop drop{*static_cast<const Fountain*>(instance), batch, row};
    (drop.*callback)(pm_number(batch, row, 0));
  }
  return nullptr;
}

}  // namespace

const pm_native_effect* pm_native_effect_entry() {
  static constexpr std::array<pm_native_callback, 2> callbacks{
      {{"init", for_each_drop<&Drop::init>}, {"update", for_each_drop<&Drop::update>}}};
  static constexpr pm_native_effect effect{
      .size = sizeof(pm_native_effect),
      .abi_major = PM_ABI_MAJOR,
      .abi_minor = PM_ABI_MINOR,
      .create = [](pm_native_lookup* host) -> void* { return new (std::nothrow) Fountain(host); },
      .destroy = [](void* instance) { delete static_cast<Fountain*>(instance); },
      .callbacks = callbacks.data(),
      .callback_count = callbacks.size(),
  };
  return &effect;
}

// A native effect that is built several times, as a user would: with no visibility flags. It sets x to VERSION, or to
// what a library beside it says, and y to the number of instances that this load of the library has made.
#include <polymote/native_effect.h>

#ifndef VERSION
extern "C" int version_from_neighbour();
#define VERSION version_from_neighbour()
#endif

// GCC makes this static unique in the process.
inline int& version() {
  static int number = VERSION;
  return number;
}

namespace {

struct Fields {
  size_t x, y;
};

int instances = 0;

void* create(pm_native_lookup* lookup) {
  ++instances;
  return new Fields{pm_particle_field(lookup, "x"), pm_particle_field(lookup, "y")};
}

void destroy(void* instance) { delete static_cast<Fields*>(instance); }

const char* update(void* instance, const pm_native_batch* batch) {
  const auto& fields = *static_cast<Fields*>(instance);
  for (size_t row = 0; row < batch->count; ++row) {
    pm_floats(batch, fields.x)[row] = static_cast<float>(version());
    pm_floats(batch, fields.y)[row] = static_cast<float>(instances);
  }
  return nullptr;
}

}  // namespace

const pm_native_effect* pm_native_effect_entry() {
  static const pm_native_callback callback{"update", update};
  static const pm_native_effect effect{sizeof(effect), PM_ABI_MAJOR, PM_ABI_MINOR, create, destroy, &callback, 1};
  return &effect;
}

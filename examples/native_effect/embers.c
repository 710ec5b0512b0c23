/* Embers that drift upwards and fade: a whole native effect in C11. Outside this project, build it with
 *
 *     cc -O2 -ffp-contract=off -shared -fPIC -I POLYMOTE/host/include embers.c -o embers.so */
#include <polymote/native_effect.h>
#include <stdlib.h>

/* One playing emitter's state: here, only what it has looked up. */
typedef struct Embers {
  size_t vx, vy, vz, a, progress;
  const double* lift;
  const pm_function* rand;
} Embers;

static void* create(pm_native_lookup* lookup) {
  Embers* self = malloc(sizeof(Embers));
  if (self == NULL) return NULL;
  self->vx = pm_particle_field(lookup, "vx");
  self->vy = pm_particle_field(lookup, "vy");
  self->vz = pm_particle_field(lookup, "vz");
  self->a = pm_particle_field(lookup, "a");
  self->progress = lookup->field(lookup, "Particle", "progress", PM_FLOAT64);
  self->lift = lookup->param(lookup, "lift");
  self->rand = lookup->function(lookup, "fx", "rand", 2);
  return self;
}

static const char* init(void* instance, const pm_native_batch* batch) {
  const Embers* self = instance;
  float* vx = pm_floats(batch, self->vx);
  float* vz = pm_floats(batch, self->vz);
  for (size_t row = 0; row < batch->count; ++row) {
    vx[row] = (float)pm_call2(batch, row, self->rand, -0.5, 0.5);
    vz[row] = (float)pm_call2(batch, row, self->rand, -0.5, 0.5);
  }
  return NULL;
}

static const char* update(void* instance, const pm_native_batch* batch) {
  const Embers* self = instance;
  const double* progress = batch->fields[self->progress];
  float* vy = pm_floats(batch, self->vy);
  float* a = pm_floats(batch, self->a);
  for (size_t row = 0; row < batch->count; ++row) {
    const double dt = pm_number(batch, row, 0);
    vy[row] = (float)(vy[row] + *self->lift * dt);
    a[row] = (float)(1.0 - progress[row]);
  }
  return NULL;
}

const pm_native_effect* pm_native_effect_entry(void) {
  static const pm_native_callback callbacks[] = {{"init", init}, {"update", update}};
  static const pm_native_effect effect = {
      .size = sizeof(pm_native_effect),
      .abi_major = PM_ABI_MAJOR,
      .abi_minor = PM_ABI_MINOR,
      .create = create,
      .destroy = free,
      .callbacks = callbacks,
      .callback_count = sizeof(callbacks) / sizeof(callbacks[0]),
  };
  return &effect;
}

/* A native effect built against ABI 1.2. Its `update` does p.x = params.stride * sqrt(dt). */
#include <polymote/native_effect.h>
#include <stdlib.h>

typedef struct Effect {
  size_t x;
  const double* stride;
  const pm_function* root;
} Effect;

static void* create(pm_native_lookup* lookup) {
  Effect* effect = malloc(sizeof *effect);
  if (effect == NULL) return NULL;
  effect->x = pm_particle_field(lookup, "x");
  effect->stride = lookup->param(lookup, "stride");
  effect->root = lookup->function(lookup, "math", "sqrt", 1);
  return effect;
}

static const char* update(void* instance, const pm_native_batch* batch) {
  const Effect* effect = instance;
  for (size_t row = 0; row < batch->count; ++row) {
    const double root = pm_call1(batch, row, effect->root, pm_number(batch, row, 0));
    pm_floats(batch, effect->x)[row] = (float)(*effect->stride * root);
  }
  return NULL;
}

const pm_native_effect* pm_native_effect_entry(void) {
  static const pm_native_callback callbacks[] = {{"update", update}};
  static const pm_native_effect effect = {sizeof effect, PM_ABI_MAJOR, PM_ABI_MINOR, create, free, callbacks, 1};
  return &effect;
}

/* A native effect whose `tick` never returns. */
#include <polymote/native_effect.h>

static volatile bool spinning = true;

static void* create(pm_native_lookup* lookup) { return lookup; }

static void destroy(void* instance) { (void)instance; }

static const char* tick(void* instance, const pm_native_batch* batch) {
  (void)instance;
  (void)batch;
  while (spinning) continue;
  return NULL;
}

const pm_native_effect* pm_native_effect_entry(void) {
  static const pm_native_callback callbacks[] = {{"tick", tick}};
  static const pm_native_effect effect = {sizeof effect, PM_ABI_MAJOR, PM_ABI_MINOR, create, destroy, callbacks, 1};
  return &effect;
}

/* A language plugin in plain C11. A script is one number, which `update` adds to each particle's x. */
#include <polymote/plugin_abi.h>

#include <stdlib.h>
#include <string.h>

typedef struct drift_script {
  pm_script table;
  const pm_environment* environment;
  pm_context* context;
  double drift;
} drift_script;

static void fail(pm_context* context, uint32_t line, const char* message) {
  const pm_diagnostic diagnostic = {.size = sizeof diagnostic, .severity = PM_ERROR, .line = line, .message = message};
  context->report(context, &diagnostic);
}

static bool defines(void* self, size_t callback) {
  const drift_script* script = self;
  return strcmp(script->environment->callbacks[callback].name, "update") == 0;
}

static bool call(void* self, const pm_batch* batch) {
  const drift_script* script = self;
  const pm_environment* environment = script->environment;
  const pm_record* particle = &environment->records[environment->callbacks[batch->callback].parameters[0].record];
  if (script->drift < 0) {
    fail(script->context, 1, "the drift is backwards");
    return false;
  }
  for (size_t field = 0; field < particle->field_count; ++field) {
    if (strcmp(particle->fields[field].name, "x") != 0) continue;
    const pm_column x = batch->arguments[0][field];
    for (size_t row = 0; row < batch->count; ++row) ((float*)x.data)[row * x.stride] += (float)script->drift;
  }
  return true;
}

static const void* no_extension(void* self, const char* id) {
  (void)self;
  (void)id;
  return NULL;
}

static const pm_script* load(void* self, const char* path, const pm_environment* environment, pm_context* context) {
  (void)self;
  size_t length = 0;
  const char* error = NULL;
  const char* text = context->read_source(context, path, &length, &error);
  char* end = NULL;
  const double drift = text != NULL ? strtod(text, &end) : 0;
  if (text == NULL || end == text) {
    fail(context, 1, text == NULL ? error : "a number is expected");
    return NULL;
  }
  drift_script* script = malloc(sizeof *script);
  if (script == NULL) abort();
  *script = (drift_script){{sizeof(pm_script), script, free, defines, call, no_extension}, environment, context, drift};
  return &script->table;
}

static const pm_engine* start(char* error, size_t error_capacity) {
  (void)error;
  (void)error_capacity;
  pm_engine* engine = malloc(sizeof *engine);
  if (engine == NULL) abort();
  *engine = (pm_engine){sizeof *engine, engine, free, load, no_extension};
  return engine;
}

const pm_plugin* pm_plugin_entry(void) {
  static const pm_plugin plugin = {sizeof plugin, PM_ABI_MAJOR, PM_ABI_MINOR, "drift", ".drift", "Drift 1", 0, start};
  return &plugin;
}

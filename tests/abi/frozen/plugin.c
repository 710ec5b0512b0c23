/* A language built against ABI 1.2, which uses every struct of it. Its scripts have one sentence, `FIELD PARAM
 * FUNCTION`, and `update` does p.FIELD = params.PARAM * FUNCTION(dt) + pi. */
#include <polymote/plugin_abi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Script {
  pm_script table;
  pm_context* context;
  size_t update, field;
  const double* param;
  const pm_function* function;
  double pi;
  atomic_bool interrupted;
} Script;

static bool same(const char* one, const char* other) { return strcmp(one, other) == 0; }

static bool fail(pm_context* context, const char* message) {
  const pm_diagnostic diagnostic = {sizeof diagnostic, PM_ERROR, 1, NULL, message, "a:1: in the sentence"};
  context->report(context, &diagnostic);
  return false;
}

static size_t find_field(const pm_record* record, const char* name, uint32_t type, uint32_t flags) {
  for (size_t i = 0; i < record->field_count; ++i) {
    if (same(record->fields[i].name, name) && record->fields[i].type == type && record->fields[i].flags == flags)
      return i;
  }
  return SIZE_MAX;
}

static bool bind(Script* script, const pm_environment* environment, const char* text) {
  char field[16], param[16], function[16];
  if (sscanf(text, "%15s %15s %15s", field, param, function) != 3) return false;
  for (size_t i = 0; i < environment->callback_count; ++i) {
    const pm_callback* callback = &environment->callbacks[i];
    if (!same(callback->name, "update") || callback->parameters[0].type != PM_RECORD) continue;
    script->update = i;
    script->field = find_field(&environment->records[callback->parameters[0].record], field, PM_FLOAT32, 0);
  }
  for (size_t i = 0; i < environment->global_count; ++i) {
    const pm_global* global = &environment->globals[i];
    const size_t found = find_field(&environment->records[global->record], param, PM_FLOAT64, PM_FIELD_READ_ONLY);
    if (same(global->name, "params") && found != SIZE_MAX) script->param = global->columns[found].data;
  }
  for (size_t i = 0; i < environment->function_count; ++i) {
    const pm_function* candidate = &environment->functions[i];
    const bool fits = candidate->parameter_count == 1 && candidate->result_count == 1 &&
                      pm_function_flags(environment, candidate) == 0;
    if (fits && same(candidate->module, "math") && same(candidate->name, function)) script->function = candidate;
  }
  for (size_t i = 0; i < environment->constant_count; ++i) {
    if (same(environment->constants[i].name, "PI")) script->pi = environment->constants[i].value;
  }
  return script->field != SIZE_MAX && script->param != NULL && script->function != NULL;
}

static bool defines(void* self, size_t callback) { return callback == ((Script*)self)->update; }

static bool call(void* self, const pm_batch* batch) {
  Script* script = self;
  const pm_column field = batch->arguments[0][script->field];
  const pm_column dt = batch->arguments[1][0];
  for (size_t row = 0; row < batch->count; ++row) {
    __atomic_store_n(&script->context->row, row, __ATOMIC_RELAXED);
    if (script->interrupted) return fail(script->context, "interrupted");
    const pm_value argument = {.number = ((const double*)dt.data)[row * dt.stride]};
    pm_value result;
    const char* error = script->function->call(script->context, &argument, &result);
    if (error != NULL) return fail(script->context, error);
    ((float*)field.data)[row * field.stride] = (float)(*script->param * result.number + script->pi);
  }
  return true;
}

static void interrupt(void* self) { ((Script*)self)->interrupted = true; }

static void destroy(void* self) {
  Script* script = self;
  script->context->set_interrupt(script->context, NULL, NULL);
  free(script);
}

static const void* no_extension(void* self, const char* id) {
  (void)self;
  (void)id;
  return NULL;
}

static const pm_script* load(void* self, const char* path, const pm_environment* environment, pm_context* context) {
  (void)self;
  Script* script = malloc(sizeof *script);
  if (script == NULL) abort();
  *script = (Script){{sizeof(pm_script), script, destroy, defines, call, no_extension}, context, SIZE_MAX, SIZE_MAX};
  context->set_interrupt(context, interrupt, script);

  size_t length = 0;
  const char* error = NULL;
  const char* text = context->read_source(context, path, &length, &error);
  if (text == NULL || !bind(script, environment, text)) {
    fail(context, text == NULL ? error : "the sentence makes no sense");
    destroy(script);
    return NULL;
  }
  context->print(context, text, length);
  return &script->table;
}

static const pm_engine* start(char* error, size_t error_capacity) {
  pm_engine* engine = malloc(sizeof *engine);
  if (engine == NULL) {
    snprintf(error, error_capacity, "out of memory");
    return NULL;
  }
  *engine = (pm_engine){sizeof *engine, engine, free, load, no_extension};
  return engine;
}

const pm_plugin* pm_plugin_entry(void) {
  static const pm_plugin plugin = {sizeof plugin, PM_ABI_MAJOR, PM_ABI_MINOR, "frozen", ".frozen", "Frozen 1", 0,
                                   start};
  return &plugin;
}

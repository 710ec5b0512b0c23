/* The tables that the host sees: plugin, engine, script, and the compile extension. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formula.h"

bool report(pm_context* context, uint32_t line, const char* format, ...) {
  char message[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  const pm_diagnostic diagnostic = {.size = sizeof diagnostic, .severity = PM_ERROR, .line = line, .message = message};
  context->report(context, &diagnostic);
  return false;
}

/* ---- The compile extension. A script has no live state, so there is nothing to look up or to release ------------- */

/* Scripts share kernels by this code, so it must change with the source. */
static pm_term entry(void* self, size_t callback) {
  return (pm_term){.kind = PM_TERM_FUNCTION, .code = ((script*)self)->hash + callback};
}

static const pm_graph* graph(void* given, uint64_t code) {
  const script* self = given;
  const uint64_t callback = code - self->hash;
  return callback < self->environment->callback_count && self->formulas[callback] ? &self->formulas[callback]->graph
                                                                                  : NULL;
}

static pm_term get(void* self, uint64_t handle, const pm_term* key) {
  (void)self, (void)handle, (void)key;
  return (pm_term){.kind = PM_TERM_NIL};
}

static bool keys(void* self, uint64_t handle, size_t limit, const pm_term** found, size_t* count) {
  (void)self, (void)handle, (void)limit, (void)found, (void)count;
  return false;
}

static void release(void* self) { (void)self; }

/* ---- A script. It has no loops, so it needs no interrupt ----------------------------------------------------------
 */

static void destroy(void* given) {
  script* self = given;
  for (size_t i = 0; i < self->environment->callback_count; ++i) free(self->formulas[i]);
  free(self->path);
  free(self);
}

static bool defines(void* self, size_t callback) { return ((script*)self)->formulas[callback] != NULL; }

static bool call(void* self, const pm_batch* batch) { return run(self, batch); }

static const void* extension(void* self, const char* id) {
  return strcmp(id, PM_EXT_COMPILE) == 0 ? &((script*)self)->compile : NULL;
}

/* ---- The engine. It has no state, so one table serves every host --------------------------------------------------
 */

static const pm_script* load(void* engine, const char* path, const pm_environment* environment, pm_context* context) {
  (void)engine;
  size_t length = 0;
  const char* error = NULL;
  const char* source = context->read_source(context, path, &length, &error);
  script* self = source ? calloc(1, sizeof(script) + environment->callback_count * sizeof(formula*)) : NULL;
  if (!self) {
    report(context, 0, "%s", source ? "out of memory" : error);
    return NULL;
  }
  self->table = (pm_script){sizeof(pm_script), self, destroy, defines, call, extension};
  self->compile = (pm_compile){sizeof(pm_compile), self, entry, get, keys, graph, release};
  self->environment = environment;
  self->context = context;
  self->path = strdup(path);
  self->hash = 0xcbf29ce484222325U; /* FNV-1a */
  for (size_t i = 0; i < length; ++i) self->hash = (self->hash ^ (unsigned char)source[i]) * 0x100000001b3U;

  if (self->path ? parse(self, source, length) : report(context, 0, "out of memory")) return &self->table;
  destroy(self);
  return NULL;
}

static const void* no_extension(void* self, const char* id) {
  (void)self, (void)id;
  return NULL;
}

static const pm_engine* start(char* error, size_t error_capacity) {
  (void)error, (void)error_capacity;
  static const pm_engine engine = {sizeof engine, NULL, release, load, no_extension};
  return &engine;
}

const pm_plugin* pm_plugin_entry(void) {
  static const pm_plugin plugin = {sizeof plugin, PM_ABI_MAJOR, PM_ABI_MINOR, "formula", ".formula", "Formula 1", 0,
                                   start};
  return &plugin;
}

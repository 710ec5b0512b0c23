/* A plugin with one oddity, which the macro ODDITY names. */
#include <polymote/plugin_abi.h>

#include <stdio.h>
#include <string.h>

static bool is(const char* oddity) { return strcmp(ODDITY, oddity) == 0; }

#ifdef ODD_unresolved
void a_function_of_a_missing_runtime(void);
#endif

static const pm_engine* start(char* error, size_t error_capacity) {
  static const pm_engine short_engine = {.size = sizeof(size_t)};
#ifdef ODD_unresolved
  a_function_of_a_missing_runtime();
#endif
  snprintf(error, error_capacity, "the runtime is out of order");
  return is("short_engine") ? &short_engine : NULL;
}

#ifdef ODD_no_entry
#define pm_plugin_entry some_other_name
#endif

const pm_plugin* pm_plugin_entry(void) {
  static struct {
    pm_plugin known;
    uint64_t added_later;
  } table;
  pm_plugin* plugin = &table.known;
  *plugin = (pm_plugin){sizeof *plugin, PM_ABI_MAJOR, PM_ABI_MINOR, ODDITY, "." ODDITY, "Odd 1", 0, start};
  if (is("newer_major")) plugin->abi_major += 1;
  if (is("newer_minor")) plugin->abi_minor += 1;
  if (is("newer_minor")) plugin->size = sizeof table;
  if (is("short_table")) plugin->size = offsetof(pm_plugin, start);
  if (is("null_name")) plugin->language = NULL;
  if (is("no_dot")) plugin->file_extension = "odd";
  if (is("same_language")) plugin->language = "drift";
  if (is("same_extension")) plugin->file_extension = ".drift";
  return is("null_table") ? NULL : plugin;
}

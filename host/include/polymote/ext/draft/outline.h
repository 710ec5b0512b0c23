/* The outline extension: a script lists its functions, so that the host can point at a callback, and warn of a name
 * that just misses being one. It is a draft. Its id changes whenever it does. */
#ifndef POLYMOTE_EXT_DRAFT_OUTLINE_H
#define POLYMOTE_EXT_DRAFT_OUTLINE_H

#include <polymote/plugin_abi.h>

#define PM_EXT_OUTLINE "outline/draft-1" /* an extension of pm_script; the table is a pm_outline */

typedef struct pm_outline {
  size_t size;
  void* self;
  /* Calls `visit` for each function that the script holds at its top level, in any order. `file` is the path that was
   * given to read_source. Called like the script's own table. It runs none of the script's code. */
  void (*functions)(void* self, void (*visit)(void* list, const char* name, const char* file, uint32_t line),
                    void* list);
} pm_outline;

#endif

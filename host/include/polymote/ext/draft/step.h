/* The step extension: a script is told of each step of the simulation. Which calls reach the interpreter depends on the
 * tier, and these do not, so they suit work that a script can observe, such as clearing weak references.
 * It is a draft. Its id changes whenever it does. */
#ifndef POLYMOTE_EXT_DRAFT_STEP_H
#define POLYMOTE_EXT_DRAFT_STEP_H

#include <polymote/plugin_abi.h>

#define PM_EXT_STEP "step/draft-1" /* an extension of pm_script; the table is a pm_step */

typedef struct pm_step {
  size_t size;
  void* self;
  /* Called like the script's own table, before each step of a script that may be compiled. It runs none of the script's
   * code. Returns whether the script's state may have changed. */
  bool (*begin)(void* self);
} pm_step;

#endif

/* The shared-state extension, for a runtime in which one script can change what another reads.
 * It is a draft. Its id changes whenever it does.
 *
 * The host keeps what a kernel has read of a script's state until it next calls that script. With this extension it
 * also reads the state again whenever `changes` has grown. A plugin that keeps its scripts apart does without it. */
#ifndef POLYMOTE_EXT_DRAFT_SHARED_STATE_H
#define POLYMOTE_EXT_DRAFT_SHARED_STATE_H

#include <polymote/plugin_abi.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PM_EXT_SHARED_STATE "shared-state/draft-1" /* an extension of pm_script; the table is a pm_shared_state */

typedef struct pm_shared_state {
  size_t size;
  void* self;
  /* A count that never falls, and has grown whenever other code may have changed something that this script can read.
   * The host asks before each launch of a kernel, so it should be quick, and take no lock. */
  uint64_t (*changes)(void* self);
} pm_shared_state;

#ifdef __cplusplus
}
#endif

#endif

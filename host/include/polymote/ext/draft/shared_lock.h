/* The shared lock extension: an engine names a lock that the scripts of all hosts in the process take in turn, such as
 * Python's global interpreter lock. The time that a script waits for it is not on that script's clock.
 * It is a draft. Its id changes whenever it does. */
#ifndef POLYMOTE_EXT_DRAFT_SHARED_LOCK_H
#define POLYMOTE_EXT_DRAFT_SHARED_LOCK_H

#include <polymote/plugin_abi.h>

#define PM_EXT_SHARED_LOCK "shared_lock/draft-1" /* an extension of pm_engine; the table is a pm_shared_lock */

typedef struct pm_shared_lock {
  size_t size;
  /* Memory that holds the lock's mutexes and condition variables, and none that a script can wait on by itself. It
   * lives as long as the process. A runtime may give the lock up in the middle of a call without telling its plugin, so
   * the host finds a wait by the address that the thread sleeps on. */
  const void* address;
  size_t length;
} pm_shared_lock;

#endif

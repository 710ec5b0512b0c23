/* The fields extension: a script says which fields it can touch, and the host need not compute the others.
 * It is a draft. Its id changes whenever it does. */
#ifndef POLYMOTE_EXT_DRAFT_FIELDS_H
#define POLYMOTE_EXT_DRAFT_FIELDS_H

#include <polymote/plugin_abi.h>

#define PM_EXT_FIELDS "fields/draft-1" /* an extension of pm_script; the table is a pm_fields */

typedef struct pm_fields {
  size_t size;
  void* self;
  /* Called like the script's own table. The answer must not change. Where it is false, that field's column in a batch
   * may hold anything. */
  bool (*uses)(void* self, size_t record, size_t field);
} pm_fields;

#endif

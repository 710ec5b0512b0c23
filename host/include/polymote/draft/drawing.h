/* What the OpenGL renderer and the preview need beyond draw_list.h. This is a draft, as tools.h is. */
#ifndef POLYMOTE_DRAFT_DRAWING_H
#define POLYMOTE_DRAFT_DRAWING_H

#include <polymote/draw_list.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reports an error as one of the host's own, to `on_message` and in `pm_last_error`. `file` may be empty. */
PM_API void pm_draft_report(pm_host* host, uint32_t code, const char* file, uint32_t line, const char* text);

/* A level plane that hides what is under it. */
typedef struct pm_draft_ground {
  float height;
  float reflection; /* from 0 to 1 */
} pm_draft_ground;

typedef struct pm_draft_draw_list {
  pm_draw_list list;
  pm_draw_list reflection; /* to be drawn first: the same sprites, and ribbons that are mirrored in the ground */
} pm_draft_draw_list;

/* As pm_build_draw_list. `ground` may be NULL. */
PM_API const pm_draft_draw_list* pm_draft_build_draw_list(pm_host* host, const pm_draw_desc* desc,
                                                          const pm_draft_ground* ground);

#ifdef __cplusplus
}
#endif

#endif

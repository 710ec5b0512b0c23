/* What an editor needs to move through time, and to draw what an effect file places. This is a draft, as tools.h is. */
#ifndef POLYMOTE_DRAFT_EDITING_H
#define POLYMOTE_DRAFT_EDITING_H

#include <polymote/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Time ------------------------------------------------------------------------------------------------------ */

/* Runs one of the steps that the instance is behind by, such as those of its prewarm. It sends no events. */
PM_API bool pm_tool_catch_up_step(pm_host* host, pm_instance_id instance);

/* As `pm_restore` for the snapshot of one instance, but the copy replaces this instance, and has its handle. */
PM_API bool pm_tool_restore_into(pm_host* host, pm_snapshot_id snapshot, pm_instance_id instance);

/* About how much memory a snapshot of the instance takes. */
PM_API size_t pm_tool_snapshot_bytes(pm_host* host, pm_instance_id instance);

/* ---- Gizmos ---------------------------------------------------------------------------------------------------- */

enum { PM_GIZMO_EMITTER, PM_GIZMO_ATTRACTOR, PM_GIZMO_COLLIDER, PM_GIZMO_PARAM };
enum { PM_GIZMO_HEIGHTS_A_SIDE = 13 };

/* A key that holds a length, a place or a direction, with the numbers that are in force. */
typedef struct pm_gizmo_key {
  const char* name;
  size_t count;
  double numbers[3];
  int32_t params[3]; /* the index of the param that each number follows, or -1 */
} pm_gizmo_key;

/* An emitter with its shape, an attractor, a collider or a vector param. */
typedef struct pm_gizmo {
  uint32_t kind;
  const char* name; /* the emitter's or the param's */
  size_t index;     /* among the emitter's attractors or colliders */
  const char* type; /* as in the effect file, such as "sphere"; empty for a param */

  /* From the space of its "position" to the world: X is reflected if `mirror` is set, then scaled, then transformed. */
  pm_transform transform;
  double scale;
  bool mirror;
  bool flat; /* the effect is 2D, so it lies in the XY plane */

  pm_gizmo_key keys[3]; /* the first is "position" */
  size_t key_count;
  pm_vec3 offset;   /* how far a script has moved an emitter from its "position" */
  pm_bounds bounds; /* of a mesh, about "position" */
  float heights[PM_GIZMO_HEIGHTS_A_SIDE][PM_GIZMO_HEIGHTS_A_SIDE]; /* samples of a height field, by Z and then X */
} pm_gizmo;

/* Writes up to `room` of the instance's gizmos, and returns how many it wrote. Their strings last as long as the
 * effect.
 */
PM_API size_t pm_tool_gizmos(pm_host* host, pm_instance_id instance, pm_gizmo* gizmos, size_t room);

/* ---- In the renderer's library --------------------------------------------------------------------------------- */

/* While it is on, each command is drawn once, straight into the framebuffer and with the caller's stencil function and
 * operations. That counts overdraw, but the colours mean nothing. */
PM_API void pm_draft_renderer_use_stencil(pm_renderer* renderer, bool on);

#ifdef __cplusplus
}
#endif

#endif

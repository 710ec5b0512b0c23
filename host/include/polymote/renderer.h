/* Draws a host's instances into a game's own OpenGL framebuffer. This is C99, and the rules of polymote.h apply.
 *
 *     pm_renderer* renderer = pm_create_renderer(host);
 *     pm_renderer_draw(renderer, &(pm_render_desc){.size = sizeof(pm_render_desc), .view = view, .projection = lens});
 *
 * It needs OpenGL 3.3 or later, and works beside any loader. Every call leaves OpenGL's state as it found it, and
 * counts as a call to the host, which must still exist except for `pm_destroy_renderer`.
 *
 * A renderer belongs to the context that is current when it first prepares or draws. In each later call, either that
 * context or none must be current. With none, drawing fails, and destroying leaves the objects to go with the context.
 */
#ifndef POLYMOTE_RENDERER_H
#define POLYMOTE_RENDERER_H

#include <polymote/draw_list.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pm_renderer pm_renderer;

/* What the framebuffer's colours are, and so how the particles' light, which may be far above 1, meets them. */
enum {
  PM_COLORS_AUTO,   /* linear if it holds floats, or is sRGB with GL_FRAMEBUFFER_SRGB enabled; otherwise display */
  PM_COLORS_LINEAR, /* light, which the particles' is blended with as it is */
  PM_COLORS_DISPLAY /* a finished sRGB picture, on which bright light eases towards white */
};

typedef struct pm_render_desc {
  size_t size;
  const float* view; /* each is 16 floats, column by column */
  const float* projection;
  const pm_instance_id* instances; /* only these; NULL means all */
  size_t instance_count;
  uint32_t colors;     /* PM_COLORS_* */
  bool reversed_depth; /* nearer things have greater depths, as with GL_GREATER */

  /* For camera-relative drawing: the point of the world that is (0, 0, 0) to `view`. NULL means the world's origin. */
  const pm_vec3* origin;

  const pm_light* lights; /* up to PM_MAX_LIGHTS, for particles that are `lit`; NULL means a default daylight */
  size_t light_count;
} pm_render_desc;

/* It does not call OpenGL. From now on, the host can load effects for the gpu tier. */
PM_API pm_renderer* pm_create_renderer(pm_host* host);
PM_API void pm_destroy_renderer(pm_renderer* renderer);

/* Loads the effect's textures and compiles its shaders, which drawing would otherwise do when it first needs them. It
 * changes no pixel, and is most thorough with the framebuffer, viewport, colours and depth that drawing will have. */
PM_API bool pm_renderer_prepare(pm_renderer* renderer, pm_effect_id effect, const pm_render_desc* desc);

/* Draws into the bound framebuffer, within its viewport and scissor. Its depth hides particles, and only opaque ones
 * change it. A stale handle, a broken texture or a broken shader is an error, and the rest is drawn. */
PM_API bool pm_renderer_draw(pm_renderer* renderer, const pm_render_desc* desc);

/* Call this if the context has gone, before using the renderer or its host in another. It forgets its OpenGL objects
 * without calling OpenGL, and makes new ones when it next draws. Effects on the gpu tier must be loaded again. */
PM_API void pm_renderer_context_lost(pm_renderer* renderer);

#ifdef __cplusplus
}
#endif

#endif

/* What the OpenGL renderer and the preview need beyond draw_list.h and renderer.h. This is a draft, as tools.h is. */
#ifndef POLYMOTE_DRAFT_DRAWING_H
#define POLYMOTE_DRAFT_DRAWING_H

#include <polymote/draft/device.h>
#include <polymote/draw_list.h>
#include <polymote/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reports an error as one of the host's own, to `on_message` and in `pm_last_error`. `file` may be empty. */
PM_API void pm_draft_report(pm_host* host, uint32_t code, const char* file, uint32_t line, const char* text);

/* A level plane that hides what is under it. */
typedef struct pm_draft_ground {
  float height;     /* above the request's `origin` */
  float reflection; /* from 0 to 1 */
} pm_draft_ground;

/* A command of this kind has its `first` and `count` in `device_sprites`. */
enum { PM_DRAFT_DRAW_DEVICE_SPRITES = 1000, PM_DRAFT_QUADS_A_DRAW = 16384 };

/* Sprites that the device has written and sorted. Only the device knows how many there are. */
typedef struct pm_device_sprites {
  pm_device_object records; /* of pm_sprite */
  pm_device_object order;   /* four uint32_t for each sprite, from its record to its emitter; 0 if unsorted */
  pm_device_object draws; /* indexed indirect draws of PM_DRAFT_QUADS_A_DRAW or fewer, at 4 vertices a quad; or one for
                             each part of a mesh */
  size_t draw_count;
  uint32_t first_style;        /* unless it is 0, each emitter has one of the list's styles, from this one on */
  pm_device_object attributes; /* the material's `attribute_count` floats for each record, or 0 if it has none */
} pm_device_sprites;

typedef struct pm_draft_draw_list {
  pm_draw_list list;
  pm_draw_list reflection; /* to be drawn first: the same sprites, and ribbons that are mirrored in the ground */
  const pm_device_sprites* device_sprites;
  pm_vec3 shift; /* the point, as `view` sees it, that the records are relative to */
} pm_draft_draw_list;

/* As pm_build_draw_list, but particles on the device stay there. `ground` may be NULL. With neither that nor an
 * `origin`, a camera that is far from the world's origin gets a `shift`. */
PM_API const pm_draft_draw_list* pm_draft_build_draw_list(pm_host* host, const pm_draw_desc* desc,
                                                          const pm_draft_ground* ground);

/* What an instance's effect needs of the picture that it is drawn on. */
enum {
  PM_DRAFT_NEEDS_BACKDROP = 1, /* it changes or reads what is behind it, so it cannot go into an empty layer */
  PM_DRAFT_NEEDS_SRGB = 2
};
PM_API uint32_t pm_draft_needs_of(pm_host* host, pm_instance_id instance);

/* The device measures overdraw after a frame, and the next frame warns of it. This warns now, for a last frame. */
PM_API void pm_draft_check_overdraw(pm_host* host, const pm_instance_id* instances, size_t count);

/* Some instances' additive particles, as one soft lamp. */
typedef struct pm_draft_light {
  float centre_and_radius[4];
  float power[4];
  pm_device_object buffer; /* if it is not 0, it starts with those two, and has the device's particles added */
} pm_draft_light;

/* Its centre is relative to `origin`. */
PM_API const pm_draft_light* pm_draft_measure_light(pm_host* host, const pm_instance_id* instances, size_t count,
                                                    double strength, pm_vec3 origin);

/* A mesh or a height field for a tool to draw. It is an entry of an effect's [data], or else a file. */
typedef struct pm_draft_scenery_desc {
  bool height_field; /* it is an image, and comes out one unit wide, deep and high */
  pm_effect_id effect;
  const char* name; /* of the entry; or, without an effect, what an emitter's `mesh` or an entry's `image` would be */
  const char* named_in; /* the file and line that name it */
  uint32_t line;
} pm_draft_scenery_desc;

typedef struct pm_draft_scenery {
  const pm_mesh* mesh;
  const char* const* files; /* that were read for it */
  size_t file_count;
} pm_draft_scenery;

/* The result is valid until the next call of this function, and `pm_texture_pixels` has its textures for as long. */
PM_API const pm_draft_scenery* pm_draft_read_scenery(pm_host* host, const pm_draft_scenery_desc* desc);

/* ---- In the renderer's library --------------------------------------------------------------------------------- */

/* The current OpenGL context as a device, whose objects are OpenGL's names. It suits pm_draft_offer_device. */
PM_API const pm_device* pm_draft_open_gl_device(void* unused, const char** error);

/* From now on, this lamp shines on lit particles too. It is copied, and is relative to a draw's `origin`. */
PM_API void pm_draft_renderer_set_glow(pm_renderer* renderer, const pm_draft_light* glow);

/* As pm_renderer_draw, with a ground that clips, softens and mirrors the particles. */
PM_API bool pm_draft_renderer_draw(pm_renderer* renderer, const pm_render_desc* desc, const pm_draft_ground* ground);

#ifdef __cplusplus
}
#endif

#endif

/* A frame's particles as plain arrays, for any renderer to draw. This is C99, and the rules of polymote.h apply.
 *
 *     pm_draw_desc camera = {.size = sizeof camera, .view = view, .projection = lens, .width = 640, .height = 480};
 *     const pm_draw_list* list = pm_build_draw_list(host, &camera);
 *     upload(list->sprites, list->sprite_count);
 *     for (size_t i = 0; i < list->command_count; ++i) draw(list->commands[i]);
 *
 * Draw the commands in order, after the solid world, with depth tested. Only opaque commands write depth, and they come
 * first. Colours are linear light, and may be far above 1. A later version may add kinds, blends and alignments; skip a
 * command that has an unknown one. */
#ifndef POLYMOTE_DRAW_LIST_H
#define POLYMOTE_DRAW_LIST_H

#include <polymote/polymote.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Materials ------------------------------------------------------------------------------------------------- */
/* An id is a hash of the content. Equal things have one id in all effects, and a reload changes only the ids of what
 * has changed, so cache your textures and pipelines by id. Ids are below 2^53, so a double holds one exactly. */

enum { PM_WRAP_CLAMP, PM_WRAP_REPEAT, PM_WRAP_MIRROR };

typedef struct pm_texture {
  uint64_t id;
  uint32_t width, height;
  uint32_t mip_levels; /* how many to use, with the first; coarser ones would make a small sprite square */
  bool smooth;         /* it has no fine detail, so the nearest mip level is enough */
  uint32_t wrap[2];    /* PM_WRAP_*, across and down */
  bool nearest;        /* it is sampled without filtering */
  bool srgb;           /* it is for an `srgb` material, so PM_PIXELS_LINEAR16 gives sRGB values too */
} pm_texture;

/* 48 bytes. It never grows, so that an array of them can be a vertex buffer. */
typedef struct pm_mesh_vertex {
  float position[3];
  float normal[3]; /* of length 1 */
  float uv[2];     /* from the texture's top left */
  float color[4];  /* linear, with straight alpha; it includes the base colour of the file's material */
} pm_mesh_vertex;

typedef struct pm_mesh_part {
  uint32_t first_index, index_count;
  const pm_texture* texture; /* never NULL; use it in place of the material's */
  bool double_sided;         /* if not, draw only the side from which a triangle's corners run anticlockwise */
} pm_mesh_part;

/* Each pm_sprite of a command of PM_DRAW_MESHES is an instance of it. Scale a vertex by `size`, and its Y by the
 * magnitude of `aspect` too. Mirror its X if `aspect` is negative. Then turn it by `orientation`, and add `position`.
 */
typedef struct pm_mesh {
  uint64_t id;
  const pm_mesh_vertex* vertices;
  size_t vertex_count;
  const uint32_t* indices; /* three to a triangle */
  size_t index_count;
  const pm_mesh_part* const* parts;
  size_t part_count;
  float radius; /* how far its farthest vertex is from its origin */
} pm_mesh;

enum { PM_DRAW_SPRITES, PM_DRAW_RIBBONS, PM_DRAW_MESHES };
enum { PM_MAX_PARTS = 32, PM_MAX_PART_TEXTURES = 8 };
/* What a shader reads beyond its `Particle`. Each stands for functions that it declares, and that you define. */
enum { PM_READS_PLACE = 1, PM_READS_SCENE_COLOR = 2, PM_READS_SCENE_DEPTH = 4 };

typedef struct pm_material {
  uint64_t id;
  uint32_t kind;  /* PM_DRAW_* */
  uint32_t blend; /* PM_BLEND_* */
  uint32_t align; /* PM_ALIGN_*; every ribbon has PM_ALIGN_BEAM */
  float stretch; /* a sprite that is aligned to its velocity reaches back by this many seconds, or by its age if less */
  float soft;    /* it fades out within this many metres of the solid world */
  const pm_texture* texture;
  uint32_t columns, rows, frames; /* the texture's cells, in reading order; all 1 without a flipbook */
  bool cross_fade;                /* each frame fades into the next, and the last into the first */
  bool cross_section;             /* a ribbon shows the texture's middle column all along, and has round ends */

  /* GLSL 3.30 that defines `vec4 shade(Particle p)`, or empty. It declares `uniform float pm_params[]`. */
  const char* shader;
  const char* shader_file;
  size_t param_count;

  /* Only itself, unless `mix_materials` is set. A mixed material has up to PM_MAX_PARTS parts, which use up to
   * PM_MAX_PART_TEXTURES textures and one shader. Use its id, kind, blend and `srgb`, and take all else
   * from a sprite's own part. Its blend is PM_BLEND_ALPHA if its parts are alpha, additive or premultiplied. */
  const struct pm_material* const* parts;
  size_t part_count;

  bool in_plane; /* a ribbon does not face the camera, and has its edges in the list's `ribbon_sides` */

  bool lit;       /* it takes the lights */
  float pivot[2]; /* from a sprite's centre to the point that is at its position: right and up, in widths and heights */
  float depth_bias; /* it is tested against depth as if it were this many metres nearer the camera */

  const pm_mesh* mesh; /* of PM_DRAW_MESHES; otherwise NULL */

  bool srgb;        /* its colours and its texture are sRGB values, to be blended as such and clipped at 1 */
  float distortion; /* of PM_BLEND_DISTORT: how far a normal of length 1 moves the picture, in widths and heights */

  uint32_t shader_reads;                    /* PM_READS_*, combined */
  size_t attribute_count;                   /* that the shader reads */
  const pm_texture* const* shader_textures; /* its `pm_texture_0` and so on; they have straight alpha */
  size_t shader_texture_count;
} pm_material;

/* The materials that an effect draws with, each once. The first call reads its textures and shaders, which the first
 * draw list to show it would otherwise do. They are valid until the next `pm_materials`, frame, reload or unload. */
PM_API const pm_material* const* pm_materials(pm_host* host, pm_effect_id effect, bool mix_materials, size_t* count);

/* False once no loaded effect uses it, so that your copy can be freed. A reloaded effect keeps its old materials until
 * it is next listed or drawn. Asking is never an error. */
PM_API bool pm_has_material(pm_host* host, uint64_t id);

enum {
  PM_PIXELS_LINEAR16, /* red, green, blue and alpha as uint16_t; linear, and premultiplied by alpha */
  /* The rest are bytes of sRGB. For triangles, ask for `PM_PIXELS_SRGB8 + material->blend`. */
  PM_PIXELS_SRGB8,          /* with straight alpha, as in a PNG */
  PM_PIXELS_SRGB8_ADDITIVE, /* colour times alpha is the texel's look over black */
  PM_PIXELS_SRGB8_PREMULTIPLIED,
  PM_PIXELS_SRGB8_OPAQUE,
  PM_PIXELS_SRGB8_MULTIPLY,
  PM_PIXELS_SRGB8_SCREEN,
  PM_PIXELS_SRGB8_SUBTRACT,
  PM_PIXELS_SRGB8_DISTORT
};

/* A texture's pixels, from the top row down. They are valid until the next call of a function in this header. */
PM_API const void* pm_texture_pixels(pm_host* host, uint64_t id, uint32_t format);

/* ---- Records --------------------------------------------------------------------------------------------------- */
/* These never grow, so that an array of them can be a vertex buffer. Positions are in the world, less the request's
 * `origin`. Each value is interpolated between steps, and has its curve over life and its instance's scale, mirror and
 * tint applied. The exception is the colour of what has a shader, whose tint is in its pm_draw_style. */

/* 64 bytes. */
typedef struct pm_sprite {
  float position[3]; /* of its centre */
  float size;        /* its width; skip it if this is 0 */
  float color[4];    /* from 0 to 10000, with alpha up to 1; not premultiplied, unless the blend says so */
  float aspect;      /* height over width; a negative one mirrors the texture from left to right */
  float frame;       /* from 0 up to the material's `frames`; its fraction is for `cross_fade` */
  float age;
  float progress; /* from 0 to 1 through its life */
  /* PM_ALIGN_CAMERA: the first is its anticlockwise angle.
   * PM_ALIGN_VELOCITY: its velocity, which the top of its texture points along.
   * PM_ALIGN_FLAT: it starts level, with its top towards -Z, and turns by these angles about the world's Y, X and Y.
   * PM_ALIGN_ORIENTED: it starts facing +Z, with its top towards +Y, and turns by the unit quaternion that has this x,
   * y and z, and a w that is not negative. */
  float orientation[3];
  uint32_t tag; /* the low byte is its index in the material's `parts`; the rest is the low 24 bits of its id */
} pm_sprite;

/* 80 bytes: a point on the centre line of a trail or a beam. */
typedef struct pm_ribbon_vertex {
  float position[3];
  float width; /* a negative one swaps the texture's two sides, in a mirrored instance */
  float color[4];
  float u;       /* along the texture, from 0 at the old end to 1 at the new; v runs across the ribbon */
  float opacity; /* multiplies the premultiplied result */
  float age, progress;
  /* The rest lay it out on the picture, in pixels from the bottom left. */
  float pixel[2];
  float cross_fade[2]; /* its dot product with an offset goes from -1 to 1 as one segment gives way to the next */
  float radius;
  float overhang; /* how far its segments reach past it */
  float scale;    /* pixels to a metre */
  float joined;   /* 1 if a segment leads to the next vertex, or else 0 */
} pm_ribbon_vertex;

/* 16 bytes. A ribbon in a plane has its edges at `position` plus and minus `direction * mitre * width / 2`. The first
 * is at the top of the texture. Its vertices already form its round ends. */
typedef struct pm_ribbon_side {
  float direction[3]; /* of length 1 */
  float mitre;        /* from 1 to 2; it keeps the width of the segments at a turn */
} pm_ribbon_side;

/* 20 bytes: what an instance's tint and scale do to a shader and to soft edges. */
typedef struct pm_draw_style {
  float tint[4];    /* multiplies what `shade` returns */
  float soft_scale; /* multiplies the material's `soft` */
} pm_draw_style;

/* ---- The list -------------------------------------------------------------------------------------------------- */

typedef struct pm_draw_command {
  uint32_t kind; /* PM_DRAW_*, which says the array that `first` and `count` are in; meshes are in `sprites` */
  uint32_t first, count;
  float time; /* `p.time`, if the shader reads it */
  const pm_material* material;
  const float* params; /* the shader's `pm_params`, or NULL if nothing in the command reads them */
} pm_draw_command;

typedef struct pm_draw_list {
  const pm_draw_command* const* commands;
  size_t command_count;
  const pm_sprite* sprites; /* in drawing order */
  size_t sprite_count;
  const pm_ribbon_vertex* ribbon_vertices;
  size_t ribbon_vertex_count;
  bool complete; /* false if this call reported an error, such as a stale handle, and left that instance out */

  /* The first style changes nothing. While it is the only one, the two arrays of indices are NULL. */
  const pm_draw_style* styles;
  size_t style_count;
  const uint32_t* sprite_styles; /* an index into `styles` for each sprite */
  const uint32_t* ribbon_styles; /* and for each ribbon vertex */

  const pm_ribbon_side* ribbon_sides; /* one for each ribbon vertex, or NULL if none is `in_plane` */

  /* `attribute_stride` floats for each sprite, and for each ribbon vertex. The first `attribute_count` are those that
   * its material's shader reads. An array is NULL if none of its records has any. */
  const float* sprite_attributes;
  const float* ribbon_attributes;
  size_t attribute_stride;
} pm_draw_list;

typedef struct pm_draw_desc {
  size_t size;
  const float* view; /* these four are required; a matrix is 16 floats, column by column */
  const float* projection;
  uint32_t width, height; /* of the picture, in pixels */
  bool depth_zero_to_one; /* the projection's depths run from 0, as in Direct3D and Vulkan, and not from -1 */
  bool reversed_depth;    /* nearer things have greater depths */

  /* For a renderer that can choose a material for each sprite. A thousand effects then take a few commands. Otherwise
   * each change of material among sprites that overlap needs one. */
  bool mix_materials;

  const pm_instance_id* instances; /* only these; NULL means all */
  size_t instance_count;

  /* Gives memory for the sprites, such as a mapped vertex buffer, in place of the library's own. It is aligned to 16
   * bytes, or better to 64, and is only written. This runs at most once, and may return NULL to make the call fail. */
  pm_sprite* (*allocate_sprites)(void* user, size_t count);
  void* user;
  size_t max_sprites; /* any more are left out, with a warning; 0 means no limit */

  /* For camera-relative drawing: the point of the world that is (0, 0, 0) to `view` and in the records. Keep it within
   * a kilometre of the camera, since they are floats. NULL means the world's origin. */
  const pm_vec3* origin;
} pm_draw_desc;

/* Instances that overlap on the picture are drawn from the farthest origin to the nearest. It changes nothing, so call
 * it once for each camera. It waits for the GPU, and reads back what is on it. The list and its materials are valid
 * until the next call of this function, of `pm_materials`, of a renderer's draw or prepare, or of one that changes
 * anything. */
PM_API const pm_draw_list* pm_build_draw_list(pm_host* host, const pm_draw_desc* desc);

/* ---- Lights ---------------------------------------------------------------------------------------------------- */

enum { PM_LIGHT_AMBIENT, PM_LIGHT_DIRECTIONAL, PM_LIGHT_POINT };
enum { PM_MAX_LIGHTS = 8 };

/* 72 bytes, and it never grows. Lights multiply the colour of what is `lit`, and cast no shadows. */
typedef struct pm_light {
  uint32_t type;     /* PM_LIGHT_* */
  float color[3];    /* linear; what a white surface shows if it faces the light, from a metre if that is a point */
  pm_vec3 direction; /* in which a directional light shines, of any length but 0 */
  pm_vec3 position;  /* of a point light, in the world; it fades with the square of the distance */
  double radius;     /* of a point light; within it, the light gets no brighter */
} pm_light;

/* ---- Triangles ------------------------------------------------------------------------------------------------- */
/* The same frame for a renderer that only draws textured triangles, and blends 8-bit sRGB values. Do not cull faces.
 * The source and destination factors are (alpha, 1 - alpha) for PM_BLEND_ALPHA, (alpha, 1) for PM_BLEND_ADDITIVE,
 * (1, 1 - alpha) for PM_BLEND_PREMULTIPLIED, (destination, 1 - alpha) for PM_BLEND_MULTIPLY, (1, 1 - source) for
 * PM_BLEND_SCREEN, and (alpha, 1) with the source subtracted for PM_BLEND_SUBTRACT. PM_BLEND_DISTORT is left out, and a
 * material's `shader` and `soft` are not applied. */

typedef struct pm_triangle_desc {
  size_t size;
  void* vertices; /* in your own layout; other members of a vertex are left alone */
  size_t max_vertices;
  uint32_t* indices; /* three to a triangle */
  size_t max_indices;
  size_t vertex_size;     /* these four are required, in bytes */
  size_t position_offset; /* of 2 floats: pixels from the top left, clipped to the picture and the depth range */
  size_t uv_offset;       /* of 2 floats: from 0 to 1, from the texture's top left */
  size_t color_offset;    /* of 4 bytes: red, green, blue and alpha, which multiply the texture's */
  bool world_positions;   /* a position is 3 floats, as in a record, and nothing is clipped */
  bool relative_indices;  /* they count from their command's `first_vertex`, and not from 0 */

  const pm_light* lights; /* up to PM_MAX_LIGHTS, for the vertices' colours; NULL means a default daylight */
  size_t light_count;
} pm_triangle_desc;

typedef struct pm_triangle_command {
  const pm_material* material;
  size_t first_vertex, vertex_count;
  size_t first_index, index_count;
} pm_triangle_command;

typedef struct pm_triangle_list {
  const pm_triangle_command* const* commands;
  size_t command_count;
  size_t vertex_count, index_count; /* the room that the frame needs */
  bool fits;     /* if not, there are no commands; grow the buffers and call again. This is not an error */
  bool complete; /* as in pm_draw_list */
} pm_triangle_list;

/* It calls `pm_build_draw_list` without `mix_materials` or `allocate_sprites`, and its result is valid for as long. */
PM_API const pm_triangle_list* pm_build_triangles(pm_host* host, const pm_draw_desc* camera,
                                                  const pm_triangle_desc* buffers);

#ifdef __cplusplus
}
#endif

#endif

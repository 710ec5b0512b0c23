/* Polymote in a game: load effects, play them, advance them by real time, and read their particles. This is C99.
 * draw_list.h draws them in any renderer, and polymote.hpp wraps this header for C++.
 *
 *     pm_host* host = pm_create_host(NULL);
 *     pm_effect_id sparks = pm_load(host, "sparks.toml", NULL);
 *     pm_play(host, sparks, &(pm_play_desc){sizeof(pm_play_desc), .transform.position = {0, 1, 0}});
 *     pm_advance(host, seconds);
 *
 * Units. Metres, seconds and radians; right-handed, with Y up. Strings are UTF-8 and end with a NUL.
 *
 * Descriptors. Set `size` to the struct's size. Zero is the default of every other member, and a NULL descriptor has
 * all the defaults. The library copies what it keeps. In an array of descriptors, every one has the same `size`.
 *
 * Results. A struct that the library returns belongs to it, and may gain members at its end in a later version. So the
 * library returns an array of them as an array of pointers.
 *
 * Errors. A call that fails returns false, 0 or NULL, and changes nothing. The reason goes to `on_message`, and stays
 * in `pm_last_error`.
 *
 * Threads. Any thread may use a host, but only one at a time. Hosts are independent. */
#ifndef POLYMOTE_POLYMOTE_H
#define POLYMOTE_POLYMOTE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PM_API __attribute__((visibility("default")))

typedef struct pm_host pm_host;

/* Handles are safe to keep for ever. Using one after its object has gone, or in another host, is an error. 0 is none.
 */
typedef uint64_t pm_effect_id;
typedef uint64_t pm_instance_id;
typedef uint64_t pm_snapshot_id;

typedef struct pm_vec3 {
  double x, y, z;
} pm_vec3;

/* A rotation, of any length. All zeros means no rotation. */
typedef struct pm_quat {
  double x, y, z, w;
} pm_quat;

typedef struct pm_transform {
  pm_vec3 position;
  pm_quat rotation;
} pm_transform;

/* Linear, with straight alpha. */
typedef struct pm_rgba {
  double r, g, b, a;
} pm_rgba;

/* ---- Messages -------------------------------------------------------------------------------------------------- */

enum { PM_MESSAGE_ERROR, PM_MESSAGE_WARNING, PM_MESSAGE_NOTE, PM_MESSAGE_PRINT };

enum {
  PM_ERROR_NONE,
  PM_ERROR_STALE_HANDLE,
  PM_ERROR_UNKNOWN_NAME, /* of a param, an emitter or a language */
  PM_ERROR_BAD_ARGUMENT,
  PM_ERROR_BAD_EFFECT, /* a fault in its files, or in one of its scripts as it ran */
  PM_ERROR_BUSY,       /* the host was called from one of its own callbacks */
  PM_ERROR_SYSTEM,     /* memory, threads or OpenGL */
  PM_ERROR_CANNOT_SAVE /* an instance has state that a snapshot cannot copy */
};

typedef struct pm_message {
  uint32_t kind;           /* PM_MESSAGE_* */
  uint32_t code;           /* PM_ERROR_* */
  const char* file;        /* empty if there is none */
  uint32_t line;           /* from 1; 0 if unknown */
  const char* text;        /* without the location */
  size_t text_length;      /* a script may print a NUL */
  const char* stack;       /* the script's, one frame a line; may be empty */
  const char* source_line; /* as the host read it; may be empty */
  const char* report;      /* for a log: all of that, with a line end */
} pm_message;

/* ---- The host, and what a game can supply ---------------------------------------------------------------------- */

/* A particle's straight path through the world, in one step. */
typedef struct pm_sweep {
  pm_vec3 from, to;
} pm_sweep;

typedef struct pm_hit {
  bool found;
  double fraction; /* of the way from `from` to `to` */
  pm_vec3 normal;  /* out of the surface */
  double bounce;   /* from 0 to 1; it starts as 0.5 */
  double friction; /* from 0 to 1; it starts as 0 */
} pm_hit;

/* Scripts call it as `game.name(...)`, in their language's way. */
typedef struct pm_game_function {
  size_t size;
  const char* name;
  size_t argument_count; /* up to 16 of each */
  size_t result_count;
  /* Returns NULL, or a message to raise as an error in the script. */
  const char* (*call)(void* user, const double* arguments, double* results);
  void* user;
  /* In place of `call`, it makes `count` calls at once: `arguments[a][i]` and `results[r][i]` belong to call i. It
   * returns a message if any of them fails. Only a pure function gets more than one call at a time. */
  const char* (*call_batch)(void* user, size_t count, const double* const* arguments, double* const* results);
  /* Lets compiled code call it. It promises that the function changes nothing, that its results depend only on its
   * arguments until the call to the host returns, and that the host's jobs may all call it at once, in any locale. The
   * host may then reorder and repeat its calls, but passes only arguments that a script has passed. */
  bool pure;
} pm_game_function;

/* Every callback is optional. All but `on_stuck` run inside a call to the host, and cannot call the host. They run on
 * that call's thread, except for pure functions. The host copies a callback's result before that thread runs another.
 */
typedef struct pm_host_desc {
  size_t size;
  void* user; /* the first argument of each callback below */

  /* Errors, warnings, notes on what stayed interpreted, and what scripts print. Without it they go nowhere. */
  void (*on_message)(void* user, const pm_message* message);
  /* A script is past its time limit and cannot be stopped, so the host may never return. It runs on another thread. */
  void (*on_stuck)(void* user, const pm_message* message);

  /* Reads effect files, scripts, helpers, textures and shaders in place of the disk. A path is the one given to
   * `pm_load`, or that path's folder joined to a name that a file holds. It returns the bytes and sets `*length`. It
   * returns NULL for a file that does not exist; for any other failure it also sets `*error`. */
  const char* (*read_file)(void* user, const char* path, size_t* length, const char** error);

  /* Fills `hits[i]` with the first surface that `sweeps[i]` enters, and leaves the other hits alone. It returns NULL,
   * or a message that stops the emitter. */
  const char* (*collide)(void* user, const pm_sweep* sweeps, pm_hit* hits, size_t count);

  /* Calls `job(data, i)` for each i below `count`, on any threads, and returns when all are done. */
  void (*parallel_for)(void* user, size_t count, void (*job)(void* data, size_t index), void* data);
  uint32_t threads; /* the most jobs at once; 0 is one for each core */

  const pm_game_function* functions; /* up to 256 */
  size_t function_count;

  /* The first plugin for a language wins: of those linked into the program, then of these paths, then of the folder
   * `polymote` beside the library. A path is a folder of plugins, or one plugin. */
  const struct pm_plugin* const* plugins;
  size_t plugin_count;
  const char* const* plugin_paths;
  size_t plugin_path_count;

  uint64_t seed;         /* each instance has this plus the number of plays before it */
  double time_limit;     /* seconds for one call of a script; 0 means 2 */
  double max_advance;    /* `pm_advance` drops the seconds past this; 0 means 0.25 */
  bool no_trusted;       /* refuses Python, native code, and links that lead out of an effect's folder */
  bool no_interpolation; /* frames show the end of the last step, which saves keeping each step's start */

  size_t particle_budget; /* see pm_set_particle_budget */
} pm_host_desc;

/* It starts no language until an effect needs it. If it fails, the reason goes to `on_message`. */
PM_API pm_host* pm_create_host(const pm_host_desc* desc);
PM_API void pm_destroy_host(pm_host* host);

/* The first error of the last call that failed. It is valid until another call fails. */
PM_API const pm_message* pm_last_error(pm_host* host);

/* ---- Effects --------------------------------------------------------------------------------------------------- */

/* An effect with emitters on the GPU needs a renderer to have been made for its host, and OpenGL 4.3 to be current in
 * each call that concerns it, `pm_advance` included. */
enum {
  PM_TIER_DEFAULT, /* as the effect file says */
  PM_TIER_AUTO,    /* the fastest on the CPU that can run each callback */
  PM_TIER_INTERPRETED,
  PM_TIER_VECTOR,
  PM_TIER_JIT,
  PM_TIER_GPU,
  PM_TIER_NATIVE /* only ever reported */
};

enum { PM_PRECISION_DEFAULT, PM_PRECISION_EXACT, PM_PRECISION_FAST };

/* For one emitter, in place of the choices for the whole effect. */
typedef struct pm_emitter_choice {
  size_t size;
  const char* emitter;
  const char* language;
  uint32_t tier;
} pm_emitter_choice;

typedef struct pm_load_desc {
  size_t size;
  const char* language; /* every emitter runs its script's twin in this language */
  uint32_t tier;        /* PM_TIER_* */
  uint32_t precision;   /* PM_PRECISION_* */
  const pm_emitter_choice* choices;
  size_t choice_count;
  bool no_collisions; /* its particles ignore the host's `collide` */
  bool timed;         /* its instances keep the timings of pm_emitter_status */
} pm_load_desc;

/* Reads an effect file or a bare script, and compiles it. To learn what to compile, it plays the effect unseen for a
 * few steps, so the scripts' top-level code, `setup` and `tick` may call the game's functions now. */
PM_API pm_effect_id pm_load(pm_host* host, const char* path, const pm_load_desc* desc);
/* Reads its files again. Its instances keep their particles. If the files are broken, they play on as they were. */
PM_API bool pm_reload(pm_host* host, pm_effect_id effect);
/* Changes one emitter, or all if `emitter` is NULL, to the script's twin in this language. The particles stay. */
PM_API bool pm_swap_language(pm_host* host, pm_effect_id effect, const char* language, const char* emitter);
/* Removes its instances too. */
PM_API bool pm_unload(pm_host* host, pm_effect_id effect);
/* Asking is never an error. */
PM_API bool pm_has_effect(pm_host* host, pm_effect_id effect);

enum { PM_PARAM_NUMBER, PM_PARAM_VECTOR, PM_PARAM_COLOR };

/* One number. A vector has three in a row, NAME_x, NAME_y and NAME_z, and a colour has four, NAME_r to NAME_a. */
typedef struct pm_param_info {
  const char* name;
  double value; /* at the start of a play */
  double min, max;
  uint32_t kind;          /* PM_PARAM_*: of the param that it is, or is a component of */
  uint32_t component;     /* from 0 */
  const char* whole_name; /* that param's name */
  bool srgb;              /* it is a colour of an effect that blends sRGB values, and so is such a value itself */
} pm_param_info;

enum {
  PM_BLEND_ALPHA,
  PM_BLEND_ADDITIVE,
  PM_BLEND_PREMULTIPLIED,
  PM_BLEND_OPAQUE,
  PM_BLEND_MULTIPLY,
  PM_BLEND_SCREEN,
  PM_BLEND_SUBTRACT,
  PM_BLEND_DISTORT
};
enum { PM_ALIGN_CAMERA, PM_ALIGN_VELOCITY, PM_ALIGN_FLAT, PM_ALIGN_BEAM, PM_ALIGN_ORIENTED };
enum { PM_SORT_NONE, PM_SORT_DEPTH, PM_SORT_BIRTH, PM_SORT_REVERSE_BIRTH };

/* How an emitter is drawn, as its effect file says. The materials of draw_list.h hold the pixels and the shader. */
typedef struct pm_look_info {
  uint32_t blend; /* PM_BLEND_* */
  uint32_t align; /* PM_ALIGN_* */
  uint32_t sort;  /* PM_SORT_* */
  const char* sort_group;
  const char* texture;       /* a file, or the name of a built-in texture */
  const char* trail_texture; /* empty without a trail */
  const char* shader;        /* a file, or empty */
} pm_look_info;

typedef struct pm_emitter_info {
  const char* name;
  uint32_t line;        /* in the effect file */
  const char* script;   /* a file, or empty */
  uint32_t script_line; /* where `script_named_in` names it */
  const char* language; /* empty without a script */
  uint32_t tier;        /* as asked for; pm_callbacks gives the tier that each callback got */
  size_t capacity;
  const pm_look_info* look;
  const char* script_named_in; /* the effect file, or one that `from` names */
} pm_emitter_info;

enum { PM_DATA_IMAGE, PM_DATA_FIELD, PM_DATA_MESH, PM_DATA_ROWS };

/* An entry of the effect's [data], as its file has it. */
typedef struct pm_data_info {
  const char* name;
  uint32_t kind; /* PM_DATA_* */
  size_t count;  /* of pixels, cells, vertices or rows */
} pm_data_info;

typedef struct pm_effect_info {
  const char* file;
  double steps_per_second;
  uint32_t precision;
  const pm_param_info* const* params;
  size_t param_count;
  const pm_emitter_info* const* emitters;
  size_t emitter_count;
  const pm_data_info* const* data;
  size_t data_count;
  bool in_pixels; /* it is 2D: its units are pixels, and Y is down */
} pm_effect_info;

/* It is valid until the effect is reloaded, swapped or unloaded. */
PM_API const pm_effect_info* pm_describe(pm_host* host, pm_effect_id effect);

/* The files to ship or to watch: the effect's own, those that `from` names, its data, scripts, textures and shaders,
 * and the helpers loaded so far. They are valid until the next call of this function. */
PM_API const char* const* pm_files(pm_host* host, pm_effect_id effect, size_t* count);

/* Numbers in place of an entry of the effect's [data], which keeps its kind. An item is a pixel, a cell, a vertex or a
 * row. Every number must be finite. */
typedef struct pm_data {
  size_t size;
  const char* name;
  const float* floats; /* the first item's numbers. Set this or `doubles` */
  const double* doubles;
  size_t count; /* of items */
  /* The numbers in each item: 3 for a field or a mesh, and otherwise 1 to 4. The rest are 0, except that an image with
   * one is grey, and an image with under four is opaque. */
  uint32_t components;
  uint32_t width, height; /* of an image, whose top row comes first; or of each slice of a field */
  bool reset;             /* takes back what was given before. Only `name` is read */
  size_t stride;          /* bytes from one item to the next; 0 means that they are packed */

  /* For a mesh. */
  const float* normals; /* three for each vertex. With NULL, each triangle is flat */
  size_t normal_stride;
  const uint32_t* triangles; /* three vertices each. NULL keeps those that it has, and then `count` may not change */
  size_t triangle_count;
} pm_data;

/* For every instance that has not been given its own, from its next step on. It lasts through reloads. */
PM_API bool pm_set_effect_data(pm_host* host, pm_effect_id effect, const pm_data* data);

/* ---- Instances ------------------------------------------------------------------------------------------------- */

typedef struct pm_param_value {
  const char* name;
  double value;
} pm_param_value;

typedef struct pm_param_vector {
  const char* name;
  pm_vec3 value;
} pm_param_vector;

typedef struct pm_param_color {
  const char* name;
  pm_rgba value;
} pm_param_color;

typedef struct pm_play_desc {
  size_t size;
  pm_transform transform;
  const pm_param_value* params; /* in force before `setup` and the prewarm */
  size_t param_count;
  uint64_t seed; /* it counts only with `has_seed` */
  bool has_seed;
  bool keep; /* it stays until `pm_remove`; otherwise the `pm_advance` in which it finishes removes it */

  /* The setters below say what these do. 0 means 1, and a tint of four zeros means white, unless `has_` is set. */
  double scale;
  pm_rgba tint;
  double speed;
  double density;
  bool has_scale, has_tint, has_speed, has_density;
  bool mirror;
  int32_t priority;

  /* With 0, the call that starts or wakes the instance runs all the steps of its prewarm, or that it has slept through.
   * Otherwise each `pm_advance` runs this many of them, and the instance is drawn once it has caught up. */
  uint32_t catch_up_steps;

  /* As `params`, which may then replace single components. */
  const pm_param_vector* vectors;
  size_t vector_count;
  const pm_param_color* colors;
  size_t color_count;

  const pm_data* data; /* as pm_set_data, in force before `setup` and the prewarm */
  size_t data_count;
} pm_play_desc;

PM_API pm_instance_id pm_play(pm_host* host, pm_effect_id effect, const pm_play_desc* desc);
/* It travels there during the next `pm_advance` or `pm_single_step`, and leaves an even stream of particles. Its
 * emitters in local space are shown there at once. */
PM_API bool pm_move(pm_host* host, pm_instance_id instance, const pm_transform* transform);
/* It is there at once, and leaves no particles on the way. */
PM_API bool pm_teleport(pm_host* host, pm_instance_id instance, const pm_transform* transform);
/* The value is kept within the param's `min` and `max`. */
PM_API bool pm_set_param(pm_host* host, pm_instance_id instance, const char* name, double value);
/* These set every component of a param of that kind. A colour is linear, with straight alpha. */
PM_API bool pm_set_param_vector(pm_host* host, pm_instance_id instance, const char* name, const pm_vec3* value);
PM_API bool pm_set_param_color(pm_host* host, pm_instance_id instance, const char* name, const pm_rgba* value);
/* For this instance alone, from its next step on. */
PM_API bool pm_set_data(pm_host* host, pm_instance_id instance, const pm_data* data);
/* Shows the same picture at this size, about the effect's origin. Scripts keep the effect's own units. */
PM_API bool pm_set_scale(pm_host* host, pm_instance_id instance, double scale);
/* Reflects the effect's X axis. */
PM_API bool pm_set_mirror(pm_host* host, pm_instance_id instance, bool mirror);
/* Multiplies colour and alpha in drawing. */
PM_API bool pm_set_tint(pm_host* host, pm_instance_id instance, const pm_rgba* tint);
/* Multiplies its time. Its steps keep their length, so it takes more or fewer of them. */
PM_API bool pm_set_speed(pm_host* host, pm_instance_id instance, double speed);
/* Multiplies its rates, its scheduled bursts and its capacities. */
PM_API bool pm_set_density(pm_host* host, pm_instance_id instance, double density);
/* Within the particle budget, a higher priority takes particles from a lower one. */
PM_API bool pm_set_priority(pm_host* host, pm_instance_id instance, int32_t priority);
/* Adds births at the start of the next step, even if the instance has been stopped. */
PM_API bool pm_burst(pm_host* host, pm_instance_id instance, const char* emitter, uint64_t count);
PM_API bool pm_pause(pm_host* host, pm_instance_id instance, bool paused);
/* For an instance that the game has culled. Asleep, it takes no steps, sends no events and is not drawn. Its time
 * passes, it can finish, and its bounds follow it. When it wakes, it simulates the particles that it should now have.
 */
PM_API bool pm_sleep(pm_host* host, pm_instance_id instance, bool asleep);
/* Ends its scheduled births, and its next step starts with its scripts' `on_stop`. Particles live out their lives. */
PM_API bool pm_stop(pm_host* host, pm_instance_id instance);
/* Plays it again from the start: scripts see a first play, with new random numbers. It keeps its handle, its settings
 * and the params and data that the game has set. The earlier play is stopped, and its particles live on. */
PM_API bool pm_restart(pm_host* host, pm_instance_id instance);
/* Removes its particles and trails, without `on_death`. Births go on. */
PM_API bool pm_clear(pm_host* host, pm_instance_id instance);
PM_API bool pm_remove(pm_host* host, pm_instance_id instance);
/* Asking is never an error. */
PM_API bool pm_has_instance(pm_host* host, pm_instance_id instance);

/* The most particles that all instances may have between calls; 0 is no limit. At the limit, births are dropped, unless
 * an instance with a lower priority has particles to give up. */
PM_API bool pm_set_particle_budget(pm_host* host, size_t particles);

/* Adds the offset to the position of every instance and particle, for a game that moves its world's origin. */
PM_API bool pm_shift_origin(pm_host* host, const pm_vec3* offset);

/* ---- Snapshots, for rollback ----------------------------------------------------------------------------------- */
/* After a restore, the same calls give the same bits as they did after the save. Saving fails with
 * PM_ERROR_CANNOT_SAVE for an emitter that keeps a script state or is on the GPU. */

PM_API pm_snapshot_id pm_save_instance(pm_host* host, pm_instance_id instance);
/* Every instance, the events, the particle budget, the effects' data, and the seeds and handles that the next plays
 * will get. */
PM_API pm_snapshot_id pm_save_host(pm_host* host);
/* An instance that has gone since comes back, with its handle. A host's snapshot also removes those played since, and
 * later plays reuse their handles. It fails if an effect in the snapshot has been reloaded, swapped or unloaded. */
PM_API bool pm_restore(pm_host* host, pm_snapshot_id snapshot);
/* Frees it. Until then it can be restored any number of times. */
PM_API bool pm_discard(pm_host* host, pm_snapshot_id snapshot);

/* ---- Time ------------------------------------------------------------------------------------------------------ */

/* Runs the fixed steps that fall in these seconds of real time. It returns false if a script failed. That stops the
 * script's emitter, and everything else has advanced. */
PM_API bool pm_advance(pm_host* host, double seconds);

/* Runs exactly one step of one instance, paused or not, and never removes it. Frames then show the end of that step. */
PM_API bool pm_single_step(pm_host* host, pm_instance_id instance);

/* What a script sent with `fx.event`. */
typedef struct pm_effect_event {
  pm_instance_id instance;
  const char* emitter;
  const char* name;
  pm_vec3 position; /* in the world */
  double value;     /* 0 if the script gave none */
} pm_effect_event;

/* The events of the last `pm_advance` or `pm_single_step`, valid until the next. They are ordered by instance, in the
 * order of play, and then as they were sent. */
PM_API const pm_effect_event* const* pm_events(pm_host* host, size_t* count);

/* ---- Reading --------------------------------------------------------------------------------------------------- */
/* Each result below is valid until the next call of the same function, or of one that changes anything. */

typedef struct pm_bounds {
  pm_vec3 min, max;
} pm_bounds;

/* A box in the world round all that the instance draws, but for the slight bulge of a smooth ribbon between its points.
 * It is NULL, without an error, while that is nothing. While the instance is asleep or catching up, it is an estimate,
 * and never NULL. This and `pm_particles` wait for the GPU, and read back what is on it. */
PM_API const pm_bounds* pm_instance_bounds(pm_host* host, pm_instance_id instance);

/* One emitter's particles at the end of its last step, in no fixed order. The arrays are the host's own memory. Lengths
 * are the world's: the instance's scale and mirror have been applied to positions, velocities, sizes and angles. */
typedef struct pm_particle_view {
  size_t count;
  size_t column_count;
  const char* const* column_names; /* the fields, such as "x" and "size", and then the attributes */
  const float* const* columns;
  const int64_t* ids;
  const double* births; /* a particle's age is `time` less this */
  double time;
  pm_transform to_world; /* it does nothing unless the emitter's space is local */
  /* How many restarts came before each particle's play. An id is unique only within its play. */
  const uint32_t* plays;
} pm_particle_view;

PM_API const pm_particle_view* pm_particles(pm_host* host, pm_instance_id instance, const char* emitter);

typedef struct pm_emitter_status {
  const pm_emitter_info* info;
  size_t alive;
  uint64_t born;
  uint64_t dropped; /* births that found it full, or the host at its budget */
  uint64_t lost;    /* particles whose position stopped being finite */
  bool failed;      /* an error has stopped it, until a reload or a restart */
  /* Spent so far in each callback and in the host's work that goes with it, if the effect was loaded as `timed`.
   * `tick_seconds` includes `on_stop`. */
  double setup_seconds, tick_seconds, init_seconds, update_seconds, on_hit_seconds, on_death_seconds;
} pm_emitter_status;

typedef struct pm_instance_status {
  pm_effect_id effect;
  uint64_t steps; /* these two count from its last play or restart, and leave out the prewarm */
  double time;
  bool paused;
  bool finished;        /* no particle, trail or scheduled birth remains */
  const double* params; /* in the order of pm_effect_info */
  const pm_emitter_status* const* emitters;
  size_t emitter_count;
  bool asleep;
  bool catching_up; /* it is awake, and has steps of its prewarm or of its sleep still to run */
} pm_instance_status;

/* It never waits for the GPU, so the counts of an emitter there may be some steps old. */
PM_API const pm_instance_status* pm_status(pm_host* host, pm_instance_id instance);

typedef struct pm_callback_status {
  const char* name;
  uint32_t tier;
  uint64_t replayed;  /* calls that compiled code handed back to the interpreter */
  const char* reason; /* why it is not compiled, or empty */
  const char* file;   /* and where */
  uint32_t line;
} pm_callback_status;

/* The callbacks that the emitter's script defines. It compiles those that have not run yet. If the script keeps a
 * script state, `setup` and `tick` give the reason; if it has neither, an entry named "state" does. */
PM_API const pm_callback_status* const* pm_callbacks(pm_host* host, pm_instance_id instance, const char* emitter,
                                                     size_t* count);

typedef struct pm_host_status {
  size_t effects;
  size_t instances;
  size_t particles;
  uint64_t kernels_compiled; /* since the host was made */
} pm_host_status;

PM_API const pm_host_status* pm_totals(pm_host* host);

#ifdef __cplusplus
}
#endif

#endif

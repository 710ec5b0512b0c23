/* What editors and command lines need beyond a game. This is a draft: any release may change it, so a program that
 * uses it must be built with the library that it runs with. The rules of polymote.h apply, but no struct has a size. */
#ifndef POLYMOTE_DRAFT_TOOLS_H
#define POLYMOTE_DRAFT_TOOLS_H

#include <polymote/plugin_abi.h>
#include <polymote/polymote.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The host -------------------------------------------------------------------------------------------------- */

/* It opens only the plugins that the descriptor names. */
PM_API pm_host* pm_tool_create_host(const pm_host_desc* desc);

typedef struct pm_tool_plugin {
  const char* file;
  const pm_plugin* table; /* NULL if it did not load */
  const char* rejection;  /* why not */
} pm_tool_plugin;

/* Those that loaded come first. Past the last, `file` is NULL. */
PM_API pm_tool_plugin pm_tool_plugin_at(pm_host* host, size_t index);
/* Fails unless a plugin has this language. */
PM_API const pm_plugin* pm_tool_plugin_named(pm_host* host, const char* language);

/* How many it uses at most, which is no more than there are cores. */
PM_API uint32_t pm_tool_threads(pm_host* host);
/* The driver's name, or empty if no loaded effect is on the GPU. It is valid as a dump is. */
PM_API const char* pm_tool_gpu_name(pm_host* host);

/* False lets a tier that was asked for by name interpret, with a note, for as long as a callback does not compile. */
PM_API void pm_tool_set_strict_tiers(pm_host* host, bool strict);

/* ---- Loading, and reloading in two phases ---------------------------------------------------------------------- */

/* A particle's straight path through a step, or through what is left of one, in the world. */
typedef struct pm_tool_move {
  pm_vec3 from, to;
  double start;    /* the fraction of the step that has passed at `from` */
  pm_vec3 support; /* the normal of the surface that it has just touched, if any */
  pm_vec3 fall;    /* the part of the step's first move that its forces make */
  double extent;   /* the position is rounded as a float of this many metres is */
  double radius;   /* how far its centre keeps from surfaces */
} pm_tool_move;

typedef struct pm_tool_contact {
  double fraction; /* of the move that comes before it; above 1 if there is none */
  pm_vec3 normal;
  double bounce, friction;
  double lift;    /* how far along the normal the particle must go from there, to lie on the surface */
  pm_vec3 travel; /* how far that point of the surface moves in a whole step */
} pm_tool_contact;

typedef struct pm_tool_load_desc {
  bool describe_only; /* it only reads and checks the effect file, and cannot be played */
  bool warm_up;       /* as in `pm_load`; without it, the effect compiles as its instances first need to */
  bool no_prewarm;

  /* The effect has this one's files as they were read, unless `reread` is set. Its instances share with their
   * predecessors the scripts whose bytes have not changed. */
  pm_effect_id predecessor;
  bool reread;

  /* The bytes of the effect file, in place of those on the disk, or NULL. For a bare script they are an effect file
   * that would lie beside it. */
  const char* text;
  size_t text_length;
  /* Unless it is NULL, this receives each key that the reader asked for, with its form, limits, default and value, as
   * `keys_from_text` reads them. It does so even if the load fails. They are valid as a dump is. */
  const char** keys;

  const pm_param_value* params; /* defaults in place of the file's; one that names nothing is ignored */
  size_t param_count;
  const char* const* scripts; /* in place of the first emitters' own, except where one is NULL */
  size_t script_count;
  double steps_per_second; /* in place of the file's, unless it is 0 */

  /* In place of the host's `collide`, for moving surfaces and exact margins. Both outlive the effect. */
  void (*sweep)(void* user, const pm_tool_move* moves, pm_tool_contact* contacts, size_t count);
  void* user;

  /* A script whose global functions the effect calls in place of the host's game functions, or NULL. It is one of the
   * effect's files. */
  const char* game;

  /* Puts each emitter in a sort group, so that the instances of all the effects which are loaded from this file in this
   * way are drawn as if they were one. */
  bool merge_instances;
} pm_tool_load_desc;

/* What the scripts that stand in for the game read as `scene.time`. */
PM_API void pm_tool_set_scene_time(pm_host* host, double seconds);

/* Rotations of the effect's instances must have length 1, and are not normalised.
 *
 * To reload several effects all or nothing, load a successor of each and play a successor of each instance. That
 * leaves the predecessors as they are. Then unload either the predecessors or the successors, before any step. */
PM_API pm_effect_id pm_tool_load(pm_host* host, const char* path, const pm_load_desc* desc,
                                 const pm_tool_load_desc* tool);

/* A hidden emitter is simulated as usual, but is not drawn. */
PM_API bool pm_tool_hide_emitter(pm_host* host, pm_effect_id effect, const char* emitter, bool hidden);

typedef struct pm_tool_schedule {
  double prewarm;
  double last_burst; /* when the last of the effect's bursts first falls due */
} pm_tool_schedule;

PM_API bool pm_tool_read_schedule(pm_host* host, pm_effect_id effect, pm_tool_schedule* schedule);

typedef struct pm_tool_play_desc {
  /* It takes over this instance's clock, pose, seed, settings, params and particles, and ignores the game's descriptor.
   */
  pm_instance_id predecessor;
  /* It waits for `pm_restart`: it has no prewarm, and no births but those of `pm_burst`. */
  bool stopped;
} pm_tool_play_desc;

/* Unlike `pm_play`, it returns the instance even if an error in the prewarm has stopped an emitter. */
PM_API pm_instance_id pm_tool_play(pm_host* host, pm_effect_id effect, const pm_play_desc* desc,
                                   const pm_tool_play_desc* tool);

/* As `pm_advance`, for these instances alone and by this many of their own steps, times their speeds. With 0 they only
 * catch up. It removes none of them, and frames then show the end of the time. They are in the order of play. */
PM_API bool pm_tool_step(pm_host* host, const pm_instance_id* instances, size_t count, uint32_t steps);

/* ---- Looking inside an instance -------------------------------------------------------------------------------- */

/* Until it next advances or steps, frames show the instance this far through its last step and move, from 0 to 1. */
PM_API bool pm_tool_set_alpha(pm_host* host, pm_instance_id instance, double alpha);

/* While they are held, the emitter drops and counts the births of its schedule, and those that `setup`, `tick` and
 * `on_stop` ask for. Particles still have children in it. A restart, a reload or a snapshot does not keep this. */
PM_API bool pm_tool_hold_births(pm_host* host, pm_instance_id instance, const char* emitter, bool held);

/* Waits until the GPU's counts and errors have arrived. */
PM_API bool pm_tool_wait_for_gpu(pm_host* host, pm_instance_id instance);

/* Compiles now all that its steps could need while its scripts' state keeps its shape. */
PM_API bool pm_tool_compile(pm_host* host, pm_instance_id instance);

enum { PM_TOOL_DUMP_IR, PM_TOOL_DUMP_GLSL };

/* The emitter's compiled callbacks as text, valid until the next call of this function. */
PM_API const char* pm_tool_dump(pm_host* host, pm_instance_id instance, const char* emitter, uint32_t form);

/* ---- Scripts with an environment of the tool's own, such as a scene's behaviours ------------------------------- */

typedef struct pm_tool_script pm_tool_script;

typedef struct pm_tool_script_desc {
  const char* path;
  const char* named_in; /* the file and line that name it, for errors */
  uint32_t line;
  /* The host adds its constants and its functions, except those that speak for an emitter. The environment's own
   * functions may call the host. It outlives the host. */
  const pm_environment* environment;
  void* user;
  uint64_t seed; /* these two key its random numbers */
  const char* name;
  const pm_tool_script* files_of; /* it has that script's files, as they were read; or NULL */
  bool lint;                      /* warns of misspelt callbacks and decimal commas */
} pm_tool_script_desc;

/* Runs the top-level code. Unload every script before its host. */
PM_API pm_tool_script* pm_tool_load_script(pm_host* host, const pm_tool_script_desc* desc);
PM_API bool pm_tool_unload_script(pm_host* host, pm_tool_script* script);

PM_API bool pm_tool_script_defines(pm_tool_script* script, size_t callback);
/* Interprets one call. `step` keys its random numbers; it is -1 for the call before the first step. */
PM_API bool pm_tool_call_script(pm_host* host, pm_tool_script* script, size_t callback,
                                const pm_column* const* arguments, int64_t step);
/* For the environment's functions: the `user` of the script that is calling. */
PM_API void* pm_tool_script_user(pm_context* context);

/* The script and the helpers that it has loaded, valid as those of `pm_files` are. */
PM_API const char* const* pm_tool_script_files(pm_host* host, pm_tool_script* script, size_t* count);
/* Whether any of them holds other bytes now. */
PM_API bool pm_tool_script_changed(pm_host* host, pm_tool_script* script);

/* All that a script can see, for writing stubs: with `own` as in pm_tool_script_desc; or, if that is NULL, in an
 * emitter with a rotation, and without attributes or params. It lives as long as the host. */
PM_API const pm_environment* pm_tool_environment(pm_host* host, const pm_environment* own);

#ifdef __cplusplus
}
#endif

#endif

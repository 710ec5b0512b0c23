/* The compute device that a renderer lends to a host, for the gpu tier. This is a draft, as tools.h is. */
#ifndef POLYMOTE_DRAFT_DEVICE_H
#define POLYMOTE_DRAFT_DEVICE_H

#include <polymote/polymote.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A buffer, a program or a fence, by the device's own name for it. 0 is none. */
typedef uint64_t pm_device_object;

enum { PM_DEVICE_BUFFER, PM_DEVICE_PROGRAM, PM_DEVICE_FENCE };
enum { PM_UNIFORM_INT, PM_UNIFORM_UINT, PM_UNIFORM_DOUBLE, PM_UNIFORM_FLOAT /* and then vec2, vec3 and vec4 */ };

typedef struct pm_dispatch {
  pm_device_object program;
  pm_device_object buffers[32]; /* by storage binding */
  uint32_t groups[2];
  pm_device_object indirect; /* if it is not 0, the counts of groups are in this buffer, at this offset */
  size_t offset;
} pm_dispatch;

/* Each command sees what all earlier ones wrote. A function that returns a string returns NULL, or why it failed. */
typedef struct pm_device {
  const char* name;
  size_t max_buffer_bytes;
  size_t max_bindings;
  size_t max_groups; /* along each side of a dispatch */

  /* The host calls nothing else while this is false. */
  bool (*is_usable)(void);

  /* Gives the buffer new storage, and makes it first if it is 0. `data` may be NULL. */
  const char* (*allocate)(pm_device_object* buffer, size_t bytes, const void* data);
  /* Makes a buffer that the CPU can read at `*memory` for as long as it exists. */
  const char* (*allocate_mapped)(pm_device_object* buffer, size_t bytes, const void** memory);
  void (*write)(pm_device_object buffer, size_t offset, size_t bytes, const void* data); /* NULL writes zeros */
  void (*read)(pm_device_object buffer, size_t offset, size_t bytes, void* data);        /* it waits */
  /* Copies the start of `from` to this offset in `to`, and returns a fence that follows the copy. */
  pm_device_object (*copy)(pm_device_object from, pm_device_object to, size_t offset, size_t bytes);
  bool (*is_signalled)(pm_device_object fence);
  void (*finish)(void);

  const char* (*compile)(pm_device_object* program, const char* glsl); /* a compute shader, in GLSL 4.30 */
  void (*set_uniform)(pm_device_object program, const char* name, uint32_t type, size_t count, const void* values);
  void (*dispatch)(const pm_dispatch* dispatch);

  void (*release)(uint32_t kind, pm_device_object object);
} pm_device;

/* The host calls `open` when an emitter first needs a device. It returns one, which is copied, or sets `*error`. */
PM_API void pm_draft_offer_device(pm_host* host, const pm_device* (*open)(void* user, const char** error), void* user);

/* The host forgets its device without calling it. The effects that run on that device can then only be unloaded. */
PM_API void pm_draft_device_lost(pm_host* host);

#ifdef __cplusplus
}
#endif

#endif

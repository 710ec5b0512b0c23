/* The C boundary between the host and a language plugin.
 *
 * A plugin is a shared object that exports one symbol, `pm_plugin_entry`. It knows a language and nothing of
 * particles: the host describes records, functions and callbacks as data, and the plugin binds what it is given.
 *
 * Growth. A struct that starts with `size` may gain members at its end; read one only if `size` covers it. The
 * other structs are frozen. Optional abilities are extensions, looked up by "name/revision".
 *
 * Strings are UTF-8 and end with a NUL. No exception or longjmp may cross this boundary. */
#ifndef POLYMOTE_PLUGIN_ABI_H
#define POLYMOTE_PLUGIN_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PM_ABI_MAJOR 1
#define PM_ABI_MINOR 2
#define PM_EXPORT __attribute__((visibility("default")))

/* ---- The environment: all that a script can see ---------------------------------------------------------------- */

/* A type also says how a column stores it. Scripts see both float types as a float64 number. */
enum {
  PM_FLOAT64 = 0, /* double */
  PM_FLOAT32 = 1, /* float; fields only. A value is rounded when the callback returns, not when it is assigned */
  PM_INT64 = 2,   /* int64_t. Accepts a float that has an integer's value */
  PM_BOOL = 3,    /* uint8_t, 0 or 1 */
  PM_STRING = 4,  /* const char*; arguments of host functions only */
  PM_RECORD = 5   /* arguments of callbacks only */
};

enum { PM_FIELD_READ_ONLY = 1 };

typedef struct pm_field {
  const char* name;
  const char* doc;
  uint32_t type;
  uint32_t flags;
} pm_field;

/* Reading or writing a field that is not listed, or writing a read-only one, is an error in the script. */
typedef struct pm_record {
  const char* name;
  const char* doc;
  const pm_field* fields;
  size_t field_count;
} pm_record;

typedef struct pm_parameter {
  const char* name;
  uint32_t type;
  uint32_t record; /* for PM_RECORD: an index into pm_environment.records */
} pm_parameter;

typedef union pm_value {
  double number;
  int64_t integer; /* PM_INT64, and PM_BOOL as 0 or 1 */
  const char* string;
} pm_value;

typedef struct pm_context pm_context;

#define PM_MAX_VALUES 16 /* most parameters, and most results, of a function or callback */

/* A host function. Entries that share a module and a name are overloads, and differ in parameter_count.
 *
 * The module "math" is special. Its functions replace the language's own of the same meaning, so that every language
 * gives the same bits. They follow C's rules and never fail: the plugin adds its language's errors. "math.random"
 * is uniform in [0, 1), and feeds the language's random numbers. */
typedef struct pm_function {
  const char* module;
  const char* name;
  const char* doc;
  const pm_parameter* parameters;
  size_t parameter_count;
  const pm_parameter* results;
  size_t result_count;
  /* Returns NULL, or a message to raise as an error in the script, valid until the next call on this context. */
  const char* (*call)(pm_context* context, const pm_value* arguments, pm_value* results);
} pm_function;

enum {
  /* It reads the current row of the records that the running callback was passed. A plugin that keeps assigned fields
   * elsewhere stores them to their columns before the call. The script goes on with the unrounded values. */
  PM_FUNCTION_READS_RECORDS = 1
};

typedef struct pm_constant {
  const char* module;
  const char* name;
  double value;
} pm_constant;

/* A function that a script may define. It returns nothing. */
typedef struct pm_callback {
  const char* name;
  const char* doc;
  const pm_parameter* parameters;
  size_t parameter_count;
} pm_callback;

/* Values of one type. Row i is element i * stride, so a stride of 0 gives all rows one value. */
typedef struct pm_column {
  void* data;
  size_t stride;
} pm_column;

/* A record with a global name and one row. Its fields are read-only. The host may change the values between calls,
 * but never moves them. */
typedef struct pm_global {
  const char* name;
  const pm_column* columns; /* one for each field */
  size_t record;            /* an index into pm_environment.records */
} pm_global;

/* Owned by the host. It outlives the script that it was given to, and does not change. */
typedef struct pm_environment {
  size_t size;
  const pm_record* records;
  size_t record_count;
  const pm_global* globals;
  size_t global_count;
  const pm_function* functions;
  size_t function_count;
  const pm_constant* constants;
  size_t constant_count;
  const pm_callback* callbacks;
  size_t callback_count;
  const uint32_t* function_flags; /* PM_FUNCTION_* for each function, or NULL if none has any */
} pm_environment;

/* The flags of one of the environment's functions. */
static inline uint32_t pm_function_flags(const pm_environment* environment, const pm_function* function) {
  return environment->function_flags ? environment->function_flags[function - environment->functions] : 0;
}

/* ---- What the host does for a script --------------------------------------------------------------------------- */

enum { PM_ERROR = 0, PM_WARNING = 1 };

/* The noncharacter U+FDD0. In a source text it replaces bytes that are not UTF-8. Refuse it outside comments. */
#define PM_NOT_UTF8 "\xEF\xB7\x90"

typedef struct pm_diagnostic {
  size_t size;
  uint32_t severity;
  uint32_t line;       /* from 1; 0 if unknown */
  const char* file;    /* the path that was given to read_source; NULL for the script itself */
  const char* message; /* without the location */
  const char* stack;   /* one "file:line: in name" a line, innermost first; may be NULL */
} pm_diagnostic;

/* One for each script, owned by the host. Use it only inside a call from the host for that script, on that thread.
 * The host copies whatever it keeps of the arguments. */
struct pm_context {
  size_t size;
  /* The plugin sets this to the batch's row before it runs the callback for that row. Host functions read it.
   * So does the host's watchdog, from another thread: the time limit starts afresh with each row. */
  size_t row;
  /* Reads and decodes the script, or a helper in or below its folder: UTF-8, "\n" line ends, no BOM, a shebang line
   * blanked, and a NUL after *length bytes. The text lives as long as the script. On failure it returns NULL, and
   * sets *error to a message that is valid until the next call on this context. */
  const char* (*read_source)(pm_context* context, const char* path, size_t* length, const char** error);
  void (*report)(pm_context* context, const pm_diagnostic* diagnostic);
  /* Output of the script's `print`, with its own line ends. */
  void (*print)(pm_context* context, const char* text, size_t length);
  /* Says how to stop this script; without it, nothing can. Call it in `load`, before the script's code runs.
   *
   * When a load, call or destroy overruns, the host calls `interrupt` from another thread, every few milliseconds until
   * that returns, and perhaps once just after. `interrupt` must not wait for the script or use this context. The plugin
   * should fail soon, with an error at the line that was running; the host supplies the message, and runs no more
   * callbacks of that script.
   *
   * NULL withdraws it, and returns once it is not running: do that before `self` is freed. It also stops the clock, for
   * a minute at most, which suits slow work that is not the script's, such as compiling. */
  void (*set_interrupt)(pm_context* context, void (*interrupt)(void* self), void* self);
};

/* ---- What a plugin does for the host --------------------------------------------------------------------------- */

/* One callback to run for rows 0 to count - 1, in that order. The columns are valid during the call only. */
typedef struct pm_batch {
  size_t size;
  size_t callback; /* an index into pm_environment.callbacks */
  size_t count;
  /* One entry for each parameter. It points at a column, or for a record at one column for each field. */
  const pm_column* const* arguments;
} pm_batch;

/* A loaded script with state of its own. Any thread may call it. The host never makes two calls at once into one
 * engine and its scripts, though two engines of one plugin may run at once. */
typedef struct pm_script {
  size_t size;
  void* self;
  void (*destroy)(void* self); /* frees this table too */
  bool (*defines)(void* self, size_t callback);
  /* Stops at the first row that fails, reports the error, and returns false. Earlier rows keep their results. */
  bool (*call)(void* self, const pm_batch* batch);
  /* The extension's table, which lives as long as the script, or NULL. */
  const void* (*extension)(void* self, const char* id);
} pm_script;

/* A started runtime. The host destroys its scripts before it. */
typedef struct pm_engine {
  size_t size;
  void* self;
  void (*destroy)(void* self); /* frees this table too */
  /* Reads the file, binds the environment and runs the top-level code. On failure it reports an error and returns
   * NULL. The context outlives the script. */
  const pm_script* (*load)(void* self, const char* path, const pm_environment* environment, pm_context* context);
  /* The extension's table, which lives as long as the engine, or NULL. */
  const void* (*extension)(void* self, const char* id);
} pm_engine;

enum {
  PM_PLUGIN_TRUSTED = 1, /* its scripts can reach files, processes and the network */
  PM_PLUGIN_NATIVE = 2   /* its "scripts" are machine code already, which read_source gives undecoded, once the host has
                            checked that the file is a complete shared library */
};

/* Static data of the plugin. Reading it must not start the runtime. The host never unloads a plugin it accepted. */
typedef struct pm_plugin {
  size_t size;
  uint32_t abi_major;
  uint32_t abi_minor;
  const char* language;       /* the name for --lang, in lower case */
  const char* file_extension; /* with its dot, in lower case */
  const char* runtime;        /* its name and version, for people */
  uint64_t flags;
  /* Any thread. On failure it returns NULL and writes why to `error`, with a NUL. */
  const pm_engine* (*start)(char* error, size_t error_capacity);
} pm_plugin;

PM_EXPORT const pm_plugin* pm_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif

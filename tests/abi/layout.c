/* The place and type of every member of ABI 1, and the value of every constant, on 64-bit machines. A struct that
 * starts with `size` may gain a line at its end, and a new size. Any other change here breaks plugins that exist
 * already. */
#include <polymote/native_effect.h>
#include <polymote/plugin_abi.h>

#include "layout.h"

VALUE(PM_ABI_MAJOR, 1);
VALUE(PM_FLOAT64, 0);
VALUE(PM_FLOAT32, 1);
VALUE(PM_INT64, 2);
VALUE(PM_BOOL, 3);
VALUE(PM_STRING, 4);
VALUE(PM_RECORD, 5);
VALUE(PM_FIELD_READ_ONLY, 1);
VALUE(PM_MAX_VALUES, 16);
VALUE(PM_FUNCTION_READS_RECORDS, 1);
VALUE(PM_ERROR, 0);
VALUE(PM_WARNING, 1);
VALUE(PM_PLUGIN_TRUSTED, 1);
VALUE(PM_PLUGIN_NATIVE, 2);

MEMBER(pm_field, 0, name, const char*);
MEMBER(pm_field, 8, doc, const char*);
MEMBER(pm_field, 16, type, uint32_t);
MEMBER(pm_field, 20, flags, uint32_t);
SIZE(pm_field, 24);

MEMBER(pm_record, 0, name, const char*);
MEMBER(pm_record, 8, doc, const char*);
MEMBER(pm_record, 16, fields, const pm_field*);
MEMBER(pm_record, 24, field_count, size_t);
SIZE(pm_record, 32);

MEMBER(pm_parameter, 0, name, const char*);
MEMBER(pm_parameter, 8, type, uint32_t);
MEMBER(pm_parameter, 12, record, uint32_t);
SIZE(pm_parameter, 16);

MEMBER(pm_value, 0, number, double);
MEMBER(pm_value, 0, integer, int64_t);
MEMBER(pm_value, 0, string, const char*);
SIZE(pm_value, 8);

MEMBER(pm_function, 0, module, const char*);
MEMBER(pm_function, 8, name, const char*);
MEMBER(pm_function, 16, doc, const char*);
MEMBER(pm_function, 24, parameters, const pm_parameter*);
MEMBER(pm_function, 32, parameter_count, size_t);
MEMBER(pm_function, 40, results, const pm_parameter*);
MEMBER(pm_function, 48, result_count, size_t);
MEMBER(pm_function, 56, call, const char* (*)(pm_context*, const pm_value*, pm_value*));
SIZE(pm_function, 64);

MEMBER(pm_constant, 0, module, const char*);
MEMBER(pm_constant, 8, name, const char*);
MEMBER(pm_constant, 16, value, double);
SIZE(pm_constant, 24);

MEMBER(pm_callback, 0, name, const char*);
MEMBER(pm_callback, 8, doc, const char*);
MEMBER(pm_callback, 16, parameters, const pm_parameter*);
MEMBER(pm_callback, 24, parameter_count, size_t);
SIZE(pm_callback, 32);

MEMBER(pm_column, 0, data, void*);
MEMBER(pm_column, 8, stride, size_t);
SIZE(pm_column, 16);

MEMBER(pm_global, 0, name, const char*);
MEMBER(pm_global, 8, columns, const pm_column*);
MEMBER(pm_global, 16, record, size_t);
SIZE(pm_global, 24);

MEMBER(pm_environment, 0, size, size_t);
MEMBER(pm_environment, 8, records, const pm_record*);
MEMBER(pm_environment, 16, record_count, size_t);
MEMBER(pm_environment, 24, globals, const pm_global*);
MEMBER(pm_environment, 32, global_count, size_t);
MEMBER(pm_environment, 40, functions, const pm_function*);
MEMBER(pm_environment, 48, function_count, size_t);
MEMBER(pm_environment, 56, constants, const pm_constant*);
MEMBER(pm_environment, 64, constant_count, size_t);
MEMBER(pm_environment, 72, callbacks, const pm_callback*);
MEMBER(pm_environment, 80, callback_count, size_t);
MEMBER(pm_environment, 88, function_flags, const uint32_t*);
SIZE(pm_environment, 96);

MEMBER(pm_diagnostic, 0, size, size_t);
MEMBER(pm_diagnostic, 8, severity, uint32_t);
MEMBER(pm_diagnostic, 12, line, uint32_t);
MEMBER(pm_diagnostic, 16, file, const char*);
MEMBER(pm_diagnostic, 24, message, const char*);
MEMBER(pm_diagnostic, 32, stack, const char*);
SIZE(pm_diagnostic, 40);

MEMBER(pm_context, 0, size, size_t);
MEMBER(pm_context, 8, row, size_t);
MEMBER(pm_context, 16, read_source, const char* (*)(pm_context*, const char*, size_t*, const char**));
MEMBER(pm_context, 24, report, void (*)(pm_context*, const pm_diagnostic*));
MEMBER(pm_context, 32, print, void (*)(pm_context*, const char*, size_t));
MEMBER(pm_context, 40, set_interrupt, void (*)(pm_context*, void (*)(void*), void*));
SIZE(pm_context, 48);

MEMBER(pm_batch, 0, size, size_t);
MEMBER(pm_batch, 8, callback, size_t);
MEMBER(pm_batch, 16, count, size_t);
MEMBER(pm_batch, 24, arguments, const pm_column* const*);
SIZE(pm_batch, 32);

MEMBER(pm_script, 0, size, size_t);
MEMBER(pm_script, 8, self, void*);
MEMBER(pm_script, 16, destroy, void (*)(void*));
MEMBER(pm_script, 24, defines, bool (*)(void*, size_t));
MEMBER(pm_script, 32, call, bool (*)(void*, const pm_batch*));
MEMBER(pm_script, 40, extension, const void* (*)(void*, const char*));
SIZE(pm_script, 48);

MEMBER(pm_engine, 0, size, size_t);
MEMBER(pm_engine, 8, self, void*);
MEMBER(pm_engine, 16, destroy, void (*)(void*));
MEMBER(pm_engine, 24, load, const pm_script* (*)(void*, const char*, const pm_environment*, pm_context*));
MEMBER(pm_engine, 32, extension, const void* (*)(void*, const char*));
SIZE(pm_engine, 40);

MEMBER(pm_plugin, 0, size, size_t);
MEMBER(pm_plugin, 8, abi_major, uint32_t);
MEMBER(pm_plugin, 12, abi_minor, uint32_t);
MEMBER(pm_plugin, 16, language, const char*);
MEMBER(pm_plugin, 24, file_extension, const char*);
MEMBER(pm_plugin, 32, runtime, const char*);
MEMBER(pm_plugin, 40, flags, uint64_t);
MEMBER(pm_plugin, 48, start, const pm_engine* (*)(char*, size_t));
SIZE(pm_plugin, 56);

MEMBER(pm_native_lookup, 0, size, size_t);
MEMBER(pm_native_lookup, 8, field, size_t (*)(pm_native_lookup*, const char*, const char*, uint32_t));
MEMBER(pm_native_lookup, 16, param, const double* (*)(pm_native_lookup*, const char*));
MEMBER(pm_native_lookup, 24, function, const pm_function* (*)(pm_native_lookup*, const char*, const char*, size_t));
SIZE(pm_native_lookup, 32);

MEMBER(pm_native_batch, 0, size, size_t);
MEMBER(pm_native_batch, 8, count, size_t);
MEMBER(pm_native_batch, 16, fields, void* const*);
MEMBER(pm_native_batch, 24, numbers, const pm_column*);
MEMBER(pm_native_batch, 32, context, pm_context*);
SIZE(pm_native_batch, 40);

MEMBER(pm_native_callback, 0, name, const char*);
MEMBER(pm_native_callback, 8, run, const char* (*)(void*, const pm_native_batch*));
SIZE(pm_native_callback, 16);

MEMBER(pm_native_effect, 0, size, size_t);
MEMBER(pm_native_effect, 8, abi_major, uint32_t);
MEMBER(pm_native_effect, 12, abi_minor, uint32_t);
MEMBER(pm_native_effect, 16, create, void* (*)(pm_native_lookup*));
MEMBER(pm_native_effect, 24, destroy, void (*)(void*));
MEMBER(pm_native_effect, 32, callbacks, const pm_native_callback*);
MEMBER(pm_native_effect, 40, callback_count, size_t);
SIZE(pm_native_effect, 48);

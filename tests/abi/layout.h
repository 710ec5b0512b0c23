/* Assertions about the layout of structs. */
#pragma once

#define SIZE(record, bytes) _Static_assert(sizeof(record) == (bytes), #record " has another size")
#define VALUE(name, value) _Static_assert((name) == (value), #name " has another value")
#define MEMBER(record, offset, name, ...)                                                   \
  _Static_assert(offsetof(record, name) == (offset), #record "." #name " has moved");       \
  _Static_assert(__builtin_types_compatible_p(__typeof__(((record*)0)->name), __VA_ARGS__), \
                 #record "." #name " has another type")

// How this plugin's Duktape differs from the stock one. Duktape's own duk_config.h includes this.
#pragma once

namespace javascript {
bool must_stop(void* heap);
double read_literal(const char* decimal, double duktapes_reading);
}  // namespace javascript

// An error in a script unwinds our frames. With longjmp it would skip their destructors.
#define DUK_USE_CPP_EXCEPTIONS

// Duktape asks the first between instructions. It asks the second at each call and inside regular expressions, and
// that one must let the error handler through.
#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(heap) javascript::must_stop(heap)
#define DUK_USE_NATIVE_STACK_CHECK() (!thr->heap->augmenting_error && javascript::must_stop(thr->heap->heap_udata))

// Every run gives the same bits: there is no clock, and Array.prototype.sort takes no random pivot.
#define DUK_USE_DATE_GET_NOW(context) 0.0
#define DUK_USE_GET_RANDOM_DOUBLE(heap) 0.5

// Every call shows in an error's stack.
#undef DUK_USE_TAILCALL

#include "interpreter/limiter.hpp"

#include <polymote/draft/plugin_support.hpp>

#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "interpreter/heap.hpp"

namespace polymote::python {
namespace {

constexpr int most_frames = 20;

/// This signal is never sent. PyErr_SetInterruptEx only simulates it.
constexpr int simulated_signal = SIGURG;

constexpr const char* interrupted = "the script was interrupted";

/// The limiters whose interrupts are waiting for the interpreter's lock.
struct PendingInterrupts {
  std::mutex mutex;
  std::vector<std::shared_ptr<Limiter>> limiters;
};

PendingInterrupts& pending_interrupts() {
  static auto* const list = new PendingInterrupts;  // never destroyed, since a thread may still be waiting at exit
  return *list;
}

// A script can catch an exception, but then its handler's first line raises another.
int raise_at_every_line(PyObject* thread, PyFrameObject* /*frame*/, int event, PyObject* /*argument*/) {
  if (event != PyTrace_LINE && event != PyTrace_CALL) return 0;
  if (PyLong_AsVoidPtr(thread) != PyThreadState_Get()) return 0;
  PyErr_SetString(PyExc_KeyboardInterrupt, interrupted);
  return -1;
}

// Python 3.13 can trace another thread only by tracing all. So two scripts that are being stopped replace each other's
// trace function, and each gets it back with its next interrupt.
void set_trace([[maybe_unused]] PyThreadState* thread, Py_tracefunc function, PyObject* argument) {
#if PY_VERSION_HEX >= 0x030D0000
  PyEval_SetTraceAllThreads(function, argument);
#else
  _PyEval_SetTrace(thread, function, argument);
#endif
}

/// The jump that closes a loop may have no line of its own.
int line_of(PyFrameObject* frame, PyCodeObject* code) {
  for (int offset = PyFrame_GetLasti(frame); offset >= 0; offset -= 2) {
    if (const int line = PyCode_Addr2Line(code, offset); line > 0) return line;
  }
  return code->co_firstlineno;
}

std::string bytes_of(PyObject* text) {
  const auto bytes = py::reinterpret_steal<py::object>(PyUnicode_EncodeFSDefault(text));
  if (bytes) return PyBytes_AS_STRING(bytes.ptr());
  PyErr_Clear();
  return "";
}

template <class Object>
py::object adopt(Object* object) {
  return py::reinterpret_steal<py::object>(reinterpret_cast<PyObject*>(object));
}

}  // namespace

void Limiter::interrupt_native_calls() {
  static PyMethodDef handler{"stop_script", on_signal, METH_VARARGS, nullptr};
  // The first import of the signal module takes over SIGINT, so that is undone too.
  struct sigaction before {};
  struct sigaction on_interrupt {};
  sigaction(simulated_signal, nullptr, &before);
  sigaction(SIGINT, nullptr, &on_interrupt);
  if (const py::object module = adopt(PyImport_ImportModule("_signal"))) {
    Py_XDECREF(PyObject_CallMethod(module.ptr(), "signal", "iN", simulated_signal, PyCFunction_New(&handler, nullptr)));
  }
  PyErr_Clear();
  sigaction(simulated_signal, &before, nullptr);
  sigaction(SIGINT, &on_interrupt, nullptr);
}

PyObject* Limiter::on_signal(PyObject* /*module*/, PyObject* /*arguments*/) {
  const std::scoped_lock lock(pending_interrupts().mutex);
  for (const auto& limiter : pending_interrupts().limiters) {
    if (limiter->thread_ != PyThreadState_Get()) continue;
    limiter->stop();
    PyErr_SetString(PyExc_KeyboardInterrupt, interrupted);
    return nullptr;
  }
  Py_RETURN_NONE;
}

void Limiter::watch(bool on) {
  void (*const call)(void*) = [](void* self) { static_cast<Limiter*>(self)->interrupt(); };
  set_interrupt(context_, on ? call : nullptr, this);
}

// Runs on the host's watchdog thread, which must not wait for the GIL: a long call into C holds it.
void Limiter::interrupt() {
  if (interrupting_.exchange(true)) return;
  const std::shared_ptr<Limiter> self = shared_from_this();
  const auto forget = [self] {
    const std::scoped_lock lock(pending_interrupts().mutex);
    std::erase(pending_interrupts().limiters, self);
    self->interrupting_ = false;
  };
  {
    const std::scoped_lock lock(pending_interrupts().mutex);
    pending_interrupts().limiters.push_back(self);
  }
  PyErr_SetInterruptEx(simulated_signal);
  try {
    std::thread([self, forget] {
      const auto reserve = reserve_heap();
      const PyGILState_STATE lock = PyGILState_Ensure();
      if (self->thread_ != nullptr) self->stop();
      forget();
      PyGILState_Release(lock);
    }).detach();
  } catch (const std::system_error&) {
    forget();  // the host will ask again
  }
}

void Limiter::stop() {
  has_stopped_ = true;
  if (!stopped_at_ || stopped_at_->line() == 0) stopped_at_ = describe_running();
  if (const py::object thread = adopt(PyLong_FromVoidPtr(thread_)))
    set_trace(thread_, raise_at_every_line, thread.ptr());
  // A loop that jumps to itself starts no line.
  PyThreadState_SetAsyncExc(thread_->thread_id, PyExc_KeyboardInterrupt);
}

// No Python code may run here, not even a finaliser: it could hand the lock back to the script.
ScriptError Limiter::describe_running() const {
  const ScopeExit restore_collector([was_on = PyGC_Disable() != 0] {
    if (was_on) PyGC_Enable();
  });
  std::string file;
  std::string stack;
  int line = 0;
  int shown = 0;
  for (py::object link = adopt(PyThreadState_GetFrame(thread_)); link && shown < most_frames;) {
    auto* const frame = reinterpret_cast<PyFrameObject*>(link.ptr());
    const py::object held = adopt(PyFrame_GetCode(frame));
    auto* const code = reinterpret_cast<PyCodeObject*>(held.ptr());
    if (const std::string path = bytes_of(code->co_filename); files_.contains(path)) {
      const int at = line_of(frame, code);
      if (shown++ == 0) {
        file = path;
        line = at;
      }
      stack += (stack.empty() ? "" : "\n") + path + ":" + std::to_string(at) + ": in " + bytes_of(code->co_name);
    }
    link = adopt(PyFrame_GetBack(frame));
  }
  return ScriptError(interrupted, file, static_cast<uint32_t>(line), stack);
}

void Limiter::finish_stop() {
  PyThreadState_SetAsyncExc(PyThreadState_Get()->thread_id, nullptr);
  set_trace(PyThreadState_Get(), nullptr, nullptr);
  throw ScriptError(*std::exchange(stopped_at_, std::nullopt));
}

}  // namespace polymote::python

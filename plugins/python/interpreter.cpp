#include "interpreter.hpp"

#include <dlfcn.h>
#include <marshal.h>

#include <csignal>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>

#include "guard.hpp"
#include "heap.hpp"

namespace polymote::python {

/// Written by embed.py: the bootstrap's code, the other modules' code and the resources, marshalled.
std::string_view embedded_glue();

namespace {

std::string& package_name() {
  static std::string name;
  return name;
}

// The host loads plugins with RTLD_LOCAL, but extension modules expect to find Python's symbols in the global scope.
void export_python_symbols() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&Py_IsInitialized), &library) != 0) {
    dlopen(library.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

void check(const PyStatus& status) {
  if (PyStatus_Exception(status) == 0) return;
  throw std::runtime_error(std::string("cannot start " POLYMOTE_PYTHON_EXECUTABLE ": ") +
                           (status.err_msg != nullptr ? status.err_msg : "it asked to exit"));
}

void initialise() {
  PyPreConfig early;
  PyPreConfig_InitIsolatedConfig(&early);
  early.utf8_mode = 1;
  // LeakSanitizer cannot see pointers in Python's own arenas, and would report whatever only they point to.
  if (dlsym(RTLD_DEFAULT, "__lsan_do_leak_check") != nullptr) early.allocator = PYMEM_ALLOCATOR_MALLOC;
  check(Py_PreInitialize(&early));
  cap_heap(early.allocator == PYMEM_ALLOCATOR_MALLOC);

  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  config.write_bytecode = 0;
  config.buffered_stdio = 0;  // nothing would flush them at exit
  // Left to itself, Python takes the standard library of the first python3 on PATH.
  PyStatus status = PyConfig_SetBytesString(&config, &config.executable, POLYMOTE_PYTHON_EXECUTABLE);
  if (PyStatus_Exception(status) == 0) status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  check(status);
}

// The first import of the signal module takes over SIGINT. Have that happen now, and undo it.
void leave_interrupts_to_the_host() {
  struct sigaction before {};
  sigaction(SIGINT, nullptr, &before);
  Py_XDECREF(PyImport_ImportModule("_signal"));
  PyErr_Clear();
  sigaction(SIGINT, &before, nullptr);
}

void install_glue() {
  // pybind11 remembers the thread that first uses it, which must not be a passing one.
  py::detail::get_internals();
  const std::string_view bytes = embedded_glue();
  const py::tuple bundle = owned(PyMarshal_ReadObjectFromString(bytes.data(), std::ssize(bytes)));
  const py::dict bootstrap;
  bootstrap["__builtins__"] = py::module_::import("builtins");
  owned(PyEval_EvalCode(bundle[0].ptr(), bootstrap.ptr(), bootstrap.ptr()));
  package_name() = bootstrap["install"](bundle[1], bundle[2]).cast<std::string>();
  glue("script", "Script");
}

/// Python would make and destroy a thread's state on each call into it, unless it started on that thread.
class KeptThreadState {
 public:
  KeptThreadState() {
    if (PyGILState_GetThisThreadState() != nullptr) return;
    PyGILState_Ensure();
    state_ = PyEval_SaveThread();
  }
  KeptThreadState(const KeptThreadState&) = delete;
  KeptThreadState& operator=(const KeptThreadState&) = delete;

  ~KeptThreadState() {
    if (state_ == nullptr || Py_IsInitialized() == 0) return;
    PyEval_RestoreThread(state_);
    PyGILState_Release(PyGILState_UNLOCKED);
  }

 private:
  PyThreadState* state_ = nullptr;
};

PyGILState_STATE acquire() {
  thread_local const KeptThreadState kept;
  return PyGILState_Ensure();
}

}  // namespace

Lock::Lock() : state_(acquire()) {}

void start_interpreter() {
  static std::mutex starting;
  const std::scoped_lock one_at_a_time(starting);
  if (!package_name().empty()) return;

  export_python_symbols();
  if (Py_IsInitialized() == 0) {
    initialise();
    leave_interrupts_to_the_host();
    Guard::reach_into_long_calls();
    // Standard output may be carrying the host's CSV or JSON.
    PySys_SetObject("stdout", PySys_GetObject("stderr"));
    PyEval_SaveThread();
  }
  const Lock lock;
  try {
    install_glue();
  } catch (const py::error_already_set& fault) {
    throw std::runtime_error(fault.what());
  }
}

py::object glue(const char* module, const char* name) {
  return py::module_::import((package_name() + '.' + module).c_str()).attr(name);
}

}  // namespace polymote::python

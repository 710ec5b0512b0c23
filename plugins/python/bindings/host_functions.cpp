#include "bindings/host_functions.hpp"

#include <polymote/script_engine.hpp>

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>

namespace polymote::python {
namespace {

/// One name of one module. The built-in's capsule owns it.
struct Binding {
  static Binding& of(PyObject* capsule) { return *static_cast<Binding*>(PyCapsule_GetPointer(capsule, nullptr)); }

  const pm_function* overload(Py_ssize_t count) const {
    return count <= PM_MAX_VALUES ? overloads.at(static_cast<size_t>(count)) : nullptr;
  }

  std::shared_ptr<HostLink> link;
  std::string name;
  std::string title;  // "fx.rand"
  std::string argument_title;
  std::string doc;
  std::array<const pm_function*, PM_MAX_VALUES + 1> overloads{};  // by the number of parameters
  py::object standard;                                            // the function of Python's `math` that it replaces
  bool reads_records = false;
  PyMethodDef method{};
};

using Values = std::array<pm_value, PM_MAX_VALUES>;

PyObject* wrong_count(const Binding& binding, Py_ssize_t given) {
  std::string forms;
  for (const pm_function* function : binding.overloads) {
    if (function == nullptr) continue;
    forms += (forms.empty() ? "" : " or ") + binding.title + '(';
    for (size_t index = 0; index < function->parameter_count; ++index) {
      forms += std::string(index == 0 ? "" : ", ") + function->parameters[index].name;
    }
    forms += ')';
  }
  return PyErr_Format(PyExc_TypeError, "%s() was given %zd argument%s; write %s", binding.title.c_str(), given,
                      given == 1 ? "" : "s", forms.c_str());
}

PyObject* box_results(const pm_function& function, const Values& results) {
  if (function.result_count == 0) Py_RETURN_NONE;
  if (function.result_count == 1) return box(function.results[0].type, results[0]);
  PyObject* tuple = PyTuple_New(static_cast<Py_ssize_t>(function.result_count));
  for (size_t index = 0; tuple != nullptr && index < function.result_count; ++index) {
    PyObject* item = box(function.results[index].type, results[index]);
    PyTuple_SET_ITEM(tuple, static_cast<Py_ssize_t>(index), item);
    if (item == nullptr) Py_CLEAR(tuple);
  }
  return tuple;
}

PyObject* call_host(PyObject* capsule, PyObject* const* given, Py_ssize_t count) {
  const Binding& binding = Binding::of(capsule);
  pm_context* context = binding.link->context();
  if (context == nullptr) {
    return PyErr_Format(PyExc_RuntimeError, "%s() works only in its own script's top-level code and callbacks",
                        binding.title.c_str());
  }
  const pm_function* function = binding.overload(count);
  if (function == nullptr) return wrong_count(binding, count);
  Values arguments;
  for (size_t index = 0; index < function->parameter_count; ++index) {
    if (!unbox(given[index], function->parameters[index].type, binding.argument_title.c_str(), arguments[index])) {
      return nullptr;
    }
  }
  if (binding.reads_records) binding.link->store_records();
  Values results;
  if (const char* fault = function->call(context, arguments.data(), results.data())) {
    return PyErr_Format(PyExc_RuntimeError, "%s", fault);
  }
  return box_results(*function, results);
}

// Whatever is out of the ordinary goes to Python's own function, so that the errors are exactly its errors.
PyObject* call_maths(PyObject* capsule, PyObject* const* given, Py_ssize_t count) {
  const Binding& binding = Binding::of(capsule);
  const auto standard = [&] {
    return PyObject_Vectorcall(binding.standard.ptr(), given, static_cast<size_t>(count), nullptr);
  };
  pm_context* context = binding.link->context();
  const pm_function* function = binding.overload(count);
  if (context == nullptr || function == nullptr) return standard();
  Values arguments;
  for (size_t index = 0; index < function->parameter_count; ++index) {
    arguments[index].number = PyFloat_AsDouble(given[index]);
    if (arguments[index].number == -1 && PyErr_Occurred() != nullptr) {
      PyErr_Clear();
      return standard();
    }
  }
  pm_value result{};
  function->call(context, arguments.data(), &result);
  if (!std::isfinite(result.number) && !py::reinterpret_steal<py::object>(standard())) return nullptr;
  return PyFloat_FromDouble(result.number);
}

std::unique_ptr<Binding> binding_for(const pm_function& function, const std::shared_ptr<HostLink>& link) {
  const std::string title = std::string(function.module) + '.' + function.name;
  auto binding = std::make_unique<Binding>(Binding{link, function.name, title, "an argument of " + title + "()",
                                                   function.doc != nullptr ? function.doc : ""});
  if (std::string_view(function.module) == "math") {
    const py::module_ math = py::module_::import("math");
    if (py::hasattr(math, function.name)) binding->standard = math.attr(function.name);
  }
  const auto entry = binding->standard ? &call_maths : &call_host;
  binding->method = {binding->name.c_str(), reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(entry)),
                     METH_FASTCALL, binding->doc.c_str()};
  return binding;
}

py::object as_builtin(std::unique_ptr<Binding> binding) {
  const py::object capsule = owned(PyCapsule_New(
      binding.get(), nullptr, [](PyObject* self) { const std::unique_ptr<Binding> finished(&Binding::of(self)); }));
  return owned(PyCFunction_New(&binding.release()->method, capsule.ptr()));
}

}  // namespace

py::object draw_seed(const pm_environment& environment, pm_context& context) {
  py::object seed = py::int_(0);
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    if (std::string_view(function.module) != "math" || std::string_view(function.name) != "random") continue;
    set_row(context, 1);  // the host counts each row's draws afresh, and the top-level code is row 0
    for (int part = 0; part < 4; ++part) {
      pm_value draw{};
      function.call(&context, nullptr, &draw);
      seed = seed << py::int_(24) | py::int_(static_cast<uint32_t>(draw.number * 0x1p24));
    }
    set_row(context, 0);
  }
  return seed;
}

py::dict bind_modules(const pm_environment& environment, const std::shared_ptr<HostLink>& link) {
  py::dict modules;
  const auto members_of = [&](const char* module) -> py::dict {
    if (!modules.contains(module)) modules[module] = py::dict();
    return modules[module];
  };
  for (const pm_function& function : std::span(environment.functions, environment.function_count)) {
    const py::dict members = members_of(function.module);
    if (!members.contains(function.name)) members[function.name] = as_builtin(binding_for(function, link));
    Binding& binding = Binding::of(PyCFunction_GetSelf(members[function.name].ptr()));
    binding.overloads.at(function.parameter_count) = &function;
    binding.reads_records |= (pm_function_flags(&environment, &function) & PM_FUNCTION_READS_RECORDS) != 0;
  }
  for (const pm_constant& constant : std::span(environment.constants, environment.constant_count)) {
    members_of(constant.module)[constant.name] = constant.value;
  }
  return modules;
}

}  // namespace polymote::python

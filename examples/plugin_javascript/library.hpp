// What a script finds in its global object: the host's functions and constants, Math, `print` and `require`.
#pragma once

#include <filesystem>
#include <map>

#include "record.hpp"

namespace javascript {

class Library {
 public:
  Library(Heap& heap, const char* path, const pm_environment& environment, pm_context& context)
      : heap_(heap), context_(context), folder_(std::filesystem::path(path).parent_path()) {
    for (const polymote::Overloads& function : polymote::overloads_of(environment)) {
      const bool maths = function.module == "math";
      heap_.push_function(
          [=, this] { maths ? call_maths(*function.forms[0]) : call(function.choose(duk_get_top(heap_))); });
      define(maths ? "Math" : function.module.c_str(), function.name.c_str());
    }
    for (const pm_constant& constant : std::span(environment.constants, environment.constant_count)) {
      duk_push_number(heap_, constant.value);
      define(constant.module, constant.name);
    }
    heap_.push_function([this] { print(); });
    define("globalThis", "print");
    heap_.push_function([this] { require(); });
    define("globalThis", "require");
    heap_.push_function([this] { heap_.note_throw(); });
    define("Duktape", "errThrow");
    // Finalizers and a clock would make runs differ.
    duk_eval_string_noresult(heap_, "delete Duktape; delete performance;");
  }
  Library(const Library&) = delete;

 private:
  /// Pops a value into `module.name`, making the module if need be.
  void define(const char* module, const char* name) {
    if (!duk_get_global_string(heap_, module)) {
      duk_push_object(heap_);
      duk_copy(heap_, -1, -2);
      duk_put_global_string(heap_, module);
    }
    duk_pull(heap_, -2);
    duk_put_prop_string(heap_, -2, name);
    duk_pop(heap_);
  }

  /// Several results come as an array.
  void call(const pm_function& function) {
    pm_value arguments[PM_MAX_VALUES], results[PM_MAX_VALUES];
    for (size_t i = 0; i < function.parameter_count; ++i) {
      arguments[i] =
          take_value(heap_, static_cast<duk_idx_t>(i), function.parameters[i].type, function.parameters[i].name);
    }
    if (const char* error = function.call(&context_, arguments, results)) throw ScriptError(error);
    if (function.result_count == 0) return duk_push_undefined(heap_);
    if (function.result_count == 1) return push_value(heap_, function.results[0].type, results[0]);
    duk_push_array(heap_);
    for (duk_uarridx_t i = 0; i < function.result_count; ++i) {
      push_value(heap_, function.results[i].type, results[i]);
      duk_put_prop_index(heap_, -2, i);
    }
  }

  /// The host's maths follows C. JavaScript's converts its arguments, and has its own rules for hypot and pow.
  void call_maths(const pm_function& function) {
    const auto compute = [&](double x, double y) {
      pm_value arguments[]{{.number = x}, {.number = y}}, result;
      function.call(&context_, arguments, &result);
      return result.number;
    };
    const std::string_view name = function.name;
    const duk_idx_t count = duk_get_top(heap_);
    if (name == "hypot") {
      double length = count > 0 ? std::abs(duk_to_number(heap_, 0)) : 0;
      for (duk_idx_t i = 1; i < count; ++i) length = compute(length, duk_to_number(heap_, i));
      return duk_push_number(heap_, length);
    }
    duk_set_top(heap_, static_cast<duk_idx_t>(function.parameter_count));
    duk_set_top(heap_, 2);  // spare arguments are ignored, and missing ones are undefined
    const double x = duk_to_number(heap_, 0), y = duk_to_number(heap_, 1);
    duk_push_number(heap_, name == "pow" && std::abs(x) == 1 && !std::isfinite(y) ? NAN : compute(x, y));
  }

  void print() {
    std::string line;
    for (duk_idx_t i = 0; i < duk_get_top(heap_); ++i) {
      duk_to_string(heap_, i);  // text_of would swallow an error
      line.append(i > 0 ? " " : "") += text_of(heap_, i);
    }
    line += '\n';
    context_.print(&context_, line.data(), line.size());
    duk_push_undefined(heap_);
  }

  /// As in CommonJS, but a name always starts from the script's folder. A cycle sees the exports so far.
  void require() {
    duk_set_top(heap_, 1);
    const std::string name = take_value(heap_, 0, PM_STRING, "require").string;
    const std::string path = (folder_ / (name.ends_with(".js") ? name : name + ".js")).lexically_normal();
    if (!modules_.contains(path)) {
      heap_.run(path, "(function (exports, module) {", "\n})");
      duk_eval_string(heap_, "({exports: {}})");
      duk_get_prop_string(heap_, -1, "exports");
      duk_pull(heap_, -2);
      duk_dup_top(heap_);
      modules_[path] = heap_.keep();
      try {
        duk_call(heap_, 2);
      } catch (...) {
        modules_.erase(path);
        throw;
      }
    }
    duk_push_heapptr(heap_, modules_[path]);
    duk_get_prop_string(heap_, -1, "exports");
  }

  Heap& heap_;
  pm_context& context_;
  std::filesystem::path folder_;
  std::map<std::string, void*> modules_;
};

}  // namespace javascript

// JavaScript for Polymote, on Duktape. Each script has a heap of its own.
#include <charconv>
#include <cstring>

#include "library.hpp"

namespace javascript {

bool must_stop(void* heap) { return static_cast<Heap*>(heap)->stopped(); }

double read_literal(const char* decimal, double duktapes_reading) {
  std::from_chars(decimal, decimal + std::strlen(decimal), duktapes_reading);  // which stays if it is 0 or infinite
  return duktapes_reading;
}

class Script final : public polymote::IScript {
 public:
  Script(const char* path, const pm_environment& environment, pm_context& context)
      : callbacks_(environment.callbacks, environment.callback_count), context_(context), heap_(context) {
    heap_.protect([&] {
      library_.emplace(heap_, path, environment, context);
      for (const pm_global& global : std::span(environment.globals, environment.global_count)) {
        globals_.emplace_back(heap_, environment.records[global.record]).push_row(global.columns, 0);
        duk_put_global_string(heap_, global.name);
      }
      for (size_t i = 0; i < callbacks_.size(); ++i) {
        for (size_t j = 0; j < callbacks_[i].parameter_count; ++j) {
          const pm_parameter& parameter = callbacks_[i].parameters[j];
          if (parameter.type == PM_RECORD) records_.try_emplace({i, j}, heap_, environment.records[parameter.record]);
        }
      }
      heap_.run(path);
      for (const pm_callback& callback : callbacks_) defined_.push_back(is_defined(callback));
    });
  }

  bool defines(size_t callback) override { return defined_[callback]; }

  void call(const pm_batch& batch) override {
    const pm_callback& callback = callbacks_[batch.callback];
    for (auto& [place, record] : records_) record.close();
    heap_.protect([&] {
      for (size_t row = 0; row < batch.count; ++row) {
        polymote::set_row(context_, row);
        duk_get_global_string(heap_, callback.name);
        for (size_t i = 0; i < callback.parameter_count; ++i) {
          const uint32_t type = callback.parameters[i].type;
          if (type == PM_RECORD) {
            records_.at({batch.callback, i}).push_row(batch.arguments[i], row);
          } else {
            push_value(heap_, type, polymote::read_cell(*batch.arguments[i], type, row));
          }
        }
        duk_call(heap_, static_cast<duk_idx_t>(callback.parameter_count));
        duk_pop(heap_);
      }
    });
  }

 private:
  bool is_defined(const pm_callback& callback) {
    duk_get_global_string(heap_, callback.name);
    if (duk_is_undefined(heap_, -1)) return false;
    if (duk_is_function(heap_, -1) && duk_get_length(heap_, -1) <= callback.parameter_count) return true;
    throw ScriptError(std::string("'") + callback.name + "' is a callback, so it must be a function with at most " +
                      std::to_string(callback.parameter_count) + " parameters");
  }

  std::span<const pm_callback> callbacks_;
  pm_context& context_;
  Heap heap_;
  std::optional<Library> library_;
  std::deque<Record> globals_;
  std::map<std::pair<size_t, size_t>, Record> records_;  // by callback and parameter
  std::vector<bool> defined_;
};

class Engine final : public polymote::IScriptEngine {
  std::unique_ptr<polymote::IScript> load(const char* path, const pm_environment& environment,
                                          pm_context& context) override {
    return std::make_unique<Script>(path, environment, context);
  }
};

}  // namespace javascript

static_assert(DUK_VERSION / 100 == 207);
POLYMOTE_PLUGIN(javascript::Engine, "javascript", ".js", "Duktape 2.7", 0)

// The plugin whose scripts are shared libraries: it hands the host's batches to an effect's callbacks.
#include <polymote/ext/draft/fields.h>
#include <polymote/native_effect.h>

#include <polymote/script_engine.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bindings.hpp"
#include "image.hpp"

namespace polymote::native {
namespace {

constexpr const char* entry_name = "pm_native_effect_entry";

constexpr size_t least_effect_size = offsetof(pm_native_effect, callback_count) + sizeof(size_t);

void check_table(const pm_native_effect* effect) {
  if (effect == nullptr) throw ScriptError(std::string(entry_name) + " returned NULL");
  if (effect->size < least_effect_size) throw ScriptError("the effect's `size` must be sizeof(pm_native_effect)");
  if (effect->abi_major != PM_ABI_MAJOR) {
    throw ScriptError("the library was built for ABI " + std::to_string(effect->abi_major) + ", and this is ABI " +
                      std::to_string(PM_ABI_MAJOR) + "; build it again with this version's native_effect.h");
  }
  if (effect->create == nullptr || effect->destroy == nullptr) {
    throw ScriptError("the effect needs both `create` and `destroy`");
  }
  if (effect->callbacks == nullptr && effect->callback_count > 0) {
    throw ScriptError("the effect has a `callback_count` but no `callbacks`");
  }
  for (const pm_native_callback& callback : std::span(effect->callbacks, effect->callback_count)) {
    if (callback.name == nullptr || callback.run == nullptr) {
      throw ScriptError("each callback needs a `name` and a `run`; check `callback_count`");
    }
  }
}

/// Its functions and callback names are not null.
const pm_native_effect& effect_of(const Image& image) {
  const auto entry = reinterpret_cast<decltype(&pm_native_effect_entry)>(image.symbol(entry_name));
  if (entry == nullptr) {
    throw ScriptError(std::string("the library does not export ") + entry_name +
                      "; include <polymote/native_effect.h> and define it");
  }
  const pm_native_effect* effect = entry();
  check_table(effect);
  return *effect;
}

class NativeScript final : public IScript {
 public:
  NativeScript(const char* path, const pm_environment& environment, pm_context& context)
      : environment_(environment),
        context_(context),
        image_(Image::of(path, read_source(context, path))),
        effect_(effect_of(*image_)),
        callbacks_(environment.callback_count),
        instance_(nullptr, effect_.destroy) {
    bind_callbacks();
    create_instance();
  }

  bool defines(size_t callback) override { return callbacks_.at(callback) != nullptr; }

  void call(const pm_batch& batch) override {
    if (!defines(batch.callback)) return;
    gather_arguments(batch);
    const pm_native_batch native{sizeof(pm_native_batch), batch.count, arrays_.data(), numbers_.data(), &context_};
    set_row(context_, 0);
    if (const char* error = callbacks_[batch.callback]->run(instance_.get(), &native)) {
      throw ScriptError(std::string("in ") + callbacks_[batch.callback]->name + ": " + error);
    }
  }

  const void* extension(const char* id) noexcept override {
    return std::string_view(id) == PM_EXT_FIELDS ? &fields_extension_ : nullptr;
  }

 private:
  void bind_callbacks() {
    for (const pm_native_callback& callback : std::span(effect_.callbacks, effect_.callback_count)) {
      const pm_native_callback*& slot = callbacks_[find_callback(environment_, callback.name)];
      if (slot != nullptr) throw ScriptError(std::string("the callback '") + callback.name + "' is listed twice");
      slot = &callback;
    }
  }

  void create_instance() {
    Lookup lookup(environment_);
    instance_.reset(effect_.create(&lookup));
    if (!lookup.failure().empty()) throw ScriptError(lookup.failure());
    if (!instance_) throw ScriptError("the effect's `create` returned NULL");
    fields_ = lookup.fields();
    arrays_.resize(fields_.size());
    numbers_.reserve(PM_MAX_VALUES);
  }

  void gather_arguments(const pm_batch& batch) {
    std::ranges::fill(arrays_, nullptr);
    numbers_.clear();
    const pm_callback& callback = environment_.callbacks[batch.callback];
    for (size_t index = 0; index < callback.parameter_count; ++index) {
      const pm_parameter& parameter = callback.parameters[index];
      if (parameter.type == PM_RECORD) gather_fields(parameter.record, batch.arguments[index], batch.count);
      if (parameter.type == PM_FLOAT64) numbers_.push_back(*batch.arguments[index]);
    }
  }

  void gather_fields(size_t record, const pm_column* columns, size_t rows) {
    for (size_t index = 0; index < fields_.size(); ++index) {
      if (fields_[index].record != record) continue;
      const pm_column& column = columns[fields_[index].field];
      if (column.stride != 1 && rows > 1) throw ScriptError("native effects need a host whose fields are plain arrays");
      arrays_[index] = column.data;
    }
  }

  const pm_environment& environment_;
  pm_context& context_;
  std::shared_ptr<const Image> image_;
  const pm_native_effect& effect_;
  std::vector<const pm_native_callback*> callbacks_;  // by the environment's index
  std::unique_ptr<void, void (*)(void*)> instance_;   // after the image, so that it is destroyed first
  std::vector<BoundField> fields_;
  std::vector<void*> arrays_;
  std::vector<pm_column> numbers_;
  pm_fields fields_extension_{sizeof(pm_fields), this, [](void* self, size_t record, size_t field) {
                                const std::vector<BoundField>& bound = static_cast<NativeScript*>(self)->fields_;
                                return std::ranges::find(bound, BoundField{record, field}) != bound.end();
                              }};
};

class NativeEngine final : public IScriptEngine {
 public:
  std::unique_ptr<IScript> load(const char* path, const pm_environment& environment, pm_context& context) override {
    return std::make_unique<NativeScript>(path, environment, context);
  }
};

}  // namespace
}  // namespace polymote::native

POLYMOTE_PLUGIN(polymote::native::NativeEngine, "native", ".so", "Shared libraries",
                PM_PLUGIN_TRUSTED | PM_PLUGIN_NATIVE)

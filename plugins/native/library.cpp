#include "library.hpp"

#include <polymote/script_engine.hpp>

#include <span>
#include <string>

namespace polymote::native {
namespace {

constexpr const char* entry_name = "pm_native_effect_entry";

/// The members that every version of the ABI has.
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

}  // namespace

Library::Library(const char* file, pm_context& context) : image_(Image::of(file, read_source(context, file))) {
  const auto entry = reinterpret_cast<decltype(&pm_native_effect_entry)>(image_->symbol(entry_name));
  if (entry == nullptr) {
    throw ScriptError(std::string("the library does not export ") + entry_name +
                      "; include <polymote/native_effect.h> and define it");
  }
  effect_ = entry();
  check_table(effect_);
}

}  // namespace polymote::native

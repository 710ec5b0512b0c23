// Opens an effect's shared library, and checks what it exports.
#pragma once

#include <polymote/native_effect.h>

#include <memory>

#include "image.hpp"

namespace polymote::native {

class Library {
 public:
  /// Throws ScriptError.
  Library(const char* file, pm_context& context);

  /// Its functions and callback names are not null.
  const pm_native_effect& effect() const { return *effect_; }

 private:
  std::shared_ptr<const Image> image_;
  const pm_native_effect* effect_ = nullptr;
};

}  // namespace polymote::native

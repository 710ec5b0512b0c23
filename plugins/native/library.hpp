// Opens an effect's shared library, and checks what it exports.
#pragma once

#include <polymote/native_effect.h>

#include <filesystem>
#include <memory>

namespace polymote::native {

class Library {
 public:
  /// Throws ScriptError.
  explicit Library(const std::filesystem::path& file);

  /// Its functions and callback names are not null.
  const pm_native_effect& effect() const { return *effect_; }

 private:
  struct Close {
    void operator()(void* handle) const;
  };

  std::unique_ptr<void, Close> handle_;
  const pm_native_effect* effect_ = nullptr;
};

}  // namespace polymote::native

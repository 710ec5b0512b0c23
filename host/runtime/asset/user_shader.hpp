// An emitter's `shader` file, made ready to compile.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/file_system.hpp"
#include "runtime/asset/description.hpp"

namespace polymote {

/// Each `params.name` becomes an element of the uniform array pm_params, so a param may have any name, even one that
/// GLSL reserves. Each `#include "file"` becomes that file's text, the first time. Lines keep their numbers, as
/// common/text/shader_lines.hpp says. shader_inputs.hpp says what else is replaced.
class UserShader {
 public:
  /// Throws Error if the file cannot be read, or names a param, an attribute or a texture that there is not.
  UserShader(FileSystem& files, const EmitterDescription& emitter, std::span<const Param> params);

  const std::filesystem::path& file() const { return file_; }

  /// What follows the declarations of `Particle` and `image`.
  const std::string& source() const { return source_; }

  /// For each element of pm_params, its index among the effect's params.
  std::span<const size_t> params_used() const { return used_; }

  /// For each argument of pm_attribute, its index among the emitter's attributes.
  std::span<const size_t> attributes_used() const { return attributes_; }

  /// PM_READS_*.
  uint32_t reads() const { return reads_; }

  /// False if it cannot read `p.time`.
  bool uses_time() const { return uses_time_; }

 private:
  class Preprocessor;

  std::filesystem::path file_;
  std::string source_;
  std::vector<size_t> used_;
  std::vector<size_t> attributes_;
  uint32_t reads_ = 0;
  bool uses_time_ = false;
};

}  // namespace polymote

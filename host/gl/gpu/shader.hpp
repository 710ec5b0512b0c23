// A kernel as a compute shader over an emitter's banks.
#pragma once

#include <map>

#include "gl/gpu/banks.hpp"
#include "gl/gpu/device.hpp"

namespace polymote::render::gpu {

class Shader final : public GpuShader {
 public:
  Shader(const compiler::Kernel& kernel, GpuLayout layout, std::span<const std::string> names);

  /// Whether it can mark rows for removal.
  bool marks() const { return marks_; }
  /// Throws Error.
  const Compute& compiled(Device& device, const Banks& banks) const;

 private:
  std::string body_;
  bool marks_;
  mutable std::map<size_t, std::shared_ptr<const Compute>> compiled_;  // by the words in a bank
};

}  // namespace polymote::render::gpu

// A kernel as a compute shader over an emitter's buffers.
#pragma once

#include <map>
#include <set>

#include "runtime/compiler/ir/ir.hpp"
#include "runtime/sim/gpu/column_buffers.hpp"

namespace polymote {

class GpuShader {
 public:
  /// `names` are those of the kernel's columns, in the numbering of ParticleBuffer.
  GpuShader(const compiler::Kernel& kernel, GpuLayout layout, std::span<const std::string> names);

  /// Whether it can mark rows for removal.
  bool marks() const { return marks_; }
  /// The slots of the buffers that it fetches from.
  const std::set<size_t>& buffer_slots() const { return buffer_slots_; }
  /// Throws Error.
  const GpuProgram& compiled(Gpu& gpu, const ColumnBuffers& buffers) const;

 private:
  std::string body_;
  bool marks_;
  std::set<size_t> buffer_slots_;
  /// By the words in a row, and those in a buffer.
  mutable std::map<std::pair<size_t, size_t>, std::shared_ptr<const GpuProgram>> compiled_;
};

}  // namespace polymote

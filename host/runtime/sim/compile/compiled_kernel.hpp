// A compiled kernel, and how it is launched over an emitter's rows.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "runtime/codegen/kernel_cache.hpp"
#include "runtime/compiler/ir/program.hpp"
#include "runtime/core/threads.hpp"
#include "runtime/sim/gpu/gpu.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"
#include "runtime/sim/particle_buffer.hpp"

namespace polymote {

/// The most rows in a launch that has temporary columns, so that those stay in the L1 cache.
inline constexpr size_t batch_rows = 1024;

/// Fewer rows than this are done sooner than another thread wakes.
inline constexpr size_t min_rows_per_job = 8192;

/// The values of a kernel's uniform slots. It grows to fit whatever it is launched with.
using Uniforms = std::vector<compiler::Bits>;

class CompiledKernel {
 public:
  /// Where a launch puts what does not belong in the particles' columns.
  struct Outputs {
    std::array<void*, temporary::count> temporaries{};
    uint8_t* flags = nullptr;         // the particles' own if null
    std::span<void* const> captures;  // the columns of CallSites
  };

  CompiledKernel(compiler::Program program, codegen::KernelCache& cache, codegen::Backend backend);
  /// For the GPU, where GpuParticles runs it and `run` does nothing.
  CompiledKernel(compiler::Program program, std::shared_ptr<const GpuShader> shader)
      : program_(std::move(program)), shader_(std::move(shader)) {}

  const compiler::Program& program() const { return program_; }
  const GpuShader& shader() const { return *shader_; }

  /// Runs the program's uniform prologue. `run` calls it.
  void prepare(Uniforms& uniforms) const;

  /// Runs over the rows and leaves all others alone. Gives the OR of the flags raised.
  uint8_t run(ParticleBuffer& particles, Rows rows, Uniforms& uniforms, const Outputs& outputs) const;
  /// The same, spread over threads where there are rows enough.
  uint8_t run(ParticleBuffer& particles, Rows rows, Uniforms& uniforms, Threads& threads) const;

 private:
  uint8_t launch(ParticleBuffer& particles, Rows rows, const Uniforms& uniforms, const Outputs& outputs) const;

  compiler::Program program_;
  std::shared_ptr<const codegen::Executable> executable_;  // null if the kernel does nothing
  std::shared_ptr<const GpuShader> shader_;
  std::vector<uint16_t> used_;  // columns
  std::vector<uint16_t> stored_;
};

}  // namespace polymote

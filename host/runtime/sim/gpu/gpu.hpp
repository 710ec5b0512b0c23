// What the simulation asks of a GPU. It uses no OpenGL itself: render/gpu implements these.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "runtime/compiler/ir/program.hpp"
#include "runtime/sim/particle_buffer.hpp"

namespace polymote {

/// The columns that stay on the GPU: the floats, the ids, the birth times and perhaps the history.
struct GpuLayout {
  size_t floats = 0;
  bool history = false;
};

/// A kernel, as one Gpu runs it.
class GpuShader {
 public:
  virtual ~GpuShader() = default;
};

/// The GPU's counts for one emitter.
struct GpuTally {
  static constexpr uint32_t no_fault = UINT32_MAX;

  size_t alive = 0;
  uint64_t dropped = 0;
  uint64_t lost = 0;
  int64_t lost_id = 0;        // of one of the first
  uint32_t fault = no_fault;  // the least of GpuLaunch::first_fault plus the cause, among the lanes that have bailed
};

struct GpuLaunch {
  const GpuShader& shader;
  std::span<const compiler::Bits> uniforms;
  bool newborns = false;  // only those of the last `admit`
  uint32_t first_fault = 0;
  const ParticleBuffer* parents = nullptr;  // with the extras `from` and `from_velocity` of each newborn
};

/// One emitter's particles in the GPU's memory, in the rows that they would have in ParticleBuffer. The host does not
/// know how many there are, and only `wait` and `read` wait for the GPU. All but `posted` and `most` can throw Error.
class GpuParticles {
 public:
  virtual ~GpuParticles() = default;

  /// Adds rows for as many of these births as keep it within `capacity`, and counts the others as dropped.
  virtual void admit(size_t births, size_t capacity) = 0;
  /// Sets some arrays of these newborns, from the same rows of `source`.
  virtual void write(const ParticleBuffer& source, Rows newborns, std::span<const size_t> arrays) = 0;
  /// It marks the rows that are flagged as dead or lost, and the newborns that bail.
  virtual void run(const GpuLaunch& launch) = 0;
  /// Removes the marked rows.
  virtual void sweep() = 0;
  virtual void clear() = 0;

  /// Has the GPU post its tally once it has got this far.
  virtual void post() = 0;
  /// The last that had arrived by the latest `post` or `wait`.
  virtual GpuTally posted() const = 0;
  /// There are no more particles than this.
  virtual size_t most() const = 0;
  /// Until all that has been asked for is done and posted.
  virtual void wait() = 0;
  /// In place of what `columns` holds.
  virtual void read(ParticleBuffer& columns) = 0;

  /// The programs that it needs beside the kernels, those for drawing included.
  virtual void compile_ahead() = 0;
  /// Compiles the shader for this emitter's buffers, if it has not been, and gives what the driver was given.
  virtual const std::string& source_of(const GpuShader& shader) = 0;
};

class Gpu {
 public:
  virtual ~Gpu() = default;

  /// `columns` names the kernel's, in the numbering of ParticleBuffer.
  virtual std::shared_ptr<const GpuShader> translate(const compiler::Kernel& kernel, GpuLayout layout,
                                                     std::span<const std::string> columns) = 0;
  /// With room for this many. Throws Error, if that is past the driver's limits too.
  virtual std::unique_ptr<GpuParticles> make_particles(GpuLayout layout, size_t rows) = 0;

  /// Whether it can be used now, on this thread.
  virtual bool is_current() const = 0;
  /// The driver's own name for it.
  virtual std::string name() const = 0;
};

}  // namespace polymote

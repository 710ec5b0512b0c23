// One emitter's particles in storage buffers. The GPU keeps their count, in a ledger that also sizes its dispatches.
#pragma once

#include <array>
#include <vector>

#include "gl/gpu/banks.hpp"
#include "gl/gpu/device.hpp"

namespace polymote::render::gpu {

class Particles final : public GpuParticles {
 public:
  Particles(std::shared_ptr<Device> device, GpuLayout layout, size_t rows);

  void admit(size_t births, size_t capacity) override;
  void write(const ParticleBuffer& source, Rows newborns, std::span<const size_t> arrays) override;
  void run(const GpuLaunch& launch) override;
  void sweep() override;
  void clear() override;

  void post() override;
  GpuTally posted() const override;
  size_t most() const override;
  void wait() override;
  void read(ParticleBuffer& columns) override;
  void compile_ahead() override;
  const std::string& source_of(const GpuShader& shader) override;

  // For drawing.
  static const Particles& of(const GpuParticles& particles) { return static_cast<const Particles&>(particles); }
  Device& device() const { return *device_; }
  /// One of the files of shaders/gpu, after the ledger, the banks and `helpers`.
  const gl::Program& program(const char* shader, const std::string& helpers = {}) const;
  /// Puts that in use, on its buffers. There must have been a birth.
  const gl::Program& use(Commands& commands, const char* shader, const std::string& helpers = {}) const;
  /// Whether a frame has left some out for covering the picture too often, as far as the GPU has got. The context
  /// must be current.
  bool crowded() const;
  void post(Commands& commands) const;

 private:
  struct Ledger;
  struct Buffers;

  void allocate(Commands& commands);
  void bind(Commands& commands, const gl::Program& program) const;
  Ledger peek() const;
  void read_words(Commands& commands, size_t word, size_t count, void* to) const;

  std::shared_ptr<Device> device_;
  GpuLayout layout_;
  size_t rows_;
  Banks banks_;
  std::shared_ptr<Buffers> buffers_;  // null until the first birth

  uint32_t offered_ = 0;  // births so far, wrapping round
  size_t newborns_ = 0;   // at most
  bool marked_ = false;
  bool unposted_ = false;
  bool unfinished_ = false;
  std::vector<uint32_t> words_;  // on their way up or down
};

}  // namespace polymote::render::gpu

// One OpenGL context's compute shaders, and the limits that its driver gives.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "gl/context_identity.hpp"
#include "gl/gpu/commands.hpp"
#include "gl/gpu/open.hpp"

namespace polymote::render::gpu {

struct Compute {
  explicit Compute(std::string text) : source(std::move(text)), program(source) {}

  std::string source;
  gl::Program program;
};

/// It and what it makes may outlive the context.
class Device final : public Gpu, public std::enable_shared_from_this<Device> {
 public:
  explicit Device(const Limits& most);

  std::shared_ptr<const GpuShader> translate(const compiler::Kernel& kernel, GpuLayout layout,
                                             std::span<const std::string> columns) override;
  std::unique_ptr<GpuParticles> make_particles(GpuLayout layout, size_t rows) override;
  bool is_current() const override { return context_->is_current(); }
  std::string name() const override { return name_; }

  const Limits& limits() const { return limits_; }

  /// Throws Error unless the context is current.
  Commands begin() const;

  /// Something that owns OpenGL objects. If the context is not current when it goes, they are left to go with that.
  template <class Owner, class... Arguments>
  std::shared_ptr<Owner> make(Arguments&&... arguments) const {
    const auto destroy = [context = context_](Owner* owner) {
      std::optional<gl::Abandonment> abandonment;
      if (!context->is_current()) abandonment.emplace();
      delete owner;
    };
    return {new Owner(std::forward<Arguments>(arguments)...), destroy};
  }

  /// `text` follows dispatch.glsl. The latest programs are kept, since a reload leaves most of them as they were.
  /// Throws Error.
  std::shared_ptr<const Compute> compile(const std::string& text);
  /// One of the files of shaders/gpu, after `prelude`. These are all kept.
  const gl::Program& own(const char* shader, const std::string& prelude = {});

  /// For what one dispatch is given.
  Buffer& upload() { return *upload_; }

 private:
  std::shared_ptr<const ContextIdentity> context_ = std::make_shared<ContextIdentity>();
  std::string name_;
  Limits limits_;
  std::shared_ptr<Buffer> upload_ = make<Buffer>();
  std::list<std::shared_ptr<const Compute>> latest_;
  std::map<const char*, std::map<std::string, std::shared_ptr<const Compute>>> own_;
};

}  // namespace polymote::render::gpu

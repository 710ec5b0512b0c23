// The compute device that a renderer has lent: its buffers, programs and dispatches as values.
#pragma once

#include <polymote/draft/device.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace polymote {

class GpuHeap;
class GpuParticles;
class GpuShader;

/// Invocations in a work group of any shader.
inline constexpr size_t gpu_group_size = 256;

/// The columns that stay on the GPU: the floats, the ids, the birth times and the internal ones for drawing.
struct GpuLayout {
  size_t floats = 0;
  size_t rotation = 0;     // as `rotation_column`
  uint32_t internals = 0;  // a bit for each that it has
};

/// Owns a buffer, a program or a fence. If the device cannot be used when it is destroyed, it goes with the device.
class GpuObject {
 public:
  GpuObject(std::shared_ptr<const pm_device> device, uint32_t kind, pm_device_object made = 0)
      : handle(made), device_(std::move(device)), kind_(kind) {}
  GpuObject(const GpuObject&) = delete;
  GpuObject& operator=(const GpuObject&) = delete;
  ~GpuObject();

  /// Throws Error unless the device can be used now.
  const pm_device& device() const;

  pm_device_object handle;

 private:
  std::shared_ptr<const pm_device> device_;
  uint32_t kind_;
};

/// Its members throw Error.
struct GpuBuffer : GpuObject {
  explicit GpuBuffer(std::shared_ptr<const pm_device> device) : GpuObject(std::move(device), PM_DEVICE_BUFFER) {}

  /// New storage, so that work which still reads the old need not finish first.
  void allocate(size_t size, const void* data = nullptr);
  /// Null data writes zeros.
  void write(size_t offset, size_t size, const void* data) const { device().write(handle, offset, size, data); }

  size_t bytes = 0;
};

struct GpuProgram : GpuObject {
  /// Throws Error.
  GpuProgram(std::shared_ptr<const pm_device> device, std::string text);

  const std::string source;
};

/// One run of a program. All later commands see what it writes.
class Dispatch {
 public:
  /// Throws Error.
  explicit Dispatch(const GpuProgram& program) : device_(program.device()), desc_{.program = program.handle} {}

  Dispatch& bind(size_t binding, const GpuBuffer& buffer) {
    desc_.buffers[binding] = buffer.handle;
    return *this;
  }

  /// Sets a uniform: a number, a glm vector of floats, or an array of int. A bool or a size_t becomes a uint.
  template <class Value>
  Dispatch& set(const char* name, const Value& value) {
    if constexpr (std::is_unsigned_v<Value>) {
      const auto word = static_cast<uint32_t>(value);
      device_.set_uniform(desc_.program, name, PM_UNIFORM_UINT, 1, &word);
    } else if constexpr (std::ranges::range<Value>) {
      device_.set_uniform(desc_.program, name, PM_UNIFORM_INT, value.size(), value.data());
    } else {
      const uint32_t type = std::is_same_v<Value, double> ? size_t{PM_UNIFORM_DOUBLE}
                                                          : PM_UNIFORM_FLOAT + sizeof value / sizeof(float) - 1;
      device_.set_uniform(desc_.program, name, type, 1, &value);
    }
    return *this;
  }

  /// At least so many invocations.
  void run(size_t invocations);
  /// With the counts of groups that are at this offset.
  void run_indirect(const GpuBuffer& buffer, size_t offset);

 private:
  const pm_device& device_;
  pm_dispatch desc_;
};

/// It lasts only while an effect is on it, so a game may then change its context freely.
class Gpu {
 public:
  /// `for_drawing` compiles the programs that drawing will run on an emitter's particles.
  explicit Gpu(const pm_device& table, std::function<void(const GpuParticles&)> for_drawing = {});

  /// Whether it can be used now, on this thread.
  bool is_usable() const { return device_->is_usable(); }
  /// From now on it cannot be used.
  void lose() {
    device_->is_usable = [] { return false; };
  }

  /// The driver's own name for it.
  const std::string& name() const { return name_; }
  std::shared_ptr<const pm_device> device() const { return device_; }

  /// `text` follows dispatch.glsl. The latest programs are kept, since a reload leaves most of them as they were.
  /// Throws Error.
  std::shared_ptr<const GpuProgram> compile(const std::string& text);
  /// One of the runtime's own shaders, after `columns` and the `helpers` that it always has. These are all kept.
  const GpuProgram& built_in(const char* shader, std::initializer_list<const char*> helpers,
                             const std::string& columns = {});

  /// Fills a buffer for the next dispatch to read.
  const GpuBuffer& upload(std::span<const uint32_t> words);

  const std::function<void(const GpuParticles&)> compile_for_drawing;
  std::shared_ptr<GpuHeap> heap;                      // null until a shader fetches
  std::vector<std::shared_ptr<void>> sprite_batches;  // for the draw list

 private:
  std::shared_ptr<pm_device> device_;
  std::string name_;
  GpuBuffer upload_{device_};
  std::list<std::shared_ptr<const GpuProgram>> latest_;
  std::map<const char*, std::map<std::string, std::shared_ptr<const GpuProgram>>> built_in_;
};

}  // namespace polymote

#include "runtime/sim/gpu/gpu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/diagnostic.hpp"
#include "simulation/shaders.hpp"

namespace polymote {

GpuObject::~GpuObject() {
  if (handle != 0 && device_->is_usable()) device_->release(kind_, handle);
}

const pm_device& GpuObject::device() const {
  if (device_->is_usable()) return *device_;
  throw Error({}, "the OpenGL context that holds the particles is not current on this thread, or has been lost");
}

void GpuBuffer::allocate(size_t size, const void* data) {
  bytes = 0;
  if (const char* error = device().allocate(&handle, size, data)) throw Error({}, error);
  bytes = size;
}

GpuProgram::GpuProgram(std::shared_ptr<const pm_device> table, std::string text)
    : GpuObject(std::move(table), PM_DEVICE_PROGRAM), source(std::move(text)) {
  if (const char* error = device().compile(&handle, source.c_str())) throw Error({}, error);
}

void Dispatch::run(size_t invocations) {
  const size_t groups = (invocations + gpu_group_size - 1) / gpu_group_size;
  if (groups == 0) return;
  desc_.groups[0] = static_cast<uint32_t>(std::min(groups, device_.max_groups));
  desc_.groups[1] = static_cast<uint32_t>((groups + desc_.groups[0] - 1) / desc_.groups[0]);
  device_.dispatch(&desc_);
}

void Dispatch::run_indirect(const GpuBuffer& buffer, size_t offset) {
  desc_.indirect = buffer.handle;
  desc_.offset = offset;
  device_.dispatch(&desc_);
}

Gpu::Gpu(const pm_device& table, std::function<void(const GpuParticles&)> for_drawing)
    : compile_for_drawing(std::move(for_drawing)), device_(std::make_shared<pm_device>(table)), name_(table.name) {
  device_->max_bindings = std::min(table.max_bindings, std::extent_v<decltype(pm_dispatch::buffers)>);
}

std::shared_ptr<const GpuProgram> Gpu::compile(const std::string& text) {
  constexpr size_t max_kept = 64;
  std::string source = fmt::format("#version 430 core\n#define GROUP_SIZE {}\n#define MAX_GROUPS {}u\n{}\n{}",
                                   gpu_group_size, device_->max_groups, simulation::shaders::dispatch_glsl, text);
  const auto found = std::ranges::find(latest_, source, &GpuProgram::source);
  if (found != latest_.end()) {
    latest_.splice(latest_.begin(), latest_, found);
  } else {
    latest_.push_front(std::make_shared<GpuProgram>(device_, std::move(source)));
    if (latest_.size() > max_kept) latest_.pop_back();
  }
  return latest_.front();
}

const GpuProgram& Gpu::built_in(const char* shader, std::initializer_list<const char*> helpers,
                                const std::string& columns) {
  std::shared_ptr<const GpuProgram>& program = built_in_[shader][columns];
  if (!program) program = compile(fmt::format("{}{}{}", columns, fmt::join(helpers, ""), shader));
  return *program;
}

const GpuBuffer& Gpu::upload(std::span<const uint32_t> words) {
  upload_.allocate(words.size_bytes(), words.data());
  return upload_;
}

}  // namespace polymote

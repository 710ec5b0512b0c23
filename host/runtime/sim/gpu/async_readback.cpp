#include "runtime/sim/gpu/async_readback.hpp"

#include <algorithm>

#include "common/diagnostic.hpp"

namespace polymote {
namespace {

constexpr size_t readback_slots = 8;

}  // namespace

void AsyncReadback::request(const GpuBuffer& source) {
  const pm_device& device = slots_.device();
  if (mapped_ == nullptr) {
    if (const char* error = device.allocate_mapped(&slots_.handle, readback_slots * latest_.size(), &mapped_))
      throw Error({}, error);
  }
  // With no slot free, this takes the place of the newest. The older ones still arrive, however far behind the GPU is.
  if (fences_.size() == readback_slots) fences_.pop_back();
  const size_t offset = (oldest_slot_ + fences_.size()) % readback_slots * latest_.size();
  fences_.emplace_back(gpu_.device(), PM_DEVICE_FENCE,
                       device.copy(source.handle, slots_.handle, offset, latest_.size()));
  receive(false);
}

void AsyncReadback::receive(bool wait) {
  const pm_device& device = slots_.device();
  if (wait) device.finish();
  for (; !fences_.empty() && (wait || device.is_signalled(fences_.front().handle)); fences_.pop_front()) {
    std::copy_n(static_cast<const std::byte*>(mapped_) + oldest_slot_ * latest_.size(), latest_.size(),
                latest_.begin());
    oldest_slot_ = (oldest_slot_ + 1) % readback_slots;
  }
}

}  // namespace polymote

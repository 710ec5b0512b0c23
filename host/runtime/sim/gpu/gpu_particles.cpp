#include "runtime/sim/gpu/gpu_particles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <utility>

#include "common/diagnostic.hpp"
#include "runtime/sim/gpu/gpu_heap.hpp"
#include "runtime/sim/gpu/gpu_shader.hpp"
#include "simulation/shaders.hpp"

namespace polymote {
namespace {

constexpr size_t word_bytes = sizeof(uint32_t);
constexpr size_t max_upload_bytes = size_t{4} << 20U;
constexpr size_t parent_words = internal::time_left - internal::from;

}  // namespace

GpuParticles::GpuParticles(std::shared_ptr<Gpu> owner, GpuLayout layout, size_t rows)
    : gpu(std::move(owner)), layout_(layout), rows_(rows), columns_(layout, rows, *gpu->device()) {}

void GpuParticles::allocate() {
  std::deque<GpuBuffer> buffers;
  for (size_t i = 0; i < columns_.count(); ++i) buffers.emplace_back(gpu->device()).allocate(columns_.bytes_of(i));
  const size_t mark_bytes = columns_.stride / rows_a_block * word_bytes + columns_.stride / CHAR_BIT;
  counters_.allocate(sizeof latest_ + mark_bytes);
  counters_.write(0, sizeof latest_, &latest_);
  counters_.write(sizeof latest_, mark_bytes, nullptr);
  if (const char* error = slots_.device().allocate_mapped(&slots_.handle, fences_.size() * sizeof latest_, &mapped_))
    throw Error({}, error);
  buffers_.swap(buffers);
}

Dispatch GpuParticles::dispatch(const GpuProgram& program) const {
  Dispatch call(program);
  call.set("stride", columns_.stride).bind(binding::counters, counters_);
  for (size_t i = 0; i < buffers_.size(); ++i) call.bind(binding::first_columns + i, buffers_[i]);
  return call;
}

void GpuParticles::admit(size_t births, size_t capacity) {
  if (buffers_.empty()) allocate();
  dispatch(program(simulation::shaders::admit_comp)).set("births", births).set("capacity", capacity).run(1);
  offered_ += static_cast<uint32_t>(births);
  newborns_ = births;
  changed_ = true;
}

void GpuParticles::write(const ParticleBuffer& source, Rows newborns, std::span<const size_t> arrays) {
  Dispatch call = dispatch(program(simulation::shaders::write_comp));
  const size_t max_rows =
      std::min(max_upload_bytes, gpu->device()->max_buffer_bytes) / (2 * arrays.size() * word_bytes);
  starts_.assign(columns_.words, -1);
  for (size_t first = newborns.begin; first < newborns.end; first += max_rows) {
    const size_t rows = std::min(max_rows, newborns.end - first);
    words_.clear();
    for (const size_t array : arrays) {
      const size_t width = source.layout().element_size(array) / word_bytes;
      const auto* const from = static_cast<const std::byte*>(source.at(array, first));
      for (size_t part = 0; part < width; ++part) {
        const size_t start = words_.size();
        starts_[word_of(layout_, array) + part] = static_cast<int>(start);
        words_.resize(start + rows);
        for (size_t row = 0; row < rows; ++row) {
          std::memcpy(&words_[start + row], from + (row * width + part) * word_bytes, word_bytes);
        }
      }
    }
    call.set("starts", starts_)
        .set("first", first)
        .set("rows", rows)
        .bind(binding::upload, gpu->upload(words_))
        .run(rows);
  }
}

/// Puts the buffers' places in their slots of `words_`.
const GpuBuffer& GpuParticles::upload_buffers(const GpuLaunch& launch) {
  if (!gpu->heap) gpu->heap = std::make_shared<GpuHeap>(gpu->device());
  std::vector<const Buffer*> buffers;
  for (const size_t slot : launch.shader.buffer_slots())
    buffers.push_back(&static_cast<const Buffer&>(BufferView::in_slot(launch.uniforms[slot])));
  gpu->heap->hold(buffers);
  auto buffer = buffers.begin();
  for (const size_t slot : launch.shader.buffer_slots()) {
    words_[2 * slot] = gpu->heap->offset_of(**buffer);
    words_[2 * slot + 1] = (*buffer++)->last;
  }
  return gpu->heap->storage();
}

void GpuParticles::run(const GpuLaunch& launch) {
  if (buffers_.empty()) return;
  const size_t slot_words = 2 * launch.uniforms.size();
  const size_t children = launch.parents != nullptr ? launch.parents->size() : 0;
  if (const size_t room = gpu->device()->max_buffer_bytes / word_bytes; slot_words + children * parent_words > room) {
    throw Error({}, fmt::format("this OpenGL driver can take {} children in one step, not {}",
                                (room - std::min(room, slot_words)) / parent_words, children));
  }
  words_.resize(slot_words + children * parent_words);
  std::memcpy(words_.data(), launch.uniforms.data(), launch.uniforms.size_bytes());
  for (size_t i = 0; children > 0 && i < parent_words; ++i) {
    std::memcpy(&words_[slot_words + i * children], launch.parents->internal(internal::from + i).data(),
                children * word_bytes);
  }

  Dispatch call = dispatch(launch.shader.compiled(*gpu, columns_));
  if (!launch.shader.buffer_slots().empty()) call.bind(binding::heap, upload_buffers(launch));
  call.bind(binding::upload, gpu->upload(words_)).set("newborns", launch.newborns);
  call.set("first_fault", launch.first_fault).set("first_parent", slot_words).set("children", children);
  launch.newborns ? call.run(newborns_) : call.run_indirect(counters_, offsetof(GpuCounters, all_groups));
  marked_ = marked_ || launch.shader.marks();
  changed_ = true;
}

void GpuParticles::compact() {
  if (!std::exchange(marked_, false)) return;
  dispatch(program(simulation::shaders::prefix_sum_comp)).run(gpu_group_size);
  dispatch(program(simulation::shaders::compact_comp)).run_indirect(counters_, offsetof(GpuCounters, removed_groups));
  counters_.write(sizeof latest_, counters_.bytes - sizeof latest_, nullptr);
}

void GpuParticles::clear() {
  if (buffers_.empty()) return;
  compact();
  dispatch(program(simulation::shaders::clear_comp)).run(1);
  changed_ = true;
  queue_readback();
}

void GpuParticles::request_counters() const {
  const pm_device& device = slots_.device();
  // With no slot free, this takes the place of the newest. The older ones still arrive, however far behind the GPU is.
  slots_in_use_ = std::min(slots_in_use_ + 1, fences_.size());
  const size_t slot = (oldest_slot_ + slots_in_use_ - 1) % fences_.size();
  const pm_device_object fence = device.copy(counters_.handle, slots_.handle, slot * sizeof latest_, sizeof latest_);
  fences_[slot].emplace(gpu->device(), PM_DEVICE_FENCE, fence);
  receive_counters(false);
}

void GpuParticles::receive_counters(bool wait) const {
  const pm_device& device = slots_.device();
  if (wait) device.finish();
  for (; slots_in_use_ > 0 && (wait || device.is_signalled(fences_[oldest_slot_]->handle)); --slots_in_use_) {
    fences_[oldest_slot_].reset();
    latest_ = static_cast<const GpuCounters*>(mapped_)[oldest_slot_];
    oldest_slot_ = (oldest_slot_ + 1) % fences_.size();
  }
}

void GpuParticles::queue_readback() {
  if (!std::exchange(changed_, false)) return;
  request_counters();
  unfinished_ = true;
}

bool GpuParticles::check_overdrawn() const {
  request_counters();
  return latest_.overdrawn != 0;
}

void GpuParticles::wait() {
  queue_readback();
  if (unfinished_) receive_counters(true);
  unfinished_ = false;
}

void GpuParticles::read(ParticleBuffer& columns) {
  wait();
  const pm_device& device = counters_.device();
  const size_t count = latest_.alive;
  const auto read_words = [&](size_t word, void* to) {
    device.read(buffers_[columns_.buffer_of(word)].handle, columns_.offset_of(word), count * word_bytes, to);
  };
  columns.truncate(0);
  columns.reserve(count);
  columns.grow(count);
  if (count == 0) return;
  for (const size_t array : arrays_of(layout_)) {
    const size_t word = word_of(layout_, array);
    if (columns.layout().element_size(array) == word_bytes) {
      read_words(word, columns.at(array, 0));
      continue;
    }
    words_.resize(count);
    for (size_t part = 0; part < 2; ++part) {
      read_words(word + part, words_.data());
      auto* const to = static_cast<std::byte*>(columns.at(array, 0)) + part * word_bytes;
      for (size_t row = 0; row < count; ++row) std::memcpy(to + 2 * row * word_bytes, &words_[row], word_bytes);
    }
  }
}

void GpuParticles::compile_ahead() {
  using namespace simulation::shaders;
  for (const char* shader : {admit_comp, write_comp, prefix_sum_comp, compact_comp, clear_comp}) program(shader);
  if (gpu->compile_for_drawing) gpu->compile_for_drawing(*this);
}

const std::string& GpuParticles::source_of(const GpuShader& shader) { return shader.compiled(*gpu, columns_).source; }

}  // namespace polymote

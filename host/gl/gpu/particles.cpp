#include "gl/gpu/particles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "common/diagnostic.hpp"
#include "gl/gpu/pile.hpp"
#include "gl/gpu/readback.hpp"
#include "gl/gpu/shader.hpp"
#include "render/shaders.hpp"

namespace polymote::render::gpu {
namespace {

constexpr size_t word_bytes = sizeof(uint32_t);
constexpr size_t most_upload_bytes = size_t{4} << 20U;
constexpr size_t parent_words = internal::time_left - internal::from;

uint64_t joined(std::array<uint32_t, 2> words) { return words[0] | uint64_t{words[1]} << 32U; }

}  // namespace

/// As in ledger.glsl, where the marks follow it.
struct Particles::Ledger {
  using Groups = std::array<uint32_t, 3>;

  uint32_t count = 0;
  uint32_t gone = 0;
  uint32_t fault = GpuTally::no_fault;
  uint32_t crowded = 0;
  std::array<uint32_t, 2> dropped{};
  std::array<uint32_t, 2> lost{};
  std::array<uint32_t, 2> lost_id{};
  uint32_t first_newborn = 0;
  uint32_t any_marked = 0;
  uint32_t swept = 0;
  Groups all_groups{0, 0, 1};
  Groups swept_groups{0, 0, 1};
};

struct Particles::Buffers {
  Buffers(Commands& commands, const Ledger& empty) : readback(commands, std::as_bytes(std::span(&empty, 1))) {}

  std::vector<Buffer> banks;
  Buffer ledger;
  Readback readback;  // of the ledger
};

Particles::Particles(std::shared_ptr<Device> device, GpuLayout layout, size_t rows)
    : device_(std::move(device)), layout_(layout), rows_(rows), banks_(layout, rows, device_->limits()) {}

void Particles::allocate(Commands& commands) {
  const Ledger empty;
  const auto buffers = device_->make<Buffers>(commands, empty);
  for (size_t bank = 0; bank < banks_.count(); ++bank)
    commands.allocate(buffers->banks.emplace_back(), banks_.bytes_of(bank));

  const size_t mark_bytes = banks_.stride / block_rows * word_bytes + banks_.stride / CHAR_BIT;
  commands.allocate(buffers->ledger, sizeof empty + mark_bytes);
  commands.write(buffers->ledger, 0, std::as_bytes(std::span(&empty, 1)));
  commands.zero(buffers->ledger, sizeof empty, mark_bytes);
  buffers_ = buffers;
}

void Particles::bind(Commands& commands, const gl::Program& program) const {
  commands.use(program).set("stride", static_cast<unsigned>(banks_.stride));
  commands.bind_storage(binding::ledger, buffers_->ledger);
  unsigned binding = binding::first_bank;
  for (const Buffer& bank : buffers_->banks) commands.bind_storage(binding++, bank);
}

const gl::Program& Particles::program(const char* shader, const std::string& helpers) const {
  return device_->own(shader, banks_.glsl + helpers);
}

const gl::Program& Particles::use(Commands& commands, const char* shader, const std::string& helpers) const {
  const gl::Program& compiled = program(shader, helpers);
  bind(commands, compiled);
  return compiled;
}

void Particles::admit(size_t births, size_t capacity) {
  Commands commands = device_->begin();
  if (!buffers_) allocate(commands);
  const gl::Program& program = use(commands, shaders::admit_comp);
  program.set("births", static_cast<unsigned>(births));
  program.set("capacity", static_cast<unsigned>(capacity));
  commands.dispatch(1);
  offered_ += static_cast<uint32_t>(births);
  newborns_ = births;
  unposted_ = true;
}

void Particles::write(const ParticleBuffer& source, Rows newborns, std::span<const size_t> arrays) {
  Commands commands = device_->begin();
  const gl::Program& program = use(commands, shaders::write_comp);
  const size_t most_rows =
      std::min(most_upload_bytes, device_->limits().buffer_bytes) / (2 * arrays.size() * word_bytes);
  std::vector<int> starts(banks_.words, -1);
  for (size_t first = newborns.begin; first < newborns.end; first += most_rows) {
    const size_t rows = std::min(most_rows, newborns.end - first);
    words_.clear();
    for (const size_t array : arrays) {
      const size_t width = source.element_size(array) / word_bytes;
      const auto* const from = static_cast<const std::byte*>(source.at(array, first));
      for (size_t part = 0; part < width; ++part) {
        const size_t start = words_.size();
        starts[word_of(layout_, array) + part] = static_cast<int>(start);
        words_.resize(start + rows);
        for (size_t row = 0; row < rows; ++row) {
          std::memcpy(&words_[start + row], from + (row * width + part) * word_bytes, word_bytes);
        }
      }
    }
    commands.fill(device_->upload(), std::span(words_));
    commands.bind_storage(binding::upload, device_->upload());
    program.set("starts", starts);
    program.set("first", static_cast<unsigned>(first));
    program.set("rows", static_cast<unsigned>(rows));
    commands.dispatch(rows);
  }
}

void Particles::run(const GpuLaunch& launch) {
  if (!buffers_) return;
  const size_t slot_words = 2 * launch.uniforms.size();
  const size_t children = launch.parents != nullptr ? launch.parents->size() : 0;
  if (const size_t room = device_->limits().buffer_bytes / word_bytes; slot_words + children * parent_words > room) {
    throw Error({}, fmt::format("this OpenGL driver can take {} children in one step, not {}",
                                (room - std::min(room, slot_words)) / parent_words, children));
  }
  words_.resize(slot_words + children * parent_words);
  std::memcpy(words_.data(), launch.uniforms.data(), launch.uniforms.size_bytes());
  for (size_t i = 0; children > 0 && i < parent_words; ++i) {
    std::memcpy(&words_[slot_words + i * children],
                launch.parents->at(launch.parents->internal_array(internal::from + i), 0), children * word_bytes);
  }

  Commands commands = device_->begin();
  const auto& shader = static_cast<const Shader&>(launch.shader);
  const gl::Program& program = shader.compiled(*device_, banks_).program;
  bind(commands, program);
  commands.fill(device_->upload(), std::span(words_));
  commands.bind_storage(binding::upload, device_->upload());
  program.set("newborns", static_cast<int>(launch.newborns));
  program.set("first_fault", launch.first_fault);
  program.set("first_parent", static_cast<unsigned>(slot_words));
  program.set("children", static_cast<unsigned>(children));
  if (launch.newborns) {
    commands.dispatch(newborns_);
  } else {
    commands.dispatch(buffers_->ledger, offsetof(Ledger, all_groups));
  }
  marked_ = marked_ || shader.marks();
  unposted_ = true;
}

void Particles::sweep() {
  if (!std::exchange(marked_, false)) return;
  Commands commands = device_->begin();
  use(commands, shaders::tally_comp);
  commands.dispatch(group_size);
  use(commands, shaders::sweep_comp);
  commands.dispatch(buffers_->ledger, offsetof(Ledger, swept_groups));
  commands.zero(buffers_->ledger, sizeof(Ledger), buffers_->ledger.bytes - sizeof(Ledger));
}

void Particles::clear() {
  if (!buffers_) return;
  sweep();
  Commands commands = device_->begin();
  use(commands, shaders::clear_comp);
  commands.dispatch(1);
  unposted_ = true;
  post();
}

void Particles::post() {
  if (!std::exchange(unposted_, false)) return;
  Commands commands = device_->begin();
  post(commands);
  unfinished_ = true;
}

void Particles::post(Commands& commands) const {
  buffers_->readback.request(commands, buffers_->ledger);
  buffers_->readback.poll();
}

Particles::Ledger Particles::peek() const {
  Ledger ledger;
  if (buffers_) std::ranges::copy(buffers_->readback.latest(), reinterpret_cast<std::byte*>(&ledger));
  return ledger;
}

GpuTally Particles::posted() const {
  const Ledger ledger = peek();
  return {ledger.count, joined(ledger.dropped), joined(ledger.lost), static_cast<int64_t>(joined(ledger.lost_id)),
          ledger.fault};
}

size_t Particles::most() const { return std::min<size_t>(offered_ - peek().gone, rows_); }

bool Particles::crowded() const {
  if (buffers_) buffers_->readback.poll();
  return peek().crowded != 0;
}

void Particles::wait() {
  post();
  if (!unfinished_) return;
  const Commands commands = device_->begin();
  buffers_->readback.finish();
  unfinished_ = false;
}

void Particles::read_words(Commands& commands, size_t word, size_t count, void* to) const {
  commands.bind(GL_COPY_READ_BUFFER, buffers_->banks[banks_.bank_of(word)]);
  glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(banks_.offset_of(word)),
                     static_cast<GLsizeiptr>(count * word_bytes), to);
}

void Particles::read(ParticleBuffer& columns) {
  wait();
  Commands commands = device_->begin();
  const size_t count = peek().count;
  columns.truncate(0);
  columns.reserve(count);
  columns.grow(count);
  std::vector<uint32_t> halves(count);
  for (size_t array = 0; count > 0 && array < array_count(layout_); ++array) {
    const size_t word = word_of(layout_, array);
    if (columns.element_size(array) == word_bytes) {
      read_words(commands, word, count, columns.at(array, 0));
      continue;
    }
    for (size_t part = 0; part < 2; ++part) {
      read_words(commands, word + part, count, halves.data());
      auto* const to = static_cast<std::byte*>(columns.at(array, 0)) + part * word_bytes;
      for (size_t row = 0; row < count; ++row) std::memcpy(to + 2 * row * word_bytes, &halves[row], word_bytes);
    }
  }
}

void Particles::compile_ahead() {
  const Commands commands = device_->begin();
  for (const char* shader :
       {shaders::admit_comp, shaders::write_comp, shaders::tally_comp, shaders::sweep_comp, shaders::clear_comp}) {
    program(shader);
  }
  Pile::compile_for(*this);
}

const std::string& Particles::source_of(const GpuShader& shader) {
  const Commands commands = device_->begin();
  return static_cast<const Shader&>(shader).compiled(*device_, banks_).source;
}

}  // namespace polymote::render::gpu

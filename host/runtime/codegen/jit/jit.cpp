// The jit tier: takes a kernel through the passes, and runs the code that comes out.
#include <algorithm>

#include "common/diagnostic.hpp"
#include "runtime/codegen/jit/x64/lower.hpp"
#include "runtime/platform/code_memory.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::codegen {
namespace x64 {
namespace {

class MachineCode final : public Executable {
 public:
  MachineCode(std::span<const uint8_t> code, const Pool& pool, size_t frame_bytes, size_t group_rows)
      : pages_(code),
        constants_(pool.constants()),
        uniforms_(pool.uniforms()),
        frame_bytes_(frame_bytes),
        group_rows_(group_rows) {}

  uint8_t run(const Launch& launch) const noexcept override {
    size_t space = frame_bytes_ + alignof(Frame);
    void* memory = alloca(space);
    auto* frame = new (std::align(alignof(Frame), frame_bytes_, memory, space)) Frame;
    frame->raised = 0;
    frame->uniforms = launch.uniforms;
    auto* uniform = reinterpret_cast<Vector*>(frame + 1);
    for (const auto& [slot, type] : uniforms_) (uniform++)->words.fill(pattern_of(launch.uniforms[slot], type));

    const auto entry = reinterpret_cast<Entry>(pages_.start());
    const size_t rest = launch.count & (group_rows_ - 1), whole = launch.count - rest;
    if (whole != 0) {
      set_range(*frame, row_padding);
      entry(frame, constants_.data(), launch.columns, 0, whole, launch.flags);
    }
    if (rest != 0) {
      set_range(*frame, rest);
      entry(frame, constants_.data(), launch.columns, whole, launch.count, launch.flags);
    }
    return frame->raised;
  }

 private:
  static void set_range(Frame& frame, size_t rows) {
    frame.range_bits = (1U << rows) - 1;
    for (int32_t row = 0; row < int32_t{row_padding}; ++row) {
      frame.wide_range[row] = frame.narrow_range[row] = row < static_cast<int32_t>(rows) ? -1 : 0;
    }
  }

  CodeMemory pages_;
  std::vector<Vector> constants_;
  std::vector<Pool::Uniform> uniforms_;
  size_t frame_bytes_;
  size_t group_rows_;
};

/// Two registers a value keep the processor busy, and more would spill.
size_t group_rows_for(const compiler::Kernel& kernel) {
  const auto count = [&](auto&& test) { return std::count_if(kernel.code.begin(), kernel.code.end(), test); };
  const auto wide = count(
      [](const compiler::Instruction& i) { return i.type == compiler::Type::f64 || i.type == compiler::Type::i64; });
  return 4 * wide > std::ssize(kernel.code) ? 8 : 16;
}

std::unique_ptr<Executable> compile(const compiler::Kernel& kernel) {
  const size_t group_rows = group_rows_for(kernel);
  Pool pool;
  Routine routine = lower(kernel, group_rows, pool);
  schedule(routine);
  const Allocation allocation = allocate(routine, pool.frame_bytes());
  return std::make_unique<MachineCode>(encode(allocation, group_rows), pool, allocation.frame_bytes, group_rows);
}

bool may_execute() {
  try {
    const std::array<uint8_t, 1> return_instruction{0xc3};
    const CodeMemory probe(return_instruction);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace
}  // namespace x64

bool jit_available() { return has_avx2_and_fma() && x64::may_execute(); }

std::unique_ptr<Executable> compile_jit(const compiler::Kernel& kernel) { return x64::compile(kernel); }

}  // namespace polymote::codegen

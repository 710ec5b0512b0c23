// The jit tier: takes a kernel through the passes, and runs the code that comes out.
#include <algorithm>

#include "common/diagnostic.hpp"
#include "runtime/codegen/jit/x64/machine.hpp"
#include "runtime/platform/code_memory.hpp"
#include "runtime/platform/processor.hpp"

namespace polymote::codegen {
namespace x64 {
namespace {

class MachineCode final : public Executable {
 public:
  MachineCode(const Routine& routine, const Allocation& allocation, size_t group_rows)
      : pages_(encode(allocation, group_rows)),
        constants_(routine.constants),
        uniforms_(routine.uniforms),
        frame_bytes_(allocation.frame_bytes),
        group_rows_(group_rows) {}

  uint8_t run(const Launch& launch) const noexcept override {
    size_t space = frame_bytes_ + alignof(StackFrame);
    void* memory = alloca(space);
    auto* frame = new (std::align(alignof(StackFrame), frame_bytes_, memory, space)) StackFrame;
    frame->raised = 0;
    frame->uniforms = launch.uniforms;
    auto* uniform = reinterpret_cast<VectorBits*>(frame + 1);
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
  static void set_range(StackFrame& frame, size_t rows) {
    frame.range_bits = (1U << rows) - 1;
    for (int32_t row = 0; row < int32_t{row_padding}; ++row) {
      frame.wide_range[row] = frame.narrow_range[row] = row < static_cast<int32_t>(rows) ? -1 : 0;
    }
  }

  CodeMemory pages_;
  std::vector<VectorBits> constants_;
  std::vector<UniformSlot> uniforms_;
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

std::unique_ptr<Executable> compile_jit(const compiler::Kernel& kernel) {
  const size_t group_rows = x64::group_rows_for(kernel);
  x64::Routine routine = x64::lower(kernel, group_rows);
  schedule(routine);
  return std::make_unique<x64::MachineCode>(routine, allocate(routine), group_rows);
}

}  // namespace polymote::codegen

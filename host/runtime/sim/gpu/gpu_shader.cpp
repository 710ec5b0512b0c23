#include "runtime/sim/gpu/gpu_shader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/codegen/glsl/translate.hpp"
#include "runtime/sim/kernels/kernel_builder.hpp"
#include "runtime/sim/rows/particle_buffer.hpp"
#include "simulation/shaders.hpp"

namespace polymote {
namespace {

/// In the terms of lane.glsl. Kernels for the GPU use no others.
std::vector<codegen::glsl::Column> columns_of(GpuLayout layout, std::span<const std::string> names) {
  const size_t first_extra = layout.floats + 2;
  std::vector<codegen::glsl::Column> columns(first_extra + internal::count + temporary::count);
  for (const size_t array : arrays_of(layout)) {
    const size_t word = word_of(layout, array);
    columns[array] = {names[array], fmt::format("WORD({}u, row)", word), fmt::format("WORD({}u, row)", word + 1)};
  }
  for (size_t which = internal::from; which < internal::time_left; ++which) {
    columns[first_extra + which] = {names[first_extra + which], fmt::format("parent({}u)", which - internal::from)};
  }
  columns[first_extra + internal::count + temporary::cause] = {"", "cause.x", "cause.y"};
  return columns;
}

}  // namespace

GpuShader::GpuShader(const compiler::Kernel& kernel, GpuLayout layout, std::span<const std::string> names)
    : body_(codegen::glsl::translate(kernel, columns_of(layout, names))),
      marks_(std::ranges::count(kernel.code, compiler::Op::flag, &compiler::Instruction::op) > 0) {
  for (const compiler::Instruction& instruction : kernel.code) {
    if (instruction.op == compiler::Op::fetch) buffer_slots_.insert(instruction.immediate);
  }
}

const GpuProgram& GpuShader::compiled(Gpu& gpu, const ColumnBuffers& buffers) const {
  static_assert(flag::dead == 1 && flag::lost == 2 && flag::bailed == 4, "as in launch.comp");
  std::shared_ptr<const GpuProgram>& program = compiled_[{buffers.words, buffers.words_a_buffer}];
  if (!program) {
    program = gpu.compile(fmt::format("{}{}\n{}\n{}", buffers.glsl, simulation::shaders::lane_glsl, body_,
                                      simulation::shaders::launch_comp));
  }
  return *program;
}

}  // namespace polymote
